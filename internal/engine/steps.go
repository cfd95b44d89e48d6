package engine

import "slices"

// A step is a run, a move or a barrier. It begins when nothing blocks it any
// more, and when it ends it unblocks the steps that wait for it.
type step struct {
	action   interface{ begin() } // nil for a barrier
	waiters  waiters
	blockers int32
	ended    bool

	running, killed, cancelled bool // of a run; here they take no room
}

// waiters are steps in the order they came, as a ring of which this holds the last.
type waiters struct{ last *waiter }

type waiter struct {
	step *step
	next *waiter
}

// anyLeft reports whether any has not ended.
func (l waiters) anyLeft() bool {
	for w := l.last; w != nil; {
		if w = w.next; !w.step.ended {
			return true
		} else if w == l.last {
			break
		}
	}
	return false
}

// steps begins steps from a queue, not from inside whatever unblocked them: a
// chain of any length needs no stack, and each step sees a finished change.
type steps struct {
	unblocked []*step
	open      int
	spare     *waiter // linked by next

	listed bool    // steps may have to be found again, to be ended early
	all    []*step // if so: in the order they were made; some have ended
}

// add registers a step, blocked once so that its maker can finish it first.
func (q *steps) add(s *step) {
	s.blockers++
	if q.open++; q.listed {
		if len(q.all) > 2*q.open {
			q.unended()
		}
		q.all = append(q.all, s)
	}
}

// wait makes s wait for another step, which may be nil or over.
func (q *steps) wait(s, other *step) {
	if other != nil && !other.ended {
		q.join(s, &other.waiters)
	}
}

// join blocks a step until the list is released.
func (q *steps) join(s *step, list *waiters) {
	if q.spare == nil {
		fresh := make([]waiter, min(16+q.open, 256))
		for i := range fresh {
			fresh[i].next, q.spare = q.spare, &fresh[i]
		}
	}
	w := q.spare
	q.spare, w.step, w.next = w.next, s, w
	if list.last != nil {
		w.next, list.last.next = list.last.next, w
	}
	list.last = w
	s.blockers++
}

func (q *steps) release(list *waiters) {
	if list.last == nil {
		return
	}
	first := list.last.next
	for w := first; w.step != nil; w = w.next {
		q.unblock(w.step)
		w.step = nil
	}
	list.last.next, q.spare, list.last = q.spare, first, nil
}

// unended returns the steps that have not ended, in the order they were made.
func (q *steps) unended() []*step {
	q.all = slices.DeleteFunc(q.all, func(s *step) bool { return s.ended })
	return q.all
}

func (q *steps) unblock(s *step) {
	if s.blockers--; s.blockers == 0 {
		q.unblocked = append(q.unblocked, s)
	}
}

func (q *steps) end(s *step) {
	s.ended = true
	q.open--
	q.release(&s.waiters)
}

// advance begins every unblocked step. The run calls it after each event.
func (q *steps) advance() {
	for i := 0; i < len(q.unblocked); i++ {
		s := q.unblocked[i]
		switch q.unblocked[i] = nil; {
		case s.ended: // early, by an eviction
		case s.action != nil:
			s.action.begin()
		default:
			q.end(s)
		}
	}
	q.unblocked = q.unblocked[:0]
}
