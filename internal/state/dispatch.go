package state

import "github.com/gridloom/gridloom/entities"

// Dispatch returns the times of launching a task.
func (r *Run) Dispatch() entities.Dispatch { return r.config.Dispatch }

// DispatcherFree estimates when the dispatcher will have served the tasks that wait for it.
func (r *Run) DispatcherFree() float64 {
	if r.config.Dispatch.Interval == 0 {
		return r.Now()
	}
	return r.config.DispatcherFree()
}

// DispatchFrom returns the earliest time at which the dispatcher could take a task, its parents and other tasks aside.
func (r *Run) DispatchFrom(t *Task) float64 {
	return max(r.Now(), t.spec.Submit, t.job.StartedUp())
}

// StartedUp returns when the job's start-up is over; 0 if it has none.
func (j *Job) StartedUp() float64 {
	if j.extras == nil {
		return 0
	}
	return j.extras.startedUp
}
