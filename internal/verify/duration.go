package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// timeOn returns the task's estimated time at the host's full speed.
func (t *task) timeOn(h *host) float64 {
	times := t.TermsOrNone().Times
	if i := slices.Index(times.Hosts, h.Name); i >= 0 {
		return times.Seconds[i]
	}
	return t.Work / h.Speed
}

func (at *attempt) slowestTime() (seconds float64) {
	for _, s := range at.shares {
		seconds = max(seconds, at.task.timeOn(s.host))
	}
	return seconds
}

// checkDuration returns, for an attempt that is cut short, the shares of the task's work that were
// saved by checkpoints and that were done.
func (a *audit) checkDuration(at *attempt) (kept, worked doubt) {
	t, slowest, status, cost := at.task, at.slowestTime(), at.row.Status, at.resumes.cost
	whole := slowest * a.noiseOf(t)
	work := whole * (1 - at.row.Saved)
	needed := work + a.checkpointsIn(work)*float64(a.setup.Disruptions.Recovery.CheckpointTime)
	most, stages := at.served(slowest, share.paces)
	served := at.leastServed(slowest, most)
	slack := clockSlack(at.finish, stages) + relativeSlack*(whole-work)
	if status == done && !differs(doubt{served, most}.nearest(needed+cost.least), needed+cost.least, slack) {
		needed += cost.least
	} else {
		needed += cost.most
	}
	switch {
	case at.isCutShort():
		rounding := clockSlack(at.finish, stages) + relativeSlack*cost.most
		kept = doubt{a.kept(at.row.Saved, whole, served-cost.most, rounding).least, a.kept(at.row.Saved, whole, most-cost.least, rounding).most}
		worked = (doubt{at.row.Saved, 1})
		if whole > 0 {
			worked = doubt{a.worked(at.row.Saved, whole, served-cost.most-rounding) - relativeSlack, a.worked(at.row.Saved, whole, most-cost.least+rounding) + relativeSlack}
		}
	case status == done:
		served = doubt{served, most}.nearest(needed)
	}

	// With its cores to itself at full speed a task's duration is known exactly, even at a tie.
	isExact := stages == 0 && needed == whole && cost.most == 0 && at.resumes.used.most == 0 &&
		!slices.ContainsFunc(at.shares, func(s share) bool { return s.host.Sharing == entities.TimeShared })
	length, walltime := at.finish-at.start, t.TermsOrNone().TimeLimit()
	left := doubt{max(0, walltime-at.resumes.used.most), max(0, walltime-at.resumes.used.least)}
	switch {
	case status == done && differs(served, needed, slack):
		a.report(Duration, "%v needs %v s at full speed, but gets %v s from %v to %v on host %q", at, needed, served, at.start, at.finish, at.lead().Name)
	case at.isCutShort() && exceeds(served, needed, slack), (status == failed || status == unfinished) && isExact && at.start+needed <= at.finish:
		a.report(Duration, "%v is cut short at %v, but needs only %v s at full speed and got %v s", at, at.finish, needed, served)
	case status == done && walltime > 0 && (exceeds(length, left.most, slack) || isExact && needed > walltime*(1+unitSlack)):
		a.report(Walltime, "%v is done after %v s, but its walltime leaves it %v s", at, max(length, needed), left.most)
	case at.isCutShort() && walltime > 0 && exceeds(length, left.most, slack):
		a.report(Walltime, "%v is cut short after %v s, but its walltime leaves it %v s", at, length, left.most)
	case status != killed:
	case walltime == 0:
		a.report(Walltime, "%v is killed, but has no walltime that kills", at)
	case !left.admits(length, slack):
		a.report(Walltime, "%v is killed after %v s, but its walltime leaves it %v s", at, length, left)
	case exceeds(served, needed, slack) || isExact && needed <= walltime:
		a.report(Walltime, "%v is killed, but needs only %v s at full speed and got %v s", at, needed, served)
	}
	return kept, worked
}

// served returns how long the slowest host, on which the task takes the given
// time, would need at full speed to get as far as the attempt got; and how often
// its pace may have changed.
func (at *attempt) served(slowest float64, paces func(share) []profile) (seconds float64, stages int) {
	var limits []limit
	for _, s := range at.shares {
		headroom := math.MaxFloat64 // a host with nothing to do holds the task back only while it stands still
		if time := at.task.timeOn(s.host); time > 0 {
			headroom = slowest / time
		} else if slowest == 0 { // all it has to do is resume, on each host alike
			headroom = 1
		}
		for _, pace := range paces(s) {
			limits = append(limits, limit{pace.during(at.start, at.finish), headroom})
			stages += len(limits[len(limits)-1].profile)
		}
	}
	switch {
	case len(limits) == 0:
		return at.finish - at.start, 0
	case len(limits) == 1 && len(at.shares) == 1:
		return limits[0].area(at.start, at.finish), stages
	default:
		return areaUnderAll(1, limits, at.start, at.finish), stages
	}
}
