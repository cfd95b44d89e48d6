package board

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/pq"
)

// A Desk is one broker's tasks and news. That of the run's own broker is the first;
// others serve a site, or a reservation.
type Desk struct {
	Hosts []int // rising: those to which its tasks are kept; nil for all

	// Since the broker's last turn. The first desk hears of all tasks that end.
	Arrived, Ended, Interrupted []*Task
	Stirred                     bool // there is any news

	// Tasks without a place, and those of them that are ready.
	Unplaced, Ready Backlog

	Locals []*Local           // to which its broker has delegated
	Wakes  pq.Queue[struct{}] // that its broker has asked for, if that is a local one

	Closed    bool // it takes no more tasks
	Withholds bool // its broker has withheld a host
	Blind     bool // its broker is offered hosts that are too slow for a walltime
	number    int32
}

// NewDesk adds a desk for some hosts.
func (b *Board) NewDesk(hosts []int) *Desk {
	d := &Desk{Hosts: hosts, number: int32(len(b.Desks))}
	b.Desks = append(b.Desks, d)
	return d
}

// Top returns the desk of the run's own broker.
func (b *Board) Top() *Desk { return b.Desks[0] }

// DeskOf returns the desk that has a task.
func (b *Board) DeskOf(t *Task) *Desk { return b.Desks[t.desk] }

// Owes reports whether the task waits for this desk's broker.
func (d *Desk) Owes(t *Task) bool { return t.NeedsPlace() && t.desk == d.number }

func (d *Desk) has(host int) bool {
	_, found := slices.BinarySearch(d.Hosts, host)
	return found || d.Hosts == nil
}

// Expect makes room in the lists for tasks that are about to arrive.
func (b *Board) Expect(tasks int) {
	if top := b.Top(); tasks > 1 {
		top.Arrived, b.Decisions.Assigned = slices.Grow(top.Arrived, tasks), slices.Grow(b.Decisions.Assigned, tasks)
		top.Unplaced.Tasks, top.Ready.Tasks = slices.Grow(top.Unplaced.Tasks, tasks), slices.Grow(top.Ready.Tasks, tasks)
	}
}

// Give lists a task that needs a place at a desk, as one that has just arrived. If it
// has been there before, the desk must have been swept since.
func (b *Board) Give(t *Task, d *Desk) {
	if t.desk != d.number {
		t.desk = d.number
		b.confine(t, d)
	}
	d.Arrived, d.Stirred = append(d.Arrived, t), true
	if d.Unplaced.add(t); t.State == entities.Ready {
		d.Ready.add(t)
	}
}

// BecomeReady notes that a task waits no longer for a parent or its submit time.
func (b *Board) BecomeReady(t *Task) {
	if t.State, t.ReadyAt = entities.Ready, b.Now; t.NeedsPlace() {
		d := b.DeskOf(t)
		d.Ready.add(t)
		d.Stirred = true
	}
}

// End notes that a task has reached its last state.
func (b *Board) End(t *Task, state entities.State) {
	b.Withdraw(t)
	t.State, t.Finish = state, b.Now
	if b.Unheeded {
		return
	}
	d := b.DeskOf(t)
	if d.Ended, d.Stirred = append(d.Ended, t), true; t.desk != 0 {
		b.Top().Ended = append(b.Top().Ended, t)
	}
}

// Withdraw notes that a task is about to be placed, to end or to leave its desk.
func (b *Board) Withdraw(t *Task) {
	if t.NeedsPlace() {
		d := b.DeskOf(t)
		if d.Unplaced.skipped++; t.State == entities.Ready {
			d.Ready.skipped++
		}
	}
}

// Sweep drops from all lists the tasks that no longer belong there, so that they can
// be given anew.
func (b *Board) Sweep() {
	for _, d := range b.Desks {
		d.Unplaced.sweep(d)
		d.Ready.sweep(d)
		d.Arrived = slices.DeleteFunc(d.Arrived, func(t *Task) bool { return !d.Owes(t) })
	}
}

func (d *Desk) endTurn() {
	d.Arrived, d.Ended, d.Interrupted, d.Stirred = emptied(d.Arrived), emptied(d.Ended), emptied(d.Interrupted), false
	d.Unplaced.tidy(d)
	d.Ready.tidy(d)
}

// A Backlog lists tasks that need a place, in the order they were added. Tasks
// that no longer do are dropped between turns, so a broker can place tasks as it
// ranges over them.
type Backlog struct {
	Tasks   []*Task
	skipped int // no fewer than the Tasks that need no place
}

func (l *Backlog) add(t *Task) { l.Tasks = append(l.Tasks, t) }

func (l *Backlog) sweep(d *Desk) {
	if l.skipped > 0 {
		l.Tasks, l.skipped = slices.DeleteFunc(l.Tasks, func(t *Task) bool { return !d.Owes(t) }), 0
	}
}

// tidy takes amortised constant time for each task that has left.
func (l *Backlog) tidy(d *Desk) {
	if l.skipped > len(l.Tasks)/2 {
		l.sweep(d)
	}
	for l.skipped > 0 && len(l.Tasks) > 0 && !d.Owes(l.Tasks[0]) {
		l.Tasks[0], l.Tasks, l.skipped = nil, l.Tasks[1:], l.skipped-1
	}
}
