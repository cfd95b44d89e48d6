package state

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A Queue is one broker's tasks and news. That of the run's own broker is the top one; others serve a site, or a
// reservation. A brokers.View is a Queue by another name.
type Queue struct {
	run   *Run
	hosts []int // rising: those to which its tasks are kept; nil for all

	// Since the broker's last turn. The top queue hears of all tasks that end.
	arrived, ended, interrupted []*Task
	hasNews                     bool

	unplaced, ready backlog

	locals []*Local           // to which its broker has delegated
	wakes  pq.Queue[struct{}] // that its broker has asked for, if that is a local one

	number       int32
	closed       bool // it takes no more tasks
	withholds    bool // its broker has withheld a host
	blind        bool // its broker is offered hosts that are too slow for a walltime
	arrivalsOnly bool // its broker does not want to hear of tasks that become ready or end
	reserved     bool // the engine decides for it
}

func (r *Run) newQueue(hosts []int) *Queue {
	q := &Queue{run: r, hosts: hosts, number: int32(len(r.queues))}
	r.queues = append(r.queues, q)
	return q
}

// Top returns the queue of the run's own broker.
func (r *Run) Top() *Queue { return r.queues[0] }

// Queue returns the queue that a decision names, or nil if there is none.
func (r *Run) Queue(number int) *Queue {
	if number < 0 || number >= len(r.queues) {
		return nil
	}
	return r.queues[number]
}

// Run returns the queue's run.
func (q *Queue) Run() *Run { return q.run }

// Hosts returns those to which the queue's tasks are kept, or nil for all.
func (q *Queue) Hosts() []int { return q.hosts }

// Arrived returns the tasks that have come since the last turn. The queue may owe some no more.
func (q *Queue) Arrived() []*Task { return q.arrived }

// Ended returns the tasks that have ended since the last turn.
func (q *Queue) Ended() []*Task { return q.ended }

// Interrupted returns the tasks that have lost their places since the last turn.
func (q *Queue) Interrupted() []*Task { return q.interrupted }

// Unplaced returns the tasks that the queue owes, in order of arrival, and some that it owes no more.
func (q *Queue) Unplaced() []Ref { return q.unplaced.tasks }

// Ready is Unplaced for those that are ready, in the order they became so.
func (q *Queue) Ready() []Ref { return q.ready.tasks }

// Closed reports whether the queue takes no more tasks.
func (q *Queue) Closed() bool { return q.closed }

// Blind reports whether its broker is offered hosts that are too slow for a walltime.
func (q *Queue) Blind() bool { return q.blind }

// HeedsAll reports whether its broker wants to hear of tasks that become ready or end.
func (q *Queue) HeedsAll() bool { return !q.arrivalsOnly }

// Owes reports whether the task waits for this queue's broker.
func (q *Queue) Owes(t *Task) bool { return t.NeedsPlace() && t.queue == q.number }

// OwesRef is Owes for a task that may be gone.
func (q *Queue) OwesRef(ref Ref) bool {
	return ref.task.generation == ref.generation && q.Owes(ref.task)
}

func (q *Queue) has(host int) bool {
	_, found := slices.BinarySearch(q.hosts, host)
	return found || q.hosts == nil
}

// give lists a task that needs a place in a queue, as one that has just arrived. If it
// has been there before, the queue must have been swept since.
func (r *Run) give(t *Task, q *Queue) {
	if t.queue != q.number {
		t.queue = q.number
		r.confine(t, q)
	}
	q.arrived, q.hasNews = append(q.arrived, t), true
	q.unplaced.add(t)
	if t.state == entities.Ready {
		q.ready.add(t)
	}
}

// withdraw notes that a task is about to be placed, to end or to leave its queue.
func (r *Run) withdraw(t *Task) {
	if t.NeedsPlace() {
		q := r.queues[t.queue]
		q.unplaced.skipped++
		if t.state == entities.Ready {
			q.ready.skipped++
		}
	}
}

// sweep drops from all lists the tasks that no longer belong there, so that they can be given anew.
func (r *Run) sweep() {
	for _, q := range r.queues {
		q.unplaced.sweep(q)
		q.ready.sweep(q)
		q.arrived = slices.DeleteFunc(q.arrived, func(t *Task) bool { return !q.Owes(t) })
	}
}

func (q *Queue) endTurn() {
	q.arrived, q.ended, q.interrupted, q.hasNews = q.arrived[:0], q.ended[:0], q.interrupted[:0], false
	q.unplaced.tidy(q)
	q.ready.tidy(q)
}

// A backlog lists tasks that need a place, in the order they were added. Tasks that no longer do
// are dropped between turns, so a broker can place tasks as it ranges over them.
type backlog struct {
	tasks   []Ref
	skipped int // no fewer than the tasks that need no place
}

func (l *backlog) add(t *Task) { l.tasks = pool.Append(l.tasks, t.Ref()) }

func (l *backlog) sweep(q *Queue) {
	if l.skipped > 0 {
		l.tasks, l.skipped = slices.DeleteFunc(l.tasks, func(t Ref) bool { return !q.OwesRef(t) }), 0
	}
}

// tidy takes amortised constant time for each task that has left.
func (l *backlog) tidy(q *Queue) {
	if l.skipped > len(l.tasks)/2 {
		l.sweep(q)
	}
	for l.skipped > 0 && len(l.tasks) > 0 && !q.OwesRef(l.tasks[0]) {
		l.tasks, l.skipped = l.tasks[1:], l.skipped-1
	}
}
