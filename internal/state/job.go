package state

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
)

// A Job is a job in flight.
//
// It lies in a slot with its tasks, whose slots are adjacent. Brokers may use it until the turn after it has ended. Once
// nothing pins it either, the slots go to the next job of about its size. So memory follows the jobs in flight, and
// a long run allocates none for them.
type Job struct {
	run    *Run
	spec   entities.Job
	tasks  []Task
	extras *jobExtras // or nil
	number int        // in order of arrival

	slot, firstTask int32
	open            int32 // tasks that have not ended, and files that are not home
	fresh           int32 // tasks that have never had a place, and have not ended
	pins            int32 // attempts and transfers that have not

	hasData, lossy, expired bool
}

// jobExtras are what few jobs have.
type jobExtras struct {
	startedUp float64        // when its tasks may be dispatched
	polling   []int          // hosts
	distinct  *distinctHosts // made on first use
}

func (j *Job) ownExtras() *jobExtras {
	if j.extras == nil {
		j.extras = new(jobExtras)
	}
	return j.extras
}

// Spec describes the job.
func (j *Job) Spec() *entities.Job { return &j.spec }

// Slot returns the job's dense number.
func (j *Job) Slot() int { return int(j.slot) }

// Number returns the job's place in the order of arrival. No other job has it, though one may have the slot.
func (j *Job) Number() int { return j.number }

// InFlight reports whether the job has not ended, or is pinned.
func (j *Job) InFlight() bool { return !j.Ended() || j.pins > 0 }

// Event returns the job as events name it.
func (j *Job) Event() events.Job { return events.Job{Spec: &j.spec, Slot: int(j.slot)} }

// NumTasks returns how many tasks the job has.
func (j *Job) NumTasks() int { return len(j.tasks) }

// Task returns one of them.
func (j *Job) Task(index int) *Task { return &j.tasks[index] }

// Ended reports whether they have all ended, and the files that they stage out are home.
func (j *Job) Ended() bool { return j.open == 0 }

// Lossy reports whether one has ended other than done.
func (j *Job) Lossy() bool { return j.lossy }

// HasData reports whether the job has data, or stages files.
func (j *Job) HasData() bool { return j.hasData }

// AnyNeedsPlace reports whether a task of the job waits for a broker.
func (j *Job) AnyNeedsPlace() bool {
	// Each failure asks, so a large job is spared the walk while no queue lists any task.
	if queues := j.run.queues; len(queues) < len(j.tasks) && !slices.ContainsFunc(queues, func(q *Queue) bool { return len(q.Unplaced()) > 0 }) {
		return false
	}
	for i := range j.tasks {
		if j.tasks[i].NeedsPlace() {
			return true
		}
	}
	return false
}

// jobs are the slots of a run's jobs and tasks.
type jobs struct {
	bySlot   pool.Table[Job]
	free     [][]int32 // by size class
	finished []int32   // since the last turn: those that have ended, or lost their last pin
	arrived  int

	slots     int
	taskSlots int
	taskPool  pool.Pool[Task]
	limitPool pool.Pool[limits]
}

// sizeClass rounds a number of tasks up by less than a quarter, to one of a few sizes.
func sizeClass(tasks int) (class, size int) {
	shift := max(0, bits.Len(uint(tasks-1))-3)
	quarters := (tasks-1)>>shift + 1
	return 4*shift + quarters, quarters << shift
}

// take returns slots for a job.
func (s *jobs) take(r *Run, spec *entities.Job) *Job {
	specs := spec.Tasks()
	class, size := sizeClass(len(specs))
	var j *Job
	if class < len(s.free) && len(s.free[class]) > 0 {
		last := len(s.free[class]) - 1
		j, s.free[class] = s.bySlot.At(int(s.free[class][last])), s.free[class][:last]
	} else {
		j = s.bySlot.Grow(s.slots)
		j.slot, j.firstTask, j.tasks = int32(s.slots), int32(s.taskSlots), s.taskPool.Resized(nil, size)
		s.slots, s.taskSlots = s.slots+1, s.taskSlots+size
	}
	s.arrived++
	*j = Job{run: r, tasks: j.tasks[:len(specs)], number: s.arrived, slot: j.slot, firstTask: j.firstTask}
	j.spec, j.open, j.fresh, j.hasData = *spec, int32(len(specs)), int32(len(specs)), len(spec.Data()) > 0
	for i := range specs {
		t, spec := &j.tasks[i], &specs[i]
		*t = Task{spec: spec, work: spec.Work, submit: spec.Submit, job: j, index: int32(i), generation: t.generation, start: math.Inf(-1)}
		if spec.Terms != nil {
			t.ownLimits().terms = spec.Terms
		}
	}
	return j
}

// recycle is for the end of a turn. Brokers have had their last look at the jobs that had ended before it.
func (s *jobs) recycle() {
	for _, slot := range s.finished {
		j := s.bySlot.At(int(slot))
		if !j.expired {
			j.expired = true
			for i := range j.tasks {
				j.tasks[i].generation++
			}
		}
		if j.pins == 0 && len(j.tasks) > 0 {
			s.giveBack(j)
		}
	}
	s.finished = s.finished[:0]
}

func (s *jobs) giveBack(j *Job) {
	class, _ := sizeClass(len(j.tasks))
	for i := range j.tasks {
		t := &j.tasks[i]
		if t.limits != nil {
			*t.limits = limits{}
			s.limitPool.GiveBack(t.limits)
		}
		t.spec, t.limits, t.first = nil, nil, Placement{}
	}
	j.spec, j.tasks, j.extras = entities.Job{}, j.tasks[:0], nil
	for len(s.free) <= class {
		s.free = append(s.free, nil)
	}
	s.free[class] = pool.Append(s.free[class], j.slot)
}

func (s *jobs) unpin(j *Job) {
	if j.pins--; j.pins == 0 && j.expired {
		s.finished = append(s.finished, j.slot)
	}
}

// JobAt returns the job that has a slot, or had it last.
func (r *Run) JobAt(slot int) *Job { return r.jobs.bySlot.At(slot) }

// TaskAt returns the task that an event names.
func (r *Run) TaskAt(jobSlot, index int) *Task { return &r.JobAt(jobSlot).tasks[index] }

// Jobs returns those that have not ended or are pinned, in order of arrival. It takes time linear in the slots.
func (r *Run) Jobs() (jobs []*Job) {
	for slot := range r.jobs.slots {
		if j := r.JobAt(slot); j.InFlight() {
			jobs = append(jobs, j)
		}
	}
	slices.SortFunc(jobs, func(a, b *Job) int { return a.number - b.number })
	return jobs
}

// OpenTasks yields those of their tasks that have not ended.
func (r *Run) OpenTasks() iter.Seq[*Task] {
	return func(yield func(*Task) bool) {
		for _, j := range r.Jobs() {
			for i := range j.tasks {
				if t := &j.tasks[i]; !t.state.Ended() && !yield(t) {
					return
				}
			}
		}
	}
}

// close counts one of the things that keep a job open as over.
func (s *jobs) close(j *Job) {
	if j.open--; j.open == 0 {
		s.finished = pool.Append(s.finished, j.slot)
	}
}
