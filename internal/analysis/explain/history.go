package explain

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

// A history is a run's rows, by job and task.
type history struct {
	*Run
	jobs      map[string]*job
	tasks     map[taskKey]*task
	attempts  []*attempt // that started
	hosts     map[string]*host
	fetches   map[fetchKey]*transfer // of shared files
	fileBytes map[string]float64
	scratch   []Span
}

type taskKey struct{ job, name string }

type fetchKey struct {
	file, to string
	finish   float64
}

type job struct {
	name      string
	submit    float64
	last      *attempt      // the last to make one of its tasks done
	spec      *entities.Job // nil if the broker added it, or if it is one task without inputs
	transfers map[datumKey][]*transfer
}

// A datumKey says where a datum goes. That of a file that is staged in has no producer.
type datumKey struct{ producer, name, to string }

type task struct {
	job           *job
	name          string
	index         int // in its job's spec
	submit        float64
	ready         *float64
	status, cause string
	attempts      []*attempt // in order of ending
	placements    []placement
	reads         []traces.Read
	demand        resource.Counts // beside its cores
	added         []string        // its parents, if the broker added it
}

type placement struct {
	time float64
	lead *host
}

type attempt struct {
	task                 *task
	ready, start, finish float64
	walltime             float64 // 0 for none
	status, cause        string
	shares               []share // the lead's first
}

type share struct {
	host  *host
	cores int32
}

type transfer struct {
	from          string
	bytes         float64 // with its other segments
	start, finish float64
	done          bool
}

const done = "done"

// read takes O(n) time and space in the run's rows.
func (r *Run) read() (*history, error) {
	h := &history{Run: r, jobs: map[string]*job{}, tasks: make(map[taskKey]*task, r.row.Tasks), hosts: map[string]*host{}, fetches: map[fetchKey]*transfer{}, fileBytes: map[string]float64{}}
	in := &rows{runID: r.row.RunID}
	for row := range of(in, r.result.Tasks(), func(row *traces.Task) int64 { return row.RunID }) {
		h.addAttempt(row)
	}
	for row := range of(in, r.result.Hosts(), func(row *traces.Host) int64 { return row.RunID }) {
		h.host(row.Host).cores = row.Cores
	}
	for row := range of(in, r.result.Outages(), func(row *traces.Outage) int64 { return row.RunID }) {
		if down := h.hosts[row.Host]; down != nil {
			down.outages = append(down.outages, Span{Repairs, row.Start, row.Finish})
		}
	}
	for row := range of(in, r.result.Transfers(), func(row *traces.Transfer) int64 { return row.RunID }) {
		h.addTransfer(row)
	}
	for row := range of(in, r.result.Submitted(), func(row *traces.Submitted) int64 { return row.RunID }) {
		if t := h.tasks[taskKey{row.Job, row.Task}]; t != nil {
			t.added = slices.Clone(row.Parents)
		}
	}
	for _, file := range r.setup.Workload.Files {
		h.fileBytes[file.Name] = file.Bytes
	}
	if len(h.fileBytes) > 0 {
		for row := range of(in, r.result.Reads(), func(row *traces.Read) int64 { return row.RunID }) {
			if t := h.tasks[taskKey{row.Job, row.Task}]; t != nil {
				t.reads = append(t.reads, *row)
			}
		}
	}
	for row := range r.decisions(in) {
		if t := h.tasks[taskKey{null.OrZero(row.Job), null.OrZero(row.Task)}]; t != nil && places(row.Decision) && len(row.Hosts) > 0 {
			t.placements = append(t.placements, placement{row.Time, h.host(row.Hosts[0])})
		}
	}
	if err := cmp.Or(in.err, h.addSpecs()); err != nil {
		return nil, err
	}
	h.addUsage()
	h.addReservations()
	return h, nil
}

func places(decision string) bool {
	return decision == traces.DecisionPlan || decision == string(decisions.Assign) || decision == string(decisions.MoveTask)
}

func (h *history) host(name string) *host {
	found := h.hosts[name]
	if found == nil {
		found = &host{name: name}
		h.hosts[name] = found
	}
	return found
}

func (h *history) addAttempt(row *traces.Task) {
	t := h.tasks[taskKey{row.Job, row.Task}]
	if t == nil {
		j := h.jobs[row.Job]
		if j == nil {
			j = &job{name: row.Job, submit: row.Submit}
			h.jobs[row.Job] = j
		}
		t, j.submit = &task{job: j, name: row.Task, submit: row.Submit}, min(j.submit, row.Submit)
		h.tasks[taskKey{j.name, t.name}] = t
	}
	if t.ready == nil && row.Ready != nil {
		t.ready = new(*row.Ready)
	}
	wasDone := t.status == done
	if !wasDone {
		t.status, t.cause = row.Status, null.OrZero(row.Cause)
	}
	if row.Start == nil || row.Finish == nil || len(row.Hosts) == 0 {
		return
	}
	a := &attempt{task: t, ready: max(row.Submit, null.OrZero(row.Ready)), start: *row.Start, finish: *row.Finish, walltime: null.OrZero(row.Walltime), status: row.Status, cause: null.OrZero(row.Cause)}
	for i, name := range row.Hosts[:min(len(row.Hosts), len(row.HostCores))] {
		on := h.host(name)
		a.shares = append(a.shares, share{on, row.HostCores[i]})
		on.timeShared = on.timeShared || row.CoreIDs == nil && a.start < a.finish
		on.hold(a.start, a.finish, row.HostCores[i])
	}
	if len(a.shares) == 0 { // a damaged row, which `verify` reports
		return
	}
	t.attempts, h.attempts = append(t.attempts, a), append(h.attempts, a)
	if a.status == done && !wasDone {
		t.job.last = a
	}
}

func (h *history) addTransfer(row *traces.Transfer) {
	moved := &transfer{row.Src, row.Bytes * float64(max(1, null.OrZero(row.Segments))), row.Start, row.Finish, row.Status == nil || *row.Status == traces.TransferDone}
	if row.File != nil {
		h.fetches[fetchKey{*row.File, row.Dst, row.Finish}] = moved
	} else if j := h.jobs[null.OrZero(row.Job)]; j != nil {
		if j.transfers == nil {
			j.transfers = map[datumKey][]*transfer{}
		}
		key := datumKey{null.OrZero(row.Producer), row.Transfer, row.Dst}
		if row.Task != nil {
			key = memoryKey(*row.Task, row.Dst)
		}
		j.transfers[key] = append(j.transfers[key], moved)
	}
}

func (h *history) addReservations() {
	for _, r := range h.setup.Disruptions.Reservations {
		for _, index := range r.Hosts {
			on := h.host(h.setup.Platform.Hosts()[index].Name)
			on.reserved = append(on.reserved, Span{OtherWait, r.Start, r.Finish})
		}
	}
}

// memoryKey is that of the memory of a task that a broker moves.
func memoryKey(task, to string) datumKey { return datumKey{producer: task, to: to} }

// addSpecs adds the dependencies and demands, which the tables lack.
func (h *history) addSpecs() error {
	if h.setup.Workload.Jobs == nil {
		return nil
	}
	for spec, err := range scenario.JobsBefore(h.setup.Workload, h.setup.Until).Jobs {
		if err != nil {
			return err
		}
		j, tasks := h.jobs[spec.Name()], spec.Tasks()
		if j == nil {
			continue
		}
		if len(tasks) != 1 || len(tasks[0].TermsOrNone().StageIn) > 0 {
			j.spec = new(spec)
		}
		for i := range tasks {
			if t := h.tasks[taskKey{j.name, tasks[i].Name}]; t != nil {
				t.index, t.demand = i, demandOf(tasks[i].TermsOrNone())
			}
		}
	}
	return nil
}

// A need is a parent of a task, or a datum that it takes from one, or a file that it stages in.
type need struct {
	parent *task  // nil for a file
	datum  string // empty if nothing passes
	bytes  float64
}

func (h *history) needs(t *task) (needs []need) {
	parent := func(name string) *task { return h.tasks[taskKey{t.job.name, name}] }
	for _, name := range t.added {
		if p := parent(name); p != nil {
			needs = append(needs, need{parent: p, datum: name + "->" + t.name})
		}
	}
	spec := t.job.spec
	if spec == nil || t.added != nil || spec.Tasks()[t.index].Name != t.name {
		return needs
	}
	for _, d := range spec.Inputs(t.index) {
		n := need{parent: parent(spec.Tasks()[d.Parent].Name)}
		if n.parent == nil {
			continue
		} else if d.Datum != entities.NoDatum {
			datum := spec.Data()[d.Datum]
			n.datum, n.bytes = cmp.Or(datum.Name, n.parent.name+"->"+t.name), datum.Bytes
		}
		needs = append(needs, n)
	}
	for _, file := range spec.Tasks()[t.index].TermsOrNone().StageIn {
		needs = append(needs, need{datum: file.Name, bytes: file.Bytes})
	}
	return needs
}
