package refine

import (
	"cmp"
	"math"
	"slices"
)

// A timer works out when the runs of a list start and finish, as
// [brokers.Problem.Sequence] does for narrow tasks without reservations. (It lets two
// readers on different cores of a host take a datum from different copies, which a plan
// cannot. So the list that wins is timed again as a plan.) It times only what a step
// has changed, and allocates nothing; BenchmarkTiming shows what that saves.
type timer struct {
	tables
	latest  []int32 // by task: the position of its last run so far
	earlier []int32 // by position: that of the same task's run before
	onCore  []int32 // by core: the position of its last run so far
	sources []int32 // if not nil: filled with the runs that some run reads from

	traffic *traffic // if not nil, moves book their links
}

// time updates the runs from a position on, given that those before it are timed.
// It returns when all have ended and their files are home, or +Inf if a run lacks a parent or
// that is after the limit.
func (t *timer) time(l list, from int, limit float64) (end float64) {
	if t.traffic != nil {
		return t.timeWithTraffic(l, limit)
	}
	t.earlier, t.onCore = slices.Grow(t.earlier[:0], len(l))[:len(l)], slices.Grow(t.onCore[:0], len(t.cores))[:len(t.cores)]
	latest, earlier, onCore := t.latest, t.earlier, t.onCore
	for i := range l {
		latest[l[i].task], onCore[l[i].core] = none, none
	}
	for i := range l {
		r := &l[i]
		if i >= from {
			length, start := t.timeAndRelease(r)
			if r.state != none {
				length = t.timeIn(r)
			}
			cause := onCore[r.core]
			if cause == none {
				start = max(start, t.free[r.core])
			} else if start < l[cause].finish {
				start = l[cause].finish
			}
			inputs := t.inputs[r.task]
			for k := range inputs {
				in, arrival, source := &inputs[k], math.Inf(1), int32(none)
				for j := latest[in.Parent]; j != none; j = earlier[j] {
					at := l[j].finish
					if in.times != nil {
						at += in.times[int(r.host)*t.hosts+int(l[j].host)]
					} else {
						at += t.edgeTime(in, &l[j], r.host)
					}
					if at < arrival {
						arrival, source = at, j
					}
				}
				if arrival > start {
					start, cause = arrival, source
				}
				if t.sources != nil {
					t.sources = append(t.sources, source)
				}
			}
			r.start, r.finish, r.cause = start, start+length, cause
			if !(r.finish < limit) {
				return math.Inf(1)
			}
		}
		earlier[i], latest[r.task], onCore[r.core] = latest[r.task], int32(i), int32(i)
		if r.finish > end {
			end = r.finish
		}
	}
	for i := 0; t.stagesOut && i < len(l); i++ {
		if end = max(end, t.delivered(&l[i])); !(end < limit) {
			return math.Inf(1)
		}
	}
	return end
}

// tidy drops the copies that nothing reads, and sorts a timed list by start, so that
// neighbours in it are neighbours in time. No run ends later for that.
func (t *timer) tidy(l list) list {
	if t.traffic != nil {
		return t.dropIdleCopies(l)
	}
	t.sources = make([]int32, 0, 4*len(l))
	t.time(l, 0, math.Inf(1))
	needed, kept := make([]bool, len(l)), len(l)
	for i := len(l) - 1; i >= 0; i-- {
		task, first := l[i].task, len(t.sources)-len(t.inputs[l[i].task])
		if needed[i] || len(t.Children(int(task))) == 0 {
			for _, source := range t.sources[first:] {
				needed[source] = true
			}
			kept--
			l[kept] = l[i]
		}
		t.sources = t.sources[:first]
	}
	t.sources, l = nil, append(l[:0], l[kept:]...)
	slices.SortStableFunc(l, func(a, b run) int { return cmp.Compare(a.start, b.start) })
	return l
}
