package verify

import (
	"math"

	"github.com/gridloom/gridloom/traces"
)

// checkRetries checks that a task is tried again just as often as it may be.
func (a *audit) checkRetries(t *task) {
	retries, last := a.setup.Disruptions.Recovery.Retries, t.attempts[len(t.attempts)-1]
	certain, possible := a.retriesUsed(t)
	isLast := t.unstarted == nil && (!t.isDone() || !a.mayBeCopy(last))
	switch {
	case len(certain) > retries && (certain[retries].finish < last.finish || last.row.Status != failed || t.unstarted != nil):
		a.report(Retries, "%v goes on after failures have cut it short %d times, but retries is %d", t, retries+1, retries)
	case possible <= retries && last.row.Status == failed && isLast:
		a.report(Retries, "%v ends failed after failures have cut it short %d times, but retries is %d", t, possible, retries)
	case last.row.Status == preempted && t.unstarted == nil:
		a.report(Preemption, "%v is preempted at %v, but no row says what became of it", t, last.finish)
	}
}

// retriesUsed returns the attempts whose failure cost the task a retry, as it was not done and had no
// other copy, and how many there may have been.
func (a *audit) retriesUsed(t *task) (certain []*attempt, possible int) {
	nextStart := make([]float64, len(t.attempts)) // the earliest of the attempts that end later
	for i, earliest := len(t.attempts)-1, math.Inf(1); i >= 0; i-- {
		nextStart[i], earliest = earliest, min(earliest, t.attempts[i].start)
	}
	for i, at := range t.attempts {
		if at.cause() == traces.CauseFailure && nextStart[i] >= at.finish {
			possible++
			if !a.mayBeCopy(at) {
				certain = append(certain, at)
			}
		}
	}
	return certain, possible
}
