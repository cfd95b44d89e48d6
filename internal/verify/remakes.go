package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// outputsLostAt returns the first time by which all that the task's first so many attempts produced may be lost.
func (a *audit) outputsLostAt(t *task, attempts int) (time float64) {
	for _, at := range t.attempts[:attempts] {
		if at.row.Status == done {
			time = max(time, a.mayBeLostAt(&at.lead().device, at.finish))
		}
	}
	return time
}

func (a *audit) mayHaveLostOutputs(t *task) bool {
	return !math.IsInf(a.outputsLostAt(t, len(t.attempts)), 1)
}

// isGivenUp reports whether a task that was done may have lost its outputs, and could not be done again.
func (a *audit) isGivenUp(t *task) bool {
	return t.isDone() && (t.unstarted != nil || t.attempts[len(t.attempts)-1].row.Status != done) && a.mayHaveLostOutputs(t)
}

func (a *audit) hasParentGivenUp(t *task) bool {
	return slices.ContainsFunc(t.job.Inputs(t.index), func(d entities.Dependency) bool {
		return d.Datum != entities.NoDatum && a.isGivenUp(&t.job.tasks[d.Parent])
	})
}

// remadeParent returns a parent that is done again at a time, if an input of the task may have been lost before that was due to be ready.
func (a *audit) remadeParent(t *task, due, time float64) (remade *task) {
	isHeldUp := false
	for _, d := range t.job.Inputs(t.index) {
		parent := &t.job.tasks[d.Parent]
		if d.Datum != entities.NoDatum {
			isHeldUp = isHeldUp || a.mayBeLostAt(&parent.settled.lead().device, parent.settled.finish) <= due
			if slices.ContainsFunc(parent.attempts, func(at *attempt) bool { return at.row.Status == done && at.finish == time }) {
				remade = parent
			}
		}
	}
	if !isHeldUp {
		return nil
	}
	return remade
}

// checkRemakes checks that a task which is done runs again only for an output that is lost and needed.
func (a *audit) checkRemakes(inOrder []*delivery) {
	var sent map[*task][]*transfer
	var copies map[datum][]*delivery
	for t := range a.allTasks {
		for i := 1; i < len(t.attempts); i++ {
			at, before := t.attempts[i], t.attempts[i-1]
			if before.row.Status != done || at.start < before.finish || a.mayBeCopy(at) && a.mayBeCopy(before) {
				continue
			} else if sent == nil {
				sent, copies = a.sentHome(), a.copiesOnHosts(inOrder)
			}
			lost := a.outputsLostAt(t, i)
			isMissed := func(d entities.Dependency) bool {
				return d.Datum != entities.NoDatum && a.isMissed(&t.job.tasks[d.Child], copies[datum{t, d.Datum}], lost, at.start)
			}
			isUnsent := func(file entities.File) bool {
				return file.Home != t.settled.lead().Name && !slices.ContainsFunc(sent[t], func(sent *transfer) bool {
					return sent.Transfer.Transfer == file.Name && sent.Dst == file.Home && sent.Finish < lost
				}) || file.Home == t.settled.lead().Name && !t.settled.lead().freeInside
			}
			if lost > at.start {
				a.report(Remakes, "%v starts at %v, but the task is done and has not lost its outputs", at, at.start)
			} else if !slices.ContainsFunc(t.job.Outputs(t.index), isMissed) && !slices.ContainsFunc(a.stagedOut(t), isUnsent) {
				a.report(Remakes, "%v starts at %v, but each output that it lost at %v has another copy or is not needed", at, at.start, lost)
			}
		}
	}
}

// isMissed reports whether a reader may need a datum whose producer lost it at one time, and whose copies are all lost by another.
func (a *audit) isMissed(reader *task, copies []*delivery, lost, by float64) bool {
	for _, d := range copies {
		if d.Finish < by {
			lost = max(lost, a.mayBeLostAt(d.dst, d.Finish))
		}
	}
	return lost <= by && (reader.unstarted != nil || slices.ContainsFunc(reader.attempts, func(at *attempt) bool { return at.start >= lost }))
}

// sentHome returns the transfers that each task's outputs have completed.
func (a *audit) sentHome() map[*task][]*transfer {
	sent := map[*task][]*transfer{}
	for _, t := range a.transfers {
		if t.Job != nil && t.Producer != nil && !t.isCancelled() {
			producer := a.taskNamed[taskName{*t.Job, *t.Producer}]
			sent[producer] = append(sent[producer], t)
		}
	}
	return sent
}

// copiesOnHosts returns the deliveries that a datum can be passed on from. With stores there are none.
func (a *audit) copiesOnHosts(inOrder []*delivery) map[datum][]*delivery {
	copies := map[datum][]*delivery{}
	for _, d := range inOrder {
		if len(a.stores) == 0 && !d.isCancelled() && d.Segment == nil {
			copies[d.datum] = append(copies[d.datum], d)
		}
	}
	return copies
}
