package batch

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A queue starts jobs in order while they fit, and then treats the rest by its rule. It keeps
// them in lines, so that a turn costs O(log n) for each kind of job that it tries.
type queue struct {
	cluster
	rule       rule
	holds      bool               // the first job stays so until it starts
	rank       func(*job) float64 // or nil, if all rank alike
	score      *score             // or nil; with one, ranks are its keys, and lines are in the order of arrival
	newAccount func() account     // or nil

	leads     func(j *job, found booking) []*node // or nil: those that a job prefers to what has been found for it, the best first
	onStarted func(*job)                          // or nil

	accounts map[string]account // by user
	lines    []*line            // those that are not empty
	byKey    map[lineKey]*line
	first    *job   // of all, if that is known
	parked   []*job // they need hosts that are down

	listed *jobList // or nil; it lists the jobs that are in lines

	waiter *job    // the head that last had to wait
	shadow float64 // under earlyPass: when that was then expected to start

	reason string // the note on the jobs that start now, or empty

	// While backfilling.
	open   []*line // a heap, by their next jobs
	passed []*job  // they have been tried, and are out of their lines
	vacant vacancies
}

// A rule says which jobs may pass the first, if that must wait.
type rule int8

const (
	nonePass rule = iota
	allPass
	harmlessPass // those that do not delay it
	earlyPass    // in the order of arrival, those that end before its shadow
)

// An account is what one user has had. The jobs of the user who has had least go first.
type account interface {
	at(now float64) float64
	// change notes that a job runs from now on, or with the sign -1 no longer.
	change(now float64, j *job, sign int)
}

// Decide implements [brokers.Broker].
func (q *queue) Decide(view *brokers.View) error {
	if !q.begin(view) {
		return nil
	}
	q.reason = "first in the queue"
	if head := q.startInOrder(); head != nil && q.rule != nonePass {
		q.backfill(head)
	}
	q.reason = ""
	q.wake(q.nextLook)
	return nil
}

// begin brings the queue up to date, and reports whether it has any job.
func (q *queue) begin(view *brokers.View) bool {
	q.catchUp(view)
	if len(q.ready)+len(q.lines)+len(q.parked) == 0 {
		return false
	}
	q.inspect()
	if q.toggled {
		for _, j := range q.parked {
			q.add(j)
		}
		q.parked = nil
	}
	for _, j := range q.ready {
		j.estimate = q.admit(j)
		q.enqueue(j)
	}
	return true
}

// catchUp begins a turn, and forgets the jobs that have left.
func (q *queue) catchUp(view *brokers.View) {
	q.update(view)
	for _, j := range q.left {
		if j.user != nil {
			j.user.change(q.now, j, -1)
		}
	}
	for _, j := range q.dropped {
		if j.link.line != nil {
			q.remove(j)
		}
	}
	if len(q.dropped) > 0 {
		q.parked = slices.DeleteFunc(q.parked, func(j *job) bool { return j.stage == gone })
	}
}

// enqueue gives a job that has been admitted its place.
func (q *queue) enqueue(j *job) {
	if q.score != nil {
		j.key = q.rank(j)
	} else if q.rank != nil {
		j.rank = q.rank(j)
	}
	if q.newAccount != nil {
		j.user = q.accountOf(j.task.User())
	}
	q.add(j)
}

func (q *queue) accountOf(user string) account {
	if q.accounts == nil {
		q.accounts = map[string]account{}
	}
	if q.accounts[user] == nil {
		q.accounts[user] = q.newAccount()
	}
	return q.accounts[user]
}

func (q *queue) add(j *job) {
	key := lineKey{j.kind, j.user}
	l := q.byKey[key]
	if l == nil {
		l = (&line{lineKey: key})
		if q.byKey == nil {
			q.byKey = map[lineKey]*line{}
		}
		q.byKey[key], q.lines = l, append(q.lines, l)
	}
	l.add(j)
	if q.first != nil && q.precedes(j, q.first) {
		q.first = j
	}
	if q.listed != nil {
		q.listed.add(j)
	}
}

func (q *queue) remove(j *job) {
	if q.first == j {
		q.first = nil
	}
	if q.listed != nil {
		q.listed.remove(j)
	}
	l := j.link.line
	l.remove(j)
	if l.root == nil {
		delete(q.byKey, l.lineKey)
		q.lines = slices.DeleteFunc(q.lines, func(other *line) bool { return other == l })
	}
}

func (q *queue) precedes(a, b *job) bool {
	var first, second float64
	if a.user != b.user {
		first, second = a.user.at(q.now), b.user.at(q.now)
	} else if q.passesByScore() {
		first, second = q.scoreOf(a), q.scoreOf(b)
	}
	return first < second || first == second && inOrder(a, b) < 0
}

// head looks at the lines only when the first job has left, or when accounts or scores may have changed the order.
func (q *queue) head() *job {
	switch {
	case q.holds && q.waiter != nil && q.waiter.link.line != nil:
		return q.waiter
	case q.score != nil:
		return q.lowest()
	case q.first != nil && q.newAccount == nil:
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
		if !q.serve(head) {
			return head
		}
	}
	return nil
}

// serve starts the job that is first, or parks it. It reports false if the job must wait.
func (q *queue) serve(head *job) bool {
	switch {
	case q.tryToStart(q.anywhere, head, never):
	case q.down > 0 && !q.canEverStart(head):
		q.remove(head)
		q.parked = append(q.parked, head)
	default:
		if q.rule == earlyPass && head != q.waiter {
			q.shadow = q.find(head, never).start
		}
		q.waiter = head
		return false
	}
	q.waiter = nil
	return true
}

// tryToStart starts a job of the queue if it fits on some pools, and is expected to end before a time.
func (q *queue) tryToStart(among scope, j *job, endBefore float64) bool {
	sites := among(j)
	found := q.findAmong(sites, j, q.now)
	if found.start == never || found.end >= endBefore && endBefore < never {
		return false
	}
	q.remove(j)
	if q.reason != "" {
		q.view.Note(q.reason)
	}
	var leads []*node
	if q.leads != nil {
		leads = q.leads(j, found)
	}
	if !slices.ContainsFunc(leads, func(n *node) bool { return q.startOn(j, n) }) {
		if len(leads) > 0 { // their searches have overwritten it
			found = q.findAmong(sites, j, q.now)
		}
		j.book(found)
		q.start(j)
	}
	if j.user != nil {
		j.user.change(q.now, j, +1)
	}
	if q.onStarted != nil {
		q.onStarted(j)
	}
	return true
}
