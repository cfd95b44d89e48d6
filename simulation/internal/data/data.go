package data

import (
	"cmp"
	"fmt"
	"slices"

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

// SharedFiles are what a mover needs of the files that all jobs share.
type SharedFiles interface {
	// Wrote notes that a file has reached the place of one of its masters, or never will.
	Wrote(name string, endpoint int, delivered bool)
	// Evictable returns the bytes of the copies in a store that can make way for data.
	Evictable(store int) float64
	// EvictFor has them make room for so many bytes.
	EvictFor(store int, bytes float64)
	// RoomFreed notes that a datum has left a store.
	RoomFreed()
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
	// SentHome is told of each file that a job need stage out no more.
	SentHome func(*state.Job)
	Files    func() SharedFiles
	Fail     func(error)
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
	sentHome    func(*state.Job)
	files       func() SharedFiles
	fail        func(error)

	jobs   pool.Table[*job] // by slot, for those with data or files
	stores stores

	disksLost []int32    // by host; nil until one is
	holdings  []holdings // by host; nil unless one can be
	unsent    int        // files that all tasks have yet to stage out
	writes    steps.Refs // those of them that are master copies of shared files
	memories  memories
	parked    steps.List // moves and stagings that wait for a repair
	stranded  *staging   // the last of them
	doubtful  []interface{ settle() }
}

// NewMover returns a mover that knows no job yet.
func NewMover(c Config) *Mover {
	return &Mover{
		run: c.Run, writer: c.Writer, graph: c.Graph, transfers: c.Transfers, noise: c.Noise, copyOn: c.CopyOn, holdOutputs: c.HoldOutputs, sentHome: c.SentHome, fail: c.Fail,
		files: c.Files, stores: newStores(c.Run, c.Writer, c.Files, c.Fail),
	}
}

// A job is the data of a job in flight.
type job struct {
	*state.Job
	mover   *Mover
	outputs []outputs // by task
	moves   moveSet
	stored  []stored          // by datum, if there are stores
	copies  map[int][]replica // by task: where its outputs were produced, other than first
	staged  map[stagedFile]*staging
}

// outputs are the outputs of one task, and the task's claim on its inputs.
type outputs struct {
	readers      steps.List // moves that wait for its first copy to finish
	largest      float64    // 0 if not known yet
	unfetched    int32      // those of them that have not ended, and readers that have yet to ask for one
	unsent       int32      // files that it has yet to stage out
	first        replica
	everProduced bool
	claims       bool // its inputs are kept until it is placed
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
			brings := j.implied(j.Task(d.Parent), d.Datum, t, host)
			brings.readers++
			m.graph.Wait(reader, &brings.Step)
		}
	}
	j.stageIn(reader, t, host)
	j.claim(t, false)
}

// awaited calls the functions for the moves and stagings that a Fetch still waits for.
func (m *Mover) awaited(t *state.Task, host int, onMove func(*move), onStaging func(*staging)) {
	j := m.jobOf(t)
	if j == nil {
		return
	}
	for _, d := range t.Inputs() {
		if brings := j.moves.find(d.Datum, host); brings != nil && !brings.Ended() {
			onMove(brings)
		}
	}
	stagingsOf(t, host, func(key stagedFile, _ *entities.File) {
		if s := j.staged[key]; !s.Ended() {
			onStaging(s)
		}
	})
}

// Unfetch undoes a Fetch, and drops the moves that nobody wants any more. Transfers go on until Settle.
func (m *Mover) Unfetch(t *state.Task, host int) {
	m.awaited(t, host, func(brings *move) {
		brings.readers--
		brings.dropIfUnwanted()
	}, func(s *staging) {
		s.readers--
		m.doubtful = append(m.doubtful, s)
	})
}

// Settle cancels the transfers whose readers have gone, and which no other has asked for since.
func (m *Mover) Settle() {
	for i := 0; i < len(m.doubtful); i++ { //nolint:intrange // one may have been wanted only for another
		m.doubtful[i].settle()
	}
	clear(m.doubtful)
	m.doubtful = m.doubtful[:0]
}

// Hasten frees the moves of a Fetch from the order of any plan, and has a step wait for them.
func (m *Mover) Hasten(reader *steps.Step, t *state.Task, host int) {
	m.awaited(t, host, func(brings *move) {
		brings.hasten()
		m.graph.Wait(reader, &brings.Step)
	}, func(s *staging) { m.graph.Wait(reader, &s.Step) })
}

// IsAwaited reports whether a move waits for an output of a task.
func (m *Mover) IsAwaited(t *state.Task) bool {
	j := m.jobOf(t)
	return j != nil && slices.ContainsFunc(t.Outputs(), func(d entities.Dependency) bool {
		for brings := j.moves.firstOf(d.Datum); brings != nil; brings = brings.next {
			if !brings.Ended() && !brings.isUnderWay() {
				return true
			}
		}
		return j.stored != nil && d.Datum != entities.NoDatum && j.stored[d.Datum].write != nil && !j.stored[d.Datum].write.Ended()
	})
}

func (m *Mover) awaitRepair(s *steps.Step) { m.graph.Join(s, &m.parked) }

// Retry is for when a host has come up, or a VM has another. What has waited for a repair looks again.
func (m *Mover) Retry() { m.graph.Release(&m.parked) }

// Stranded describes a file that waits for a repair, if one does.
func (m *Mover) Stranded() (description string, found bool) {
	if s := m.stranded; s != nil && !s.Ended() && s.Blocked() {
		return s.describe() + " needs hosts that are down", true
	}
	return "", false
}

// Reclaim keeps the inputs of a task that has lost its place, until it has another.
func (m *Mover) Reclaim(t *state.Task) {
	if j := m.jobOf(t); j != nil {
		j.claim(t, true)
	}
}

// Reopen is for a task that is still done, and about to be run again.
func (m *Mover) Reopen(t *state.Task) {
	m.holdOutputs(t.Host(), -int(m.jobOf(t).outputs[t.Index()].unfetched))
}

// TaskEnded sends the outputs of a task that is done on their way, and calls off those of any other.
func (m *Mover) TaskEnded(t *state.Task, again bool) {
	j := m.jobOf(t)
	if j == nil {
		return
	}
	own, isDone := &j.outputs[t.Index()], t.State() == entities.Done
	if isDone {
		j.moves.prefetch(t.Outputs())
		m.holdOutputs(t.Host(), int(own.unfetched))
		j.redirectOrphans(t)
	}
	if !again {
		j.stageOut(t, isDone)
	}
	if !isDone {
		j.dropUnread(t)
	}
	j.claim(t, false)
	m.graph.Release(&own.readers)
	for i := 0; isDone && j.stored != nil && i < len(t.Outputs()); i++ {
		if datum := t.Outputs()[i].Datum; datum != entities.NoDatum {
			j.writeIfClaimed(t, datum) // whether or not its readers are placed
		}
	}
}

// redirectOrphans has the moves that were planned from a lost copy of a task keep the host on which it is done instead.
func (j *job) redirectOrphans(t *state.Task) {
	if !j.mover.run.AnyRented() && !j.mover.run.AnyEndsIdle() {
		return
	}
	for _, d := range t.Outputs() {
		switch {
		case d.Datum == entities.NoDatum:
		case j.stored != nil:
			j.stored[d.Datum].write.leaveLostSource()
		default:
			for brings := j.moves.firstOf(d.Datum); brings != nil; brings = brings.next {
				brings.leaveLostSource()
			}
		}
	}
}

// dropUnread gives up the planned moves of a task's inputs that no attempt waits for, if it was their last reader.
func (j *job) dropUnread(t *state.Task) {
	for _, d := range t.Inputs() {
		for brings := j.moves.firstOf(d.Datum); brings != nil; brings = brings.next {
			if !brings.Ended() && brings.readersAreLost() {
				brings.dropIfUnwanted()
			}
		}
	}
}

// claim notes whether a task's inputs must be kept for a placement that it does not have yet. Only
// stores, leases and idle VMs wait for that.
func (j *job) claim(t *state.Task, claims bool) {
	own := &j.outputs[t.Index()]
	if own.claims == claims || j.stored == nil && !j.mover.run.AnyRented() && !j.mover.run.AnyEndsIdle() {
		return
	}
	change := -1
	own.claims = claims
	if claims {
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

// Missing names an input or a file that has not reached a task's host, if there is one.
func (m *Mover) Missing(t *state.Task, host int) (what string, found bool) {
	m.awaited(t, host, func(brings *move) { what = cmp.Or(what, fmt.Sprintf("datum %q", brings.name())) },
		func(s *staging) { what = cmp.Or(what, fmt.Sprintf("file %q", s.file.Name)) })
	return what, what != ""
}

// Arrival estimates when the last input or file that a ready task has asked for will be on its host.
func (m *Mover) Arrival(t *state.Task, host int) float64 {
	at := m.run.Now()
	m.awaited(t, host, func(brings *move) { at = max(at, brings.arrival()) },
		func(s *staging) { at = max(at, s.arrival()) })
	return at
}

// arrival estimates when a staging will end.
func (s *staging) arrival() float64 {
	return s.start + s.mover.run.Path(int(s.src), int(s.dst)).Time(s.file.Bytes)
}

// Close tells what the stores have used.
func (m *Mover) Close(observe func(events.StoreUsage)) {
	for store, peak := range m.stores.peak {
		usage := m.transfers.closeStore(store)
		if observe != nil {
			observe(events.StoreUsage{Store: store, Usage: usage, PeakBytes: peak})
		}
	}
}
