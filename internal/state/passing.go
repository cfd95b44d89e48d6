package state

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/decisions"
)

// followed sums up the plans of a queue's broker.
type followed struct {
	firstJobs int  // how many had arrived in the run at the first
	waiting   int  // their runs that have not started
	passing   bool // one has let ready tasks pass
}

func (q *Queue) noteFollowed(plan *decisions.Plan) {
	q.plans.firstJobs = cmp.Or(q.plans.firstJobs, q.run.jobs.arrived)
	if !plan.Passing || q.plans.passing {
		return
	}
	// The steps of earlier plans keep their order, but not their cores: a wide one that waited for those could be passed for ever.
	q.plans.passing = true
	for t := range q.run.OpenTasks() {
		for p := &t.first; p != nil && q.HasPlaced(t); p = p.next() {
			if p.booking != nil && !p.started {
				p.booking.passing = true
			}
		}
	}
}

// PlansOverlap reports whether planned tasks wait, and jobs have arrived since the queue's first plan; or its plans pass already.
func (q *Queue) PlansOverlap() bool {
	r := q.run
	return q.plans.passing || q.plans.waiting > 0 && q.plans.firstJobs > 0 && r.jobs.arrived > q.plans.firstJobs
}

// AnyPassing reports whether a plan has let ready tasks pass.
func (r *Run) AnyPassing() bool {
	return slices.ContainsFunc(r.queues, func(q *Queue) bool { return q.plans.passing })
}

// Pinned reports whether any attempt or transfer of the job has yet to end.
func (j *Job) Pinned() bool { return j.pins > 0 }
