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

	// Since the broker's last turn. A queue also hears of the tasks that end in those below it, and the top one of all.
	arrived, readied   []Entry
	ended, interrupted []*Task
	hasNews            bool

	unplaced, ready backlog
	plans           followed
	note            *pendingNote // or nil

	above  *Queue             // whose broker has delegated to this one; nil for the top queue, and that of a reservation
	locals []*Local           // to which its broker has delegated
	wakes  pq.Queue[struct{}] // that its broker has asked for, if that is a local one

	number       int32
	closed       bool // it takes no more tasks
	withholds    bool // its broker has withheld a host
	blind        bool // its broker is offered hosts that are too slow for a walltime
	arrivalsOnly bool // its broker does not want to hear of tasks that become ready or end
	reserved     bool // the engine decides for it
	dormant      bool // it is a reservation's, and nothing has happened to it since the last turn
}

func (r *Run) newQueue(hosts []int) *Queue {
	q := &Queue{run: r, hosts: hosts, number: int32(len(r.queues))}
	r.queues, r.active = append(r.queues, q), append(r.active, q)
	return q
}

// stir is for a queue whose lists are about to change. A turn spends no time on the others, of which there may be thousands.
func (q *Queue) stir() {
	if q.dormant {
		q.dormant, q.run.active = false, append(q.run.active, q)
	}
}

// endLowerTurns ends the turn of all active queues but the top one.
func (r *Run) endLowerTurns() {
	active := r.active[:1]
	for _, q := range r.active[1:] {
		q.endTurn()
		if q.dormant = q.reserved; !q.dormant {
			active = append(active, q)
		}
	}
	r.active = active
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
func (q *Queue) Arrived() []Entry { return q.arrived }

// BecameReady returns the end of Ready that is new since the last turn, unless the broker heeds only arrivals.
func (q *Queue) BecameReady() []Entry { return q.readied }

func (q *Queue) noteReady(t *Task) {
	if q.HeedsAll() {
		q.readied = append(q.readied, t.entry())
	}
}

// Ended returns the tasks that have ended since the last turn.
func (q *Queue) Ended() []*Task { return q.ended }

// Interrupted returns the tasks that have lost their places since the last turn.
func (q *Queue) Interrupted() []*Task { return q.interrupted }

// Unplaced returns the tasks that the queue owes, in order of arrival, and some that it owes no more.
func (q *Queue) Unplaced() []Entry { return q.unplaced.tasks }

// Ready is [Queue.Unplaced] for the ready tasks, in the order in which they became ready.
func (q *Queue) Ready() []Entry { return q.ready.tasks }

// Closed reports whether the queue takes no more tasks.
func (q *Queue) Closed() bool { return q.closed }

// Blind reports whether its broker is offered hosts that are too slow for a walltime.
func (q *Queue) Blind() bool { return q.blind }

// HeedsAll reports whether its broker wants to hear of tasks that become ready or end.
func (q *Queue) HeedsAll() bool { return !q.arrivalsOnly }

// Owes reports whether the task waits for this queue's broker.
func (q *Queue) Owes(t *Task) bool { return t.NeedsPlace() && t.queue == q.number }

// HasPlaced reports whether the queue's broker has given the task a place, and could take that back.
func (q *Queue) HasPlaced(t *Task) bool { return t.placed && !t.declined && t.queue == q.number }

// An Entry is a task in one of a queue's lists. It is stale once the task has a place, is gone, or has arrived anew.
type Entry struct {
	task                *Task
	generation, listing uint32
}

func (t *Task) entry() Entry { return Entry{t, t.generation, t.listing} }

// Owed returns the task, or nil if the entry is stale.
func (e Entry) Owed() *Task {
	if t := e.task; t.generation == e.generation && t.listing == e.listing && t.NeedsPlace() {
		return t
	}
	return nil
}

func (q *Queue) has(host int) bool {
	_, found := slices.BinarySearch(q.hosts, host)
	return found || q.hosts == nil
}

// give lists a task that needs a place in a queue, as one that has just arrived.
func (r *Run) give(t *Task, q *Queue) {
	r.list(t, q)
	q.arrived, q.hasNews = append(q.arrived, t.entry()), true
}

// list is give without the news.
func (r *Run) list(t *Task, q *Queue) {
	if t.queue != q.number {
		t.queue = q.number
		r.confine(t, q)
	}
	t.listing++
	q.stir()
	q.unplaced.add(t)
	if t.state == entities.Ready {
		q.ready.add(t)
		q.noteReady(t)
	}
}

func (t *Task) noteInterrupted() {
	q := t.Queue()
	if !t.interrupted {
		q.stir()
		t.interrupted, q.interrupted, q.hasNews = true, append(q.interrupted, t), true
	}
}

// withdraw notes that a task is about to be placed, to end or to leave its queue.
func (r *Run) withdraw(t *Task) {
	if t.NeedsPlace() {
		q := r.queues[t.queue]
		q.stir()
		q.unplaced.skipped++
		if t.state == entities.Ready {
			q.ready.skipped++
		}
	}
}

func (q *Queue) endTurn() {
	for _, t := range q.interrupted {
		t.interrupted = false
	}
	q.arrived, q.ended, q.interrupted, q.hasNews = q.arrived[:0], q.ended[:0], q.interrupted[:0], false
	q.readied = q.readied[:0]
	q.unplaced.tidy()
	q.ready.tidy()
}

// A backlog lists tasks that need a place, in the order they were added. Tasks that no longer do
// are dropped between turns, so a broker can place tasks as it ranges over them.
type backlog struct {
	tasks   []Entry
	skipped int // no fewer than the tasks that need no place
}

func (l *backlog) add(t *Task) { l.tasks = pool.Append(l.tasks, t.entry()) }

func (l *backlog) sweep() {
	if l.skipped > 0 {
		l.tasks, l.skipped = slices.DeleteFunc(l.tasks, func(e Entry) bool { return e.Owed() == nil }), 0
	}
}

// tidy takes amortised constant time for each task that has left.
func (l *backlog) tidy() {
	if l.skipped > len(l.tasks)/2 {
		l.sweep()
	}
	for l.skipped > 0 && len(l.tasks) > 0 && l.tasks[0].Owed() == nil {
		l.tasks, l.skipped = l.tasks[1:], l.skipped-1
	}
}
