package state

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/resource"
)

// A Task is a task in flight.
type Task struct {
	spec   *entities.Task
	job    *Job
	limits *limits // nil only if it has no terms, and any core can run it

	// All that its start and its end need of its description, which by then has left the cache.
	work, submit float64

	readyAt, start, finish float64

	generation uint32 // of its slot
	listing    uint32 // counts its arrivals, so that a queue knows its old entries
	index      int32  // in its job
	host       int32
	queue      int32
	mark       int32

	state             entities.State
	placed, wasPlaced bool
	wasReady, wasDone bool
	interrupted       bool // its queue has it in that list
	declined          bool // by the broker, or an ancestor was, or it was split; it is about to end

	first Placement // most tasks have no other; the others follow it
}

// A Ref is a task whose slot may have been given up since. It can be compared.
type Ref struct {
	task       *Task
	generation uint32
}

// Ref returns a reference that is safe to keep.
func (t *Task) Ref() Ref { return Ref{t, t.generation} }

// Valid reports whether there is a task, and brokers may still use it.
func (r Ref) Valid() bool { return r.task != nil && r.task.generation == r.generation }

// Task returns the task. It panics unless the reference is valid.
func (r Ref) Task() *Task {
	if r.task.generation != r.generation {
		panic(ErrExpired)
	}
	return r.task
}

// Run returns the task's run, or nil for the zero value.
func (r Ref) Run() *Run {
	if r.task == nil {
		return nil
	}
	return r.task.job.run
}

// ErrExpired is about the use of a task that is no longer in flight.
var ErrExpired = errors.New("it used a task whose job had ended before an earlier turn; copy what you need of a task while it is in View.Ended")

// Spec describes the task.
func (t *Task) Spec() *entities.Task { return t.spec }

// Name returns the task's name.
func (t *Task) Name() string { return t.spec.Name }

var noTerms entities.Terms // never leaves the simulator, unlike a task's description

// Terms returns the task's terms, or empty ones. They must not be changed.
func (t *Task) Terms() *entities.Terms {
	if t.limits == nil {
		return &noTerms
	}
	return t.limits.terms
}

// Submit returns the time before which the task cannot start.
func (t *Task) Submit() float64 { return t.submit }

// Needs returns what the task holds on a host of which it takes so many cores.
func (t *Task) Needs(cores int) resource.Amounts {
	return resource.Amounts{Cores: cores, Memory: t.Terms().Memory}
}

// Job returns the task's job.
func (t *Task) Job() *Job { return t.job }

// Run returns the task's run.
func (t *Task) Run() *Run { return t.job.run }

// Index returns the task's place in its job.
func (t *Task) Index() int { return int(t.index) }

// Slot returns the task's dense number.
func (t *Task) Slot() int { return int(t.job.firstTask + t.index) }

// ID returns the task as decisions name it.
func (t *Task) ID() decisions.Task { return decisions.Task{JobSlot: t.job.slot, Index: t.index} }

// Event returns the task as events name it.
func (t *Task) Event() events.Task {
	return events.Task{Job: t.job.Event(), Index: int(t.index), Slot: t.Slot()}
}

// Inputs returns the dependencies whose child the task is.
func (t *Task) Inputs() []entities.Dependency { return t.job.spec.Inputs(int(t.index)) }

// Outputs returns those whose parent it is.
func (t *Task) Outputs() []entities.Dependency { return t.job.spec.Outputs(int(t.index)) }

// Queue returns the queue that has the task.
func (t *Task) Queue() *Queue { return t.job.run.queues[t.queue] }

// State returns how far the task has come.
func (t *Task) State() entities.State { return t.state }

// ReadyAt returns when the task became ready.
func (t *Task) ReadyAt() float64 { return t.readyAt }

// Start returns when the task last started, or −Inf.
func (t *Task) Start() float64 { return t.start }

// Finish returns when the task ended, or once it is placed, when it is expected to.
func (t *Task) Finish() float64 { return t.finish }

// WasDone reports whether the task has been done, whether or not its outputs have had to be made again since.
func (t *Task) WasDone() bool { return t.wasDone }

// Placed reports whether the task has, or at its end had, a place.
func (t *Task) Placed() bool { return t.placed }

// Host returns the lead of the task's first placement; once it is done, of the copy that finished first.
func (t *Task) Host() int { return int(t.host) }

// Mark returns what SetMark was last given.
func (t *Task) Mark() int { return int(t.mark) }

// SetMark keeps a number for whoever numbers some tasks, as a planner does. It is no part of the state.
func (t *Task) SetMark(mark int) { t.mark = int32(mark) }

// NeedsPlace reports whether the task still waits for a broker.
func (t *Task) NeedsPlace() bool { return !t.placed && !t.declined && !t.state.Ended() }

func (t *Task) noteFirstPlace() {
	if !t.wasPlaced {
		t.wasPlaced = true
		t.job.fresh--
	}
}

// Orders reports whether a plan without the task must list the task's ancestors before its descendants, lest they wait
// for each other. It need not if the task has a place and all its ancestors have had one, as those then queue behind nothing.
func (t *Task) Orders() bool { return t.state == entities.Waiting && (!t.placed || t.job.fresh > 0) }

// Plain reports whether any core that is up can run the task, with an estimate of work over speed.
func (t *Task) Plain() bool {
	return t.limits == nil || t.limits.anyHost && !t.Timed() && !t.IsBatch() && !t.Tight() && t.FromScratch() && len(t.limits.homes) == 0 && t.limits.files == nil
}

// TakesAnyCore reports whether the task needs one core, and any of any host will do.
func (t *Task) TakesAnyCore() bool { return t.limits == nil || t.limits.anyHost }

// Wide reports whether the task takes, or may take, several hosts.
func (t *Task) Wide() bool { return t.spec.Nodes > 1 || t.Terms().Spread }

// Timed reports whether the task has a time for each host in place of work.
func (t *Task) Timed() bool { return t.limits != nil && t.limits.seconds != nil }

// IsBatch reports whether the task is a job of its own with a walltime.
func (t *Task) IsBatch() bool {
	return t.Terms().Walltime > 0 && len(t.job.tasks) == 1
}

// Pinned reports whether the task names its host.
func (t *Task) Pinned() bool { return len(t.Named()) > 0 }

// Named returns the hosts that the task must have. The first must lead it.
func (t *Task) Named() []int {
	if t.limits == nil {
		return nil
	}
	return t.limits.named
}

// Homes returns the endpoints of the files that the task stages in, and out.
func (t *Task) Homes() (in, out []int) {
	if t.limits == nil || t.limits.homes == nil {
		return nil, nil
	}
	inputs := len(t.spec.Terms.StageIn)
	return t.limits.homes[:inputs], t.limits.homes[inputs:]
}

// NoStore stands for the default, in place of a store's index.
const NoStore = -1

// Store returns the store that was chosen for the task's outputs, or NoStore.
func (t *Task) Store() int {
	if t.limits == nil {
		return NoStore
	}
	return t.limits.store
}

// LargestOutput returns the bytes of the task's largest datum; 0 if it has none.
func (t *Task) LargestOutput() (bytes float64) {
	for _, d := range t.Outputs() {
		if d.Datum != entities.NoDatum {
			bytes = max(bytes, t.job.spec.Data()[d.Datum].Bytes)
		}
	}
	return bytes
}

// Saved returns the share of the task's work that has been kept.
func (t *Task) Saved() float64 {
	if t.limits == nil {
		return 0
	}
	return t.limits.saved
}

// FromScratch reports whether the task's next attempt is like a first one.
func (t *Task) FromScratch() bool { return t.limits == nil || t.limits.progress == progress{} }

// Ran returns the seconds of the attempts whose progress preemptions have kept.
func (t *Task) Ran() float64 { return t.progressSoFar().used }

// ResumeCost returns the seconds that the task's next attempt takes before it works, as it has been preempted.
func (t *Task) ResumeCost() float64 {
	if t.limits == nil {
		return 0
	}
	return t.limits.resumeCost
}

// Walltime returns how long the task's next attempt may run; 0 is no limit. Attempts whose progress a preemption has kept count against it.
func (t *Task) Walltime() float64 {
	walltime := t.Terms().Walltime
	if walltime == 0 {
		return walltime
	}
	return max(walltime-t.limits.used, math.SmallestNonzeroFloat64)
}

// TimeLimit returns the Walltime, or 0 if the task may overuse it.
func (t *Task) TimeLimit() float64 {
	if t.Terms().Overuse {
		return 0
	}
	return t.Walltime()
}
