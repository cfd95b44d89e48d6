package batch

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A queue starts jobs in order while they fit, and then treats the rest by its rule. It keeps
// them in lines, so that a turn costs O(log n) for each kind of job that it tries.
type queue struct {
	cluster
	rule   rule
	rank   func(estimate float64) float64 // or nil, if all rank alike
	shares *accounts                      // or nil

	lines  []*line // those that are not empty
	byKey  map[lineKey]*line
	first  *job      // of all, if that is known
	open   []*line   // while backfilling: a heap, by their next jobs
	vacant vacancies // while backfilling
	parked []*job    // they need hosts that are down
}

// A rule says which jobs may pass the first, if that must wait.
type rule int8

const (
	nonePass rule = iota
	allPass
	harmlessPass // those that do not delay it
)

// Decide implements [brokers.Broker].
func (q *queue) Decide(view *brokers.View) error {
	q.update(view)
	for _, j := range q.left {
		j.user.change(q.now, -j.cores)
	}
	for _, j := range q.dropped {
		if j.link.line != nil {
			q.remove(j)
		}
	}
	if len(q.dropped) > 0 {
		q.parked = slices.DeleteFunc(q.parked, func(j *job) bool { return j.stage == gone })
	}
	if len(q.ready)+len(q.lines)+len(q.parked) == 0 {
		return nil
	}
	if q.inspect(); q.toggled {
		for _, j := range q.parked {
			q.add(j)
		}
		q.parked = nil
	}
	for _, j := range q.ready {
		if estimate := q.admit(j); q.rank != nil {
			j.rank = q.rank(estimate)
		}
		j.user = q.shares.of(j.task.User())
		q.add(j)
	}
	if head := q.startInOrder(); head != nil && q.rule != nonePass {
		q.backfill(head)
	}
	q.wake(q.nextLook)
	return nil
}

func (q *queue) add(j *job) {
	key := lineKey{j.kind, j.user}
	l := q.byKey[key]
	if l == nil {
		if l = (&line{lineKey: key}); q.byKey == nil {
			q.byKey = map[lineKey]*line{}
		}
		q.byKey[key], q.lines = l, append(q.lines, l)
	}
	if l.add(j); q.first != nil && q.precedes(j, q.first) {
		q.first = j
	}
}

func (q *queue) remove(j *job) {
	if q.first == j {
		q.first = nil
	}
	l := j.link.line
	if l.remove(j); l.root == nil {
		delete(q.byKey, l.lineKey)
		q.lines = slices.DeleteFunc(q.lines, func(other *line) bool { return other == l })
	}
}

func (q *queue) precedes(a, b *job) bool {
	if a.user != b.user {
		if first, second := a.user.at(q.now), b.user.at(q.now); first != second {
			return first < second
		}
	}
	return inOrder(a, b) < 0
}

// head looks at the lines only when the first job has left, or when shares may have changed the order.
func (q *queue) head() *job {
	if q.first != nil && q.shares == nil {
		return q.first
	}
	q.first = nil
	for _, l := range q.lines {
		if q.first == nil || q.precedes(l.first, q.first) {
			q.first = l.first
		}
	}
	return q.first
}

// startInOrder returns the first job that must wait, or nil.
func (q *queue) startInOrder() *job {
	for head := q.head(); head != nil; head = q.head() {
		switch {
		case q.tryToStart(q.sites, head):
		case q.down > 0 && q.find(head, never).start == never:
			q.remove(head)
			q.parked = append(q.parked, head)
		default:
			return head
		}
	}
	return nil
}

func (q *queue) tryToStart(sites [][]*pool, j *job) bool {
	found := q.findAmong(sites, j, q.now)
	if found.start == never {
		return false
	}
	q.remove(j)
	j.book(found)
	j.user.change(q.now, +j.cores)
	q.start(j)
	return true
}
