package explain

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/traces"
)

type name = timeline.Name

// A history is a run's rows, by job and task. It does not change once it is read.
type history struct {
	*timeline.Log
	graph *timeline.Graph

	jobs      []*job                     // by name
	tasks     []*task                    // in order of their first ending
	later     map[timeline.TaskKey]*task // those that are not the first of their job
	attempts  []*attempt                 // that started
	extents   []extent                   // of each chunk of those
	hosts     []host                     // by place
	responses []response
	counted   []bool // by name: the job has one of those
	decisions []decision

	transfers []transfer        // of the jobs' own data, in order of their keys
	fetches   map[fetchKey]name // where shared files came from
	reads     map[*task][]traces.Read
	fileBytes map[string]float64
}

type job struct {
	submit float64
	first  *task
	last   *attempt // the last to make one of its tasks done
	name   name
}

type task struct {
	job           *job
	last          *attempt         // to end
	demand        *resource.Counts // beside its cores, or nil
	submit, ready float64
	name          name
	status, cause name
	decision      int32 // one more than the place of the last on it
	wasReady      bool
}

type attempt struct {
	*timeline.Activity
	task          *task
	earlier       *attempt // at the task, by their ends
	walltime      float64  // 0 for none
	status, cause name
}

type host struct {
	outages  []Span            // in order
	boots    []Span            // in order
	reserved []Span            // by advance reservations
	usages   map[string]*usage // of memory and resources, by name
}

const done = "done"

// read takes O(n) space in the run's rows, and reads each table once.
func (r *Run) read(workload func() (*workload, error)) (*history, error) {
	h := &history{later: map[timeline.TaskKey]*task{}, fetches: map[fetchKey]name{}, reads: map[*task][]traces.Read{}, fileBytes: map[string]float64{}}
	expected := max(0, min(r.row.Tasks, 1<<24)) // a damaged count must not take all memory
	h.tasks, h.attempts = make([]*task, 0, expected), make([]*attempt, 0, expected)
	var err error
	if h.Log, err = timeline.Load(r.result, r.row, reader{h}); err != nil {
		return nil, err
	}
	slices.SortStableFunc(h.transfers, func(a, b transfer) int { return a.key.compare(b.key) })
	w, err := workload()
	if err = cmp.Or(err, h.addReads(r), h.addDecisions(r.result)); err != nil {
		return nil, err
	}
	h.graph = &w.graph
	h.Trace(func() *timeline.Graph { return h.graph })
	h.addExtents()
	h.addHosts(r)
	h.addUsage(w.demands, r.setup.Platform)
	return h, h.addBoots(r)
}

// A reader adds the rows that the log reads.
type reader struct{ *history }

func (h reader) Task(l *timeline.Log, row *traces.Task, key timeline.TaskKey, started *timeline.Activity) {
	t := h.task(key)
	if t == nil {
		t = h.addTask(key, row.Submit)
	}
	if !t.wasReady && row.Ready != nil {
		t.wasReady, t.ready = true, *row.Ready
	}
	wasDone, status, cause := l.Names.Text(t.status) == done, l.Names.Of(row.Status), l.Names.OfOptional(row.Cause)
	if !wasDone {
		t.status, t.cause = status, cause
	}
	if started == nil || started.Lead() < 0 { // a damaged row, which `verify` reports
		return
	}
	t.last = &attempt{started, t, t.last, null.OrZero(row.Walltime), status, cause}
	if h.attempts = append(h.attempts, t.last); row.Status == done && !wasDone {
		t.job.last = t.last
	}
}

func (h *history) addTask(key timeline.TaskKey, submit float64) *task {
	t := &task{job: h.job(key.Job), name: key.Task, submit: submit}
	if h.tasks = append(h.tasks, t); t.job != nil {
		h.later[key], t.job.submit = t, min(t.job.submit, submit)
		return t
	}
	for len(h.jobs) <= int(key.Job) {
		h.jobs = append(h.jobs, nil)
	}
	t.job = &job{name: key.Job, submit: submit, first: t}
	h.jobs[key.Job] = t.job
	return t
}

func (h *history) job(n name) *job {
	if n < 0 || int(n) >= len(h.jobs) {
		return nil
	}
	return h.jobs[n]
}

func (h *history) task(key timeline.TaskKey) *task {
	switch j := h.job(key.Job); {
	case j == nil:
		return nil
	case j.first.name == key.Task:
		return j.first
	}
	return h.later[key]
}

// named returns a task, or nil.
func (h *history) named(job, task string) *task {
	n := h.Names.Find(job, 0)
	return h.task(timeline.TaskKey{Job: n, Task: h.Names.Find(task, n)})
}

func (h *history) text(n name) string { return h.Names.Text(n) }

// backward yields a task's attempts from the last to end. The task may be nil.
func (t *task) backward() iter.Seq[*attempt] {
	return func(yield func(*attempt) bool) {
		if t == nil {
			return
		}
		for a := t.last; a != nil && yield(a); {
			a = a.earlier
		}
	}
}

// attempts returns them in order of ending.
func (t *task) attempts() []*attempt {
	all := slices.Collect(t.backward())
	slices.Reverse(all)
	return all
}

// first returns the earliest to end of the attempts that pass a test, or nil.
func (t *task) first(passes func(*attempt) bool) (first *attempt) {
	for a := range t.backward() {
		if passes(a) {
			first = a
		}
	}
	return first
}

func (h *history) hostNames(a *attempt) (names []string) {
	for _, s := range a.AppendShares(nil) {
		names = append(names, h.Hosts[s.Host].Name)
	}
	return names
}

func (h *history) addHosts(r *Run) {
	h.hosts = make([]host, len(h.Hosts))
	for _, outage := range h.Outages {
		down := &h.hosts[outage.Lead()]
		down.outages = append(down.outages, Span{Repairs, outage.Start, outage.Finish})
	}
	for _, reservation := range r.setup.Disruptions.Reservations {
		for _, index := range reservation.Hosts {
			if place := h.FindHost(r.setup.Platform.Hosts()[index].Name, int32(index)); place >= 0 {
				h.hosts[place].reserved = append(h.hosts[place].reserved, Span{Reservations, reservation.Start, reservation.Finish})
			}
		}
	}
}

// A need is a parent of a task, or a datum that it takes from one, or a file that it stages in.
type need struct {
	parent *task  // nil for a file
	datum  string // empty if nothing passes
	bytes  float64
}

func (h *history) needs(t *task) (needs []need) {
	own := h.text(t.name)
	parent := func(name string) *task { return h.task(timeline.TaskKey{Job: t.job.name, Task: h.Names.Find(name, 0)}) }
	added, isAdded := h.Added[timeline.TaskKey{Job: t.job.name, Task: t.name}]
	for _, name := range added {
		if p := parent(name); p != nil {
			needs = append(needs, need{parent: p, datum: name + "->" + own})
		}
	}
	spec, index := h.graph.Find(h.text(t.job.name), own)
	if spec == nil || isAdded {
		return needs
	}
	for _, d := range spec.Inputs(index) {
		n := need{parent: parent(spec.Tasks()[d.Parent].Name)}
		if n.parent == nil {
			continue
		} else if d.Datum != entities.NoDatum {
			datum := spec.Data()[d.Datum]
			n.datum, n.bytes = cmp.Or(datum.Name, h.text(n.parent.name)+"->"+own), datum.Bytes
		}
		needs = append(needs, n)
	}
	for _, file := range spec.Tasks()[index].TermsOrNone().StageIn {
		needs = append(needs, need{datum: file.Name, bytes: file.Bytes})
	}
	return needs
}
