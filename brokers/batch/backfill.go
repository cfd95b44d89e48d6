package batch

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/units"
)

// backfill starts, in order, the jobs that fit and that the rule lets pass the head, which may be nil. Room only
// shrinks as it does, so a job that does not fit rules out those of its line that are no smaller.
func (q *queue) backfill(head *job) {
	q.vacant.survey(&q.cluster)
	q.open = q.open[:0]
	for i := 0; i < len(q.lines) && q.vacant.mostCores > 0; i++ {
		if l := q.lines[i]; q.vacant.mayHold(l.shape) {
			l.next, l.beyond, q.open = l.first, never, append(q.open, l)
		}
	}
	// Until some line has a hope, there is no need to work out the reservation.
	for len(q.open) > 0 && !q.hopeful(q.amongVacant, q.open[len(q.open)-1]) {
		q.open = q.open[:len(q.open)-1]
	}
	reserved := never
	if len(q.open) > 0 && q.rule == harmlessPass {
		found := q.find(head, never)
		reserved = found.start
		head.book(found)
		defer head.unbook()
	}
	if len(q.open) > 0 && q.view.Noting() {
		q.reason = passingNote(head, reserved)
	}
	if q.passesByScore() { // a search is dear, so ask first
		q.open = slices.DeleteFunc(q.open, func(l *line) bool { return !q.hopeful(q.amongVacant, l) })
		for _, l := range q.open {
			l.next = q.lowestIn(l, never, scored{}).job
		}
	}
	endBefore := never
	if q.rule == earlyPass {
		endBefore = q.shadow
	}
	for q.heapify(); len(q.open) > 0; {
		next := q.open[0].next
		started := next != head && q.tryToStart(q.amongVacant, next, endBefore)
		q.advance(q.amongVacant, started)
		if started {
			q.vacant.survey(&q.cluster)
			q.open = slices.DeleteFunc(q.open, func(l *line) bool { return !q.vacant.mayHold(l.shape) })
			q.heapify()
		}
	}
	q.reason = ""
	q.restore()
}

// passingNote is the note on a job that starts before the head, which may be nil.
func passingNote(head *job, reserved float64) string {
	switch {
	case head == nil:
		return ""
	case reserved == never:
		return "passes " + head.task.Name() + ", which must wait"
	}
	return fmt.Sprintf("backfilled: it does not delay %s, which is reserved for %v", head.task.Name(), units.Seconds(reserved))
}

// advance moves on from the first job of the open lines, which has been tried on some pools.
func (q *queue) advance(among scope, started bool) {
	l := q.open[0]
	switch {
	case started:
	case !q.hopeful(among, l):
		l.beyond = -1
	case !l.irregular:
		l.beyond = l.next.size
	}
	if q.passesByScore() {
		if !started && l.next.under(l.beyond) { // it would be found again
			q.remove(l.next)
			q.passed = append(q.passed, l.next)
		}
		l.next = q.lowestIn(l, l.beyond, scored{}).job
	} else {
		l.next = firstAfter(l.root, l.next, l.beyond)
	}
	if l.next == nil {
		last := len(q.open) - 1
		q.open[0], q.open = q.open[last], q.open[:last]
	}
	q.sink(0)
}

// restore ends a pass.
func (q *queue) restore() {
	for _, j := range q.passed {
		q.add(j)
	}
	q.passed = q.passed[:0]
}

// hopeful reports whether some job of a line may fit now on some pools.
func (q *queue) hopeful(among scope, l *line) bool {
	return l.irregular || q.findAmong(among(l.root.link.smallest), l.root.link.smallest, q.now).start < never
}

func (q *queue) heapify() {
	for at := len(q.open)/2 - 1; at >= 0; at-- {
		q.sink(at)
	}
}

func (q *queue) sink(at int) {
	for child := 2*at + 1; child < len(q.open); at, child = child, 2*child+1 {
		if child+1 < len(q.open) && q.precedes(q.open[child+1].next, q.open[child].next) {
			child++
		}
		if !q.precedes(q.open[child].next, q.open[at].next) {
			return
		}
		q.open[at], q.open[child] = q.open[child], q.open[at]
	}
}
