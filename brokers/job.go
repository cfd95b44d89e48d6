package brokers

import (
	"iter"
	"math"
)

// A Job is a job as a broker sees it. It can be kept, compared and used as a map key, and is valid as long as its tasks are.
type Job struct{ first Task }

// Name returns the job's name.
func (j Job) Name() string { return j.first.Job() }

// NumTasks returns how many tasks the job has.
func (j Job) NumTasks() int { return j.first.live().Job().NumTasks() }

// Tasks yields them all, as they are listed.
func (j Job) Tasks() iter.Seq[Task] {
	return func(yield func(Task) bool) {
		job := j.first.live().Job()
		for i := range job.NumTasks() {
			if !yield(taskOf(job.Task(i))) {
				return
			}
		}
	}
}

// Ended reports whether they have all ended.
func (j Job) Ended() bool { return !j.first.Valid() || j.first.live().Job().Ended() }

// User returns who submitted the job, or its first task.
func (j Job) User() string { return j.first.User() }

// Submit returns when the job arrived. Like Deadline and Budget, it takes time linear in the tasks.
func (j Job) Submit() float64 { return j.first.live().Job().Spec().Submit() }

// Deadline returns the time by which the job should be done: the latest that any of its tasks has; +Inf if none has one.
func (j Job) Deadline() float64 {
	latest := 0.0
	for task := range j.Tasks() {
		latest = max(latest, task.live().Terms().Deadline)
	}
	return orUnlimited(latest)
}

// Budget returns what the job should cost at most: the sum of its tasks' budgets; +Inf if none has one.
func (j Job) Budget() float64 {
	sum := 0.0
	for task := range j.Tasks() {
		if budget := task.Budget(); !math.IsInf(budget, 1) {
			sum += budget
		}
	}
	return orUnlimited(sum)
}
