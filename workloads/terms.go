package workloads

import (
	"cmp"
	"errors"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/units"
)

// JobTerms are given to every job of a workload, in place of what its tasks have. The zero value changes nothing.
//
// For a DeadlineFactor, each task counts with its least time on a host that may run it, and from its own submit time.
// A generator that has a parameter of the same name as a term keeps that parameter.
type JobTerms struct {
	User           string        `doc:"the owner of every job"`
	Priority       *float64      `doc:"of every task; higher goes first"`
	Deadline       units.Seconds `min:"1e-9" doc:"each job is due so long after it arrives"`
	DeadlineFactor float64       `min:"1e-9" doc:"in place of deadline: so many times the job's longest path at best speed"`
	Budget         float64       `min:"1e-12" doc:"what each job should cost at most"`
}

// Or returns the terms, with those of others where they have none.
func (t JobTerms) Or(others JobTerms) JobTerms {
	if t.Deadline == 0 && t.DeadlineFactor == 0 {
		t.Deadline, t.DeadlineFactor = others.Deadline, others.DeadlineFactor
	}
	t.User, t.Priority, t.Budget = cmp.Or(t.User, others.User), cmp.Or(t.Priority, others.Priority), cmp.Or(t.Budget, others.Budget)
	return t
}

// Apply returns the workload with the terms. Only a DeadlineFactor needs a target, whose platform must have any VMs.
func (t JobTerms) Apply(w *entities.Workload, target *Target) (*entities.Workload, error) {
	switch sum := float64(t.Deadline) + t.DeadlineFactor + t.Budget + math.Abs(*cmp.Or(t.Priority, new(0.0))); {
	case t == JobTerms{}:
		return w, nil
	case min(float64(t.Deadline), t.DeadlineFactor, t.Budget) < 0 || !(sum <= math.MaxFloat64):
		return nil, errors.New("priority, deadline, deadline_factor and budget must be finite, and the last three not negative")
	case t.Deadline > 0 && t.DeadlineFactor > 0:
		return nil, errors.New("give deadline or deadline_factor, not both")
	case t.DeadlineFactor > 0 && target == nil:
		return nil, errors.New("deadline_factor needs a target")
	}
	return withJobs(w, func(job entities.Job) entities.Job {
		job = job.Copy(job.Name(), t.own)
		tasks := job.Tasks()
		if t.Deadline > 0 || t.DeadlineFactor > 0 { // once the user is known, as that may close hosts
			due := t.due(job, target)
			for i := range tasks {
				tasks[i].Terms.Deadline = due
			}
		}
		if t.Budget > 0 && len(tasks) > 0 { // parts might not add up to it exactly
			tasks[0].Terms.Budget = t.Budget
		}
		return job
	}), nil
}

// own gives a task terms of its own, with all that does not depend on its job.
func (t JobTerms) own(task *entities.Task) {
	terms := *task.TermsOrNone()
	terms.User = cmp.Or(t.User, terms.User)
	if t.Priority != nil {
		terms.Priority = *t.Priority
	}
	if t.Budget > 0 {
		terms.Budget = 0
	}
	task.Terms = &terms
}

func (t JobTerms) due(job entities.Job, target *Target) float64 {
	arrival, tasks := job.Submit(), job.Tasks()
	if t.DeadlineFactor == 0 || len(tasks) == 0 {
		return arrival + float64(t.Deadline)
	}
	path := job.LongestPath(func(i int, parentsDone float64) float64 {
		return max(parentsDone, tasks[i].Submit-arrival) + target.workers().timesOf(&tasks[i]).least
	})
	return arrival + float64(t.DeadlineFactor*path)
}
