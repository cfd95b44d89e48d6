package explain

import (
	"cmp"

	"github.com/gridloom/gridloom/traces"
)

// A response is the life of a job that counts in the mean response time.
type response struct {
	job            name
	submit, finish float64
}

func (h reader) Job(row *traces.Job, n name) {
	if row.ResponseTime == nil || row.Finish == nil || row.Warmup {
		return
	}
	for len(h.counted) <= int(n) {
		h.counted = append(h.counted, false)
	}
	h.responses, h.counted[n] = append(h.responses, response{n, row.Submit, *row.Finish}), true
}

func (h *history) counts(job string, guess name) bool {
	n := h.Names.Find(job, guess)
	return n >= 0 && int(n) < len(h.counted) && h.counted[n]
}

// splitResponses splits the mean response time of the jobs that count in both runs. What
// the run's other jobs change in its mean is [OtherJobs].
func (r *Run) splitResponses(other *history, decisions bool) (sums seconds, shared int) {
	w, own := r.waitingOf(r.history.attempts, decisions), r.history.responses
	sums = seconds{}
	var all, common float64
	for _, one := range own {
		if all += one.finish - one.submit; other.counts(w.text(one.job), one.job) {
			shared, common = shared+1, common+(one.finish-one.submit)
			w.splitJob(one, sums)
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
func (w *waiting) splitJob(r response, sums seconds) {
	j, now := w.job(r.job), r.finish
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
	if from, until := back(j.last.Finish); from < until {
		sums.add(cover(from, until, w.moving(j))...)
	}
	for a := j.last; a != nil; {
		spend(w.spentOn(a), a.Start)
		before, since := a.previous(), a.Ready
		if before != nil {
			since = before.Finish
		}
		from, until := back(since)
		w.addWaits(sums, a, from, until)
		if before == nil {
			if before = w.lastParent(a.task, a.Ready); before == nil && a.Ready == a.task.submit {
				spend(Arrivals, r.submit)
			}
		}
		a = before
	}
	spend(OtherWait, r.submit)
}

func (h *history) moving(j *job) (spans []Span) {
	for _, hop := range h.moves(func(key datumKey) int { return cmp.Compare(key.job, j.name) }) {
		spans = append(spans, Span{Transfers, hop.start, hop.finish})
	}
	return spans
}

func (h *history) spentOn(a *attempt) Cause {
	switch h.text(a.status) {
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
	for earlier := a.earlier; earlier != nil; earlier = earlier.earlier {
		if earlier.Finish <= a.Start {
			return earlier
		}
	}
	return nil
}

// lastParent returns the attempt whose end made a task ready, or nil.
func (h *history) lastParent(t *task, ready float64) *attempt {
	for _, n := range h.needs(t) {
		if p := n.parent.first(func(p *attempt) bool { return p.Finish == ready && h.text(p.status) == done }); p != nil {
			return p
		}
	}
	return nil
}
