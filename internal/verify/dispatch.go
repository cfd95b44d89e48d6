package verify

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A turn is the time within which the dispatcher must have served an attempt.
type turn struct {
	at       *attempt
	from, by float64
	left     float64 // of the dispatcher's interval
}

// checkDispatch checks that each attempt has waited for its launch, and that one dispatcher can have served them all.
// The rows do not say when a task was placed, so a longer wait is no fault.
func (a *audit) checkDispatch() {
	d := a.setup.Dispatch
	if d == (entities.Dispatch{}) {
		return
	}
	var turns []*turn
	for _, at := range a.attempts {
		from := max(at.task.ready, at.task.job.submit+d.Startup)
		if at.index > 0 && !a.mayBeCopy(at) {
			from = max(from, at.task.attempts[at.index-1].finish)
		}
		if exceeds(from+d.Lag(), at.start, clockSlack(at.start, 2)) {
			a.report(Dispatch, "%v starts at %v, but can be dispatched only from %v, which takes %v s", at, at.start, from, d.Lag())
		} else if d.Interval > 0 {
			turns = append(turns, &turn{at, from, at.start - d.Delay, d.Interval})
		}
	}
	if late := firstLate(turns); late != nil {
		a.report(Dispatch, "%v starts at %v, but at %v s each the dispatcher cannot have served it and the others in time", late.at, late.at.start, d.Interval)
	}
}

// firstLate serves turns by earliest deadline, with interruptions, and returns one that is late. If one is, no order serves them all.
func firstLate(turns []*turn) *turn {
	slices.SortStableFunc(turns, func(x, y *turn) int { return cmp.Compare(x.from, y.from) })
	var waiting pq.Queue[*turn]
	now, next := 0.0, 0
	for next < len(turns) || waiting.Len() > 0 {
		if waiting.Len() == 0 {
			now = max(now, turns[next].from)
		}
		for ; next < len(turns) && turns[next].from <= now; next++ {
			waiting.Push(pq.Item[*turn]{Key: turns[next].by, Tie: next, Value: turns[next]})
		}
		t := waiting.First().Value
		if next < len(turns) && turns[next].from < now+t.left {
			now, t.left = turns[next].from, t.left-(turns[next].from-now)
			continue
		}
		waiting.Pop()
		now += t.left
		if exceeds(now, t.by, clockSlack(t.at.start, 2*next)) {
			return t
		}
	}
	return nil
}
