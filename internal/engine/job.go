package engine

import (
	"math"

	"github.com/gridloom/gridloom/internal/prefetch"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
)

// A job is the engine's side of a job in flight.
type job struct {
	board.Job
	tasks    []task
	*jobData       // nil if it has no data, no files and no budget
	open     int32 // tasks that have not ended
	reserved bool  // it has a reservation that has not ended
	ofBroker bool  // the broker submitted it
	lossy    bool  // a task has ended other than done
}

type jobData struct {
	moves        moveSet
	stored       []stored  // by datum, if there are stores
	largest      []float64 // by task: its largest output, or 0 if not known yet
	unfetched    []int32   // by task, if hosts are rented: moves that wait for its first copy, and readers that have yet to ask for one
	staged       map[stagedFile]*errand
	cost, budget float64
	overBudget   bool
}

// A task is the engine's side of a task in flight.
type task struct {
	*board.Task
	job      *job
	runs     *run    // linked by nextCopy, latest first
	readers  waiters // moves waiting for its first copy to finish
	factor   float64 // its true run time over its nominal one
	awaited  int32   // dependencies whose parent is not done, and a submit time to come
	attempts int32   // rows written
	failures int32   // attempts that count against its retries
	claims   bool    // its inputs are kept until it is placed

	firstRun run // most tasks have no other, and are quicker to reach with it beside them
}

// seconds returns the true run time of all the task's work, at top speed on a host that it has to itself.
func (t *task) seconds(b *board.Board, host int) float64 {
	return float64(b.Nominal(t.Task, host) * t.factor)
}

// A solo is a job of one task, as in bags and logs, in one piece of memory. Up to 512 bytes,
// the collector marks it much faster.
type solo struct {
	job
	spec    [1]entities.Task
	public  [1]board.Task
	private [1]task
}

// fetch has a run's task on its way to the cache, if it is a solo, and otherwise the engine's part of it.
func fetch(r *run) { prefetch.Ending[solo](r) }

func newJob(spec entities.Job) *job {
	var j *job
	specs := spec.Tasks()
	if n := len(specs); n > 1 {
		j = &job{Job: board.Job{Tasks: make([]board.Task, n)}, tasks: make([]task, n), jobData: new(jobData)}
	} else {
		whole := new(solo)
		whole.spec[0] = specs[0]
		j, specs, whole.Tasks, whole.tasks = &whole.job, whole.spec[:], whole.public[:], whole.private[:]
		if terms := specs[0].TermsOrNone(); terms.Budget > 0 || terms.StageIn != nil || terms.StageOut != nil {
			j.jobData = new(jobData)
		}
	}
	j.Spec, j.open = spec, int32(len(specs))
	for i := range specs {
		public, private := &j.Tasks[i], &j.tasks[i]
		public.Spec, public.Job, public.Index, public.Start = &specs[i], &j.Job, int32(i), math.Inf(-1)
		private.Task, private.job, private.awaited = public, j, int32(len(spec.Inputs(i)))
		if budget := specs[i].TermsOrNone().Budget; budget > 0 {
			j.budget += budget
		}
	}
	return j
}

func (j *job) isStored() bool  { return j.jobData != nil && j.stored != nil }
func (j *job) hasBudget() bool { return j.jobData != nil && j.budget > 0 }

func (j *job) anyNeedsPlace() bool {
	for i := range j.Tasks {
		if j.Tasks[i].NeedsPlace() {
			return true
		}
	}
	return false
}
