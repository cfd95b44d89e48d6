package verify

import "github.com/gridloom/gridloom/traces"

// checkOutcomes checks that every task ended, and as its parents and the platform allow.
func (a *audit) checkOutcomes() {
	type question struct {
		shape
		routes  string
		lasting bool
	}
	fits := map[question]string{}
	for t := range a.allTasks {
		switch {
		case t.rows == 0:
			a.report(Accounting, "%v has no row", t)
		case t.unstarted != nil && t.isDone() && !a.mayHaveLostOutputs(t):
			a.report(Accounting, "%v is done, but also %s", t, t.unstarted.Status)
		case t.unstarted != nil:
			key := question{shapeOf(t), a.routeNeedsOf(t).String(), orEmpty(t.unstarted.Cause) == traces.CauseNoFit}
			if _, known := fits[key]; !known {
				fits[key] = a.whereFits(t, key.lasting)
			}
			a.checkUnstarted(t, fits[key])
		}
		if len(t.attempts) > 0 {
			a.checkPrecedence(t)
		}
		if t.unstarted != nil && t.unstarted.Ready != nil {
			a.checkLeftReady(t, *t.unstarted.Ready)
		}
	}
}

func (a *audit) checkUnstarted(t *task, whereFits string) {
	cause := orEmpty(t.unstarted.Cause)
	switch _, undone := t.lastParent(); {
	case cause == traces.CauseUntil && !isAmount(t.job.heldUntil): // nobody has looked at it
	case cause == traces.CauseNoFit && whereFits != "":
		a.report(Status, "%v is rejected, but %s", t, whereFits)
	case cause != traces.CauseNoFit && whereFits == "":
		a.report(Status, "%v has the cause %q, but fits no hosts and so should be rejected as no-fit", t, cause)
	case cause == traces.CauseParent && undone == nil && !a.hasParentGivenUp(t):
		a.report(Status, "%v is failed, but has no parent that is not done", t)
	case cause == traces.CauseFile:
		a.checkFailedForFile(t)
	case cause == traces.CauseUntil:
		a.checkLeftWaiting(t)
	}
}

// lastParent returns the parent that was done last, or else one that never was.
func (t *task) lastParent() (last, undone *task) {
	for _, d := range t.job.Inputs(t.index) {
		parent := &t.job.tasks[d.Parent]
		if !parent.isDone() {
			return nil, parent
		}
		if last == nil || parent.settled.finish > last.settled.finish {
			last = parent
		}
	}
	return last, nil
}

// readyAfter returns when a task became ready, and with which parent. A later claim stands if a parent was done again then.
func (a *audit) readyAfter(t, last *task, claimed *float64) (ready float64, parent *task) {
	ready = max(t.Submit, t.job.heldUntil)
	if last != nil {
		ready = max(ready, last.settled.finish)
	}
	if claimed != nil && *claimed > ready {
		if remade := a.remadeParent(t, ready, *claimed); remade != nil {
			return *claimed, remade
		}
	}
	return ready, last
}

func (a *audit) checkPrecedence(t *task) {
	last, undone := t.lastParent()
	if undone != nil {
		a.report(Precedence, "%v ran, but its parent %q is not done", t, undone.Name)
		return
	}
	t.ready, last = a.readyAfter(t, last, t.attempts[0].row.Ready)
	for _, at := range t.attempts {
		switch {
		case at.start < t.Submit:
			a.report(Precedence, "%v starts at %v, before it is submitted at %v", at, at.start, t.Submit)
		case at.start < t.job.heldUntil:
			a.report(Precedence, "%v starts at %v, but its job waits until %v for files to be written", at, at.start, t.job.heldUntil)
		case at.start < t.ready:
			a.report(Precedence, "%v starts at %v, before its parent %q is done at %v", at, at.start, last.Name, t.ready)
		}
		if at.row.Ready == nil || *at.row.Ready != t.ready {
			a.report(Precedence, "%v has ready %s, but its submit time and parents make it %v", at, figure(at.row.Ready), t.ready)
		}
	}
}
