// Package data is where a run's data are and how they move: the outputs of tasks, staged files, and stores.
//
// Each move is a step, for which the attempts that read it wait. Every transfer, those of VMs too, goes to the
// network through [Transfers].
package data

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// A Copy is an attempt of a task, as a source of its outputs.
type Copy interface {
	// Lead returns the host that has them.
	Lead() int
	// End returns the step that ends with it.
	End() *steps.Step
	// Delivers reports, once that has ended, whether it has its outputs.
	Delivers() bool
}

// Config is what a [Mover] needs.
type Config struct {
	Run       *state.Run
	Writer    state.DataWriter
	Graph     *steps.Graph
	Transfers *Transfers
	Noise     *entities.Noise
	// CopyOn returns the first copy of a task that a host leads, or nil.
	CopyOn func(t *state.Task, host int) Copy
	// HoldOutputs counts what has yet to leave a host.
	HoldOutputs func(host, change int)
	Fail        func(error)
}

// A Mover gets data to the hosts of their readers, and files to and from their homes.
type Mover struct {
	run         *state.Run
	writer      state.DataWriter
	graph       *steps.Graph
	transfers   *Transfers
	noise       *entities.Noise
	copyOn      func(*state.Task, int) Copy
	holdOutputs func(host, change int)
	fail        func(error)

	jobs   pool.Table[*job] // by slot; nil for one without data or files
	stores stores
}

// NewMover returns a mover that knows no job yet.
func NewMover(c Config) *Mover {
	return &Mover{
		run: c.Run, writer: c.Writer, graph: c.Graph, transfers: c.Transfers, noise: c.Noise, copyOn: c.CopyOn, holdOutputs: c.HoldOutputs, fail: c.Fail,
		stores: newStores(c.Run, c.Writer, c.Fail),
	}
}

// A job is the data of a job in flight.
type job struct {
	*state.Job
	mover   *Mover
	outputs []outputs // by task
	moves   moveSet
	stored  []stored // by datum, if there are stores
	staged  map[stagedFile]*staging
}

// outputs are those of one task, and its claim on its inputs.
type outputs struct {
	readers   steps.List // moves that wait for its first copy to finish
	largest   float64    // 0 if not known yet
	unfetched int32      // those of them that have not ended, and readers that have yet to ask for one
	claims    bool       // its inputs are kept until it is placed
}

func (m *Mover) jobOf(t *state.Task) *job {
	if !t.Job().HasData() {
		return nil
	}
	return *m.jobs.At(t.Job().Slot())
}

// Admit takes in a new job.
func (m *Mover) Admit(arrived *state.Job) {
	if !arrived.HasData() {
		return
	}
	j := &job{Job: arrived, mover: m, outputs: make([]outputs, arrived.NumTasks())}
	*m.jobs.Grow(arrived.Slot()) = j
	if data := len(j.Spec().Data()); data > 0 && m.run.HasStores() {
		j.stored = make([]stored, data)
	}
	for i := range j.outputs {
		j.claim(j.Task(i), true)
	}
}

// Fetch has a step wait until a task's inputs and files are on a host.
func (m *Mover) Fetch(reader *steps.Step, t *state.Task, host int) {
	j := m.jobOf(t)
	if j == nil {
		return
	}
	for _, d := range t.Inputs() {
		if d.Datum != entities.NoDatum {
			m.graph.Wait(reader, j.implied(j.Task(d.Parent), d.Datum, t, host))
		}
	}
	j.stageIn(reader, t, host)
	j.claim(t, false)
}

// Reclaim keeps the inputs of a task that has lost its place, until it has another.
func (m *Mover) Reclaim(t *state.Task) {
	if j := m.jobOf(t); j != nil {
		j.claim(t, true)
	}
}

// TaskEnded sends the outputs of a task that is done on their way, and calls off those of any other.
func (m *Mover) TaskEnded(t *state.Task) {
	j := m.jobOf(t)
	if j == nil {
		return
	}
	own, isDone := &j.outputs[t.Index()], t.State() == entities.Done
	if isDone {
		m.holdOutputs(t.Host(), int(own.unfetched))
		j.stageOut(t)
	}
	j.claim(t, false)
	m.graph.Release(&own.readers)
	for i := 0; isDone && j.stored != nil && i < len(t.Outputs()); i++ {
		if datum := t.Outputs()[i].Datum; datum != entities.NoDatum {
			j.writeIfClaimed(t, datum) // whether or not its readers are placed
		}
	}
	if j.Ended() {
		*m.jobs.At(j.Slot()) = nil
	}
}

// claim notes whether a task's inputs must be kept for a placement that it does not have yet. Only
// stores and leases wait for that.
func (j *job) claim(t *state.Task, claims bool) {
	own := &j.outputs[t.Index()]
	if own.claims == claims || j.stored == nil && !j.mover.run.AnyRented() {
		return
	}
	change := -1
	if own.claims = claims; claims {
		change = 1
	}
	for _, d := range t.Inputs() {
		switch {
		case d.Datum == entities.NoDatum:
		case j.stored != nil:
			j.stored[d.Datum].unplaced += int32(change)
			j.mover.stores.freeIfRead(&j.stored[d.Datum])
		default:
			j.countUnfetched(j.Task(d.Parent), change)
		}
	}
}

func (j *job) countUnfetched(producer *state.Task, change int) {
	j.outputs[producer.Index()].unfetched += int32(change)
	if producer.State() == entities.Done {
		j.mover.holdOutputs(producer.Host(), change)
	}
}

// Has reports whether a datum is on a host: a move has brought it, or without stores a copy has produced it there.
func (m *Mover) Has(producer *state.Task, datum, host int) bool {
	j := m.jobOf(producer)
	if j == nil || producer.State() != entities.Done {
		return false
	}
	if own := m.copyOn(producer, host); j.stored == nil && (producer.Host() == host || own != nil && own.End().Ended() && own.Delivers()) {
		return true
	}
	brings := j.moves.find(datum, host)
	return brings != nil && brings.delivered
}

// Missing returns the name of an input that has not reached a task's host, if there is one.
func (m *Mover) Missing(t *state.Task, host int) (datum string, found bool) {
	for _, d := range t.Inputs() {
		if d.Datum == entities.NoDatum {
			continue
		}
		if brings := m.jobOf(t).moves.find(d.Datum, host); !brings.Ended() {
			return brings.name(), true
		}
	}
	return "", false
}

// Arrival estimates when the last input or file that a ready task has asked for will be on its host.
func (m *Mover) Arrival(t *state.Task, host int) float64 {
	j, at := m.jobOf(t), m.run.Now()
	for _, d := range t.Inputs() {
		if d.Datum == entities.NoDatum {
			continue
		}
		if brings := j.moves.find(d.Datum, host); brings != nil && !brings.Ended() {
			at = max(at, brings.arrival())
		}
	}
	homes, _ := t.Homes()
	for i, home := range homes {
		file := &t.Terms().StageIn[i]
		if s := j.staged[stagedFile{file.Name, home, host}]; !s.Ended() {
			at = max(at, s.start+m.run.Path(home, host).Time(file.Bytes))
		}
	}
	return at
}

// Close tells what the stores have used.
func (m *Mover) Close(observe func(events.StoreUsage)) {
	for store, peak := range m.stores.peak {
		if usage := m.transfers.closeStore(store); observe != nil {
			observe(events.StoreUsage{Store: store, Usage: usage, PeakBytes: peak})
		}
	}
}
