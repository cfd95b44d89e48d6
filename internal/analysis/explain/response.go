package explain

import (
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// A response is the life of a job that counts in the mean response time.
type response struct {
	job            string
	submit, finish float64
}

func (r *Run) responses() ([]response, error) {
	var all []response
	in := &rows{runID: r.row.RunID}
	for row := range of(in, r.result.Jobs(), func(row *traces.Job) int64 { return row.RunID }) {
		if row.ResponseTime != nil && row.Finish != nil && !row.Warmup {
			all = append(all, response{row.Job, row.Submit, *row.Finish})
		}
	}
	return all, in.err
}

// splitResponses splits the mean response time of the jobs that count in both runs. What
// the run's other jobs change in its mean is [OtherJobs].
func (h *history) splitResponses(own, others []response) (sums seconds, shared int) {
	inOther := make(map[string]bool, len(others))
	for _, r := range others {
		inOther[r.job] = true
	}
	sums = seconds{}
	var all, common float64
	for _, r := range own {
		if all += r.finish - r.submit; inOther[r.job] {
			shared, common = shared+1, common+(r.finish-r.submit)
			h.splitJob(r, sums)
		}
	}
	for cause := range sums {
		sums[cause] /= float64(shared)
	}
	if shared < len(own) {
		sums[OtherJobs] = all/float64(len(own)) - common/float64(max(1, shared))
	}
	return sums, shared
}

// splitJob goes back from a job's end through its own tasks alone: the one that was done last, the attempts at that,
// the parent that made it ready, and so on. Other jobs show only in its waits.
func (h *history) splitJob(r response, sums seconds) {
	j, now := h.jobs[r.job], r.finish
	if j == nil || j.last == nil { // the broker has split it into a job of its own
		sums.add(Span{Untraced, r.submit, now})
		return
	}
	back := func(to float64) (from, until float64) {
		until, now = now, max(r.submit, min(now, to))
		return now, until
	}
	spend := func(cause Cause, since float64) {
		from, until := back(since)
		sums.add(Span{cause, from, until})
	}
	if from, until := back(j.last.finish); from < until {
		sums.add(cover(from, until, j.moving())...)
	}
	for a := j.last; a != nil; {
		spend(a.spentOn(), a.start)
		before, since := a.previous(), a.ready
		if before != nil {
			since = before.finish
		}
		from, until := back(since)
		h.addWaits(sums, a, from, until)
		if before == nil {
			if before = h.lastParent(a); before == nil && a.ready == a.task.submit {
				spend(Arrivals, r.submit)
			}
		}
		a = before
	}
	spend(OtherWait, r.submit)
}

func (j *job) moving() (spans []Span) {
	for _, hops := range j.transfers {
		for _, hop := range hops {
			spans = append(spans, Span{Transfers, hop.start, hop.finish})
		}
	}
	return spans
}

func (a *attempt) spentOn() Cause {
	switch a.status {
	case done, traces.StatusUnfinished:
		return Computing
	case traces.StatusPreempted:
		return Preempted
	default:
		return Failed
	}
}

// previous returns the attempt at the same task that ended last before this one started, or nil.
func (a *attempt) previous() *attempt {
	attempts := a.task.attempts
	for _, earlier := range slices.Backward(attempts[:slices.Index(attempts, a)]) {
		if earlier.finish <= a.start {
			return earlier
		}
	}
	return nil
}

// lastParent returns the attempt whose end made a task ready, or nil.
func (h *history) lastParent(a *attempt) *attempt {
	for _, n := range h.needs(a.task) {
		for i := 0; n.parent != nil && i < len(n.parent.attempts); i++ {
			if p := n.parent.attempts[i]; p.status == done && p.finish == a.ready {
				return p
			}
		}
	}
	return nil
}
