package state

import (
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pool"
)

// A TaskWriter records what becomes of tasks, and takes a turn's decisions away.
type TaskWriter struct{ run *Run }

// Admit takes in a job, and resolves the names in its terms.
func (w TaskWriter) Admit(spec entities.Job) (*Job, error) {
	j := w.run.jobs.take(w.run, spec)
	for i := range j.tasks {
		if err := w.run.resolve(&j.tasks[i]); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// Expect makes room in the lists for tasks that are about to arrive.
func (w TaskWriter) Expect(tasks int) {
	if top, effects := w.run.Top(), &w.run.effects; tasks > 1 {
		top.arrived, effects.Assigned = slices.Grow(top.arrived, tasks), slices.Grow(effects.Assigned, tasks)
		top.unplaced.tasks, top.ready.tasks = slices.Grow(top.unplaced.tasks, tasks), slices.Grow(top.ready.tasks, tasks)
	}
}

// Give has a task that needs a place arrive at a queue. If it has been there before, Sweep must have been called since.
func (w TaskWriter) Give(t *Task, q *Queue) { w.run.give(t, q) }

// Sweep drops from all queues the tasks that no longer belong there.
func (w TaskWriter) Sweep() { w.run.sweep() }

// BecomeReady notes that a task waits no longer for a parent or its submit time.
func (w TaskWriter) BecomeReady(t *Task) {
	t.state, t.readyAt = entities.Ready, w.run.Now()
	if q := t.Queue(); t.NeedsPlace() {
		q.ready.add(t)
		q.hasNews = true
	}
}

// Start records that a placement has its cores.
func (w TaskWriter) Start(p *Placement) {
	now := w.run.Now()
	p.started = true
	w.run.countRunning(p, +1)
	if t := p.task; t.state == entities.Ready {
		t.state, t.start, t.finish = entities.Running, now, now+p.estimate
	}
	if p.booking != nil {
		w.run.eachCore(p, func(c *bookedCore) {
			c.queued, c.runningUntil, c.ahead = c.queued-p.estimate, now+p.estimate, max(0, p.booking.span.Start-now)
		})
	}
}

// Release records that a placement has ended, or will never start.
func (w TaskWriter) Release(p *Placement) {
	if p.started {
		w.run.countRunning(p, -1)
	}
	w.run.count(p, -1)
	if p.booking == nil {
		return
	}
	p.booking.ended = true
	w.run.eachCore(p, func(c *bookedCore) {
		if p.started {
			c.runningUntil, c.ahead = 0, max(0, p.booking.span.Finish-w.run.Now())
		} else {
			c.queued -= p.estimate
		}
		if c.steps--; c.steps == 0 {
			*c = bookedCore{}
		}
	})
}

// SetHost records the host on which a task is first done.
func (w TaskWriter) SetHost(t *Task, host int) { t.host = int32(host) }

// Save notes that checkpoints have kept a share of a task's work.
func (w TaskWriter) Save(t *Task, share float64) {
	l := t.ownLimits()
	l.saved = max(l.saved, min(1, share))
}

// End notes that a task has reached its last state.
func (w TaskWriter) End(t *Task, last entities.State) {
	r, j, q := w.run, t.job, t.Queue()
	r.withdraw(t)
	t.state, t.finish, j.lossy = last, r.Now(), j.lossy || last != entities.Done
	if j.open--; j.open == 0 {
		r.jobs.finished = pool.Append(r.jobs.finished, j)
	}
	if top := r.Top(); q != top && top.HeedsAll() {
		top.ended = append(top.ended, t)
	}
	if q.HeedsAll() {
		q.ended, q.hasNews = append(q.ended, t), true
	}
}

// Discard ends a job that no queue owes, and leaves no news of it.
func (w TaskWriter) Discard(j *Job) {
	for i := range j.tasks {
		j.tasks[i].state = entities.Done
	}
	j.open, w.run.jobs.finished = 0, append(w.run.jobs.finished, j)
}

// Pin keeps a job's slots, until Unpin, for an attempt that may outlast it.
func (w TaskWriter) Pin(j *Job) { j.pins++ }

// Unpin undoes one Pin.
func (w TaskWriter) Unpin(j *Job) { w.run.jobs.unpin(j) }

// Interrupt records that a task has lost all its placements. Sweep comes before, and Give afterwards.
func (w TaskWriter) Interrupt(t *Task) {
	t.take(int(t.host), false)
	t.placed, t.store = false, 0
	if t.state == entities.Running {
		t.state = entities.Ready
	}
	q := t.Queue()
	q.interrupted, q.hasNews = append(q.interrupted, t), true
}

// ForgetPlans records that all planned steps that have not started are void, once their placements are released.
func (w TaskWriter) ForgetPlans() {
	clear(w.run.bookedUntil)
	for _, host := range w.run.booked {
		h := &w.run.hosts[host]
		for c := range h.cores {
			h.cores[c].plannedUntil, h.cores[c].ahead, h.cores[c].queued = 0, 0, 0
		}
		h.lastHolderStart = 0
	}
}

// Refit works out again whether a task that needs a place can ever have one in its queue.
func (w TaskWriter) Refit(t *Task) bool {
	w.run.confine(t, t.Queue())
	return w.run.Fits(t)
}

// Raise takes a task that needs a place back to the top queue.
func (w TaskWriter) Raise(t *Task) {
	w.run.sweep()
	w.run.withdraw(t)
	w.Interrupt(t)
	w.run.give(t, w.run.Top())
}

// Recall closes a queue, and has its tasks without a place arrive at another. It reports whether there were any.
func (w TaskWriter) Recall(from, to *Queue) bool {
	w.run.sweep()
	from.closed = true
	for _, ref := range from.unplaced.tasks {
		w.run.withdraw(ref.task)
		w.run.give(ref.task, to)
	}
	return len(from.unplaced.tasks) > 0
}

// DownWithTasks returns the hosts that are down, and on which something is placed.
func (w TaskWriter) DownWithTasks() (hosts []int) {
	r := w.run
	for i := 0; i < len(r.hosts) && r.down > 0 && r.placedWhileDown; i++ {
		if h := &r.hosts[i]; h.Down() && h.placed.Cores > 0 {
			hosts = append(hosts, i)
		}
	}
	r.placedWhileDown = hosts != nil
	return hosts
}

// Reserve sets hosts aside, after any earlier reservation of theirs, and returns the queue of the tasks that name it.
func (w TaskWriter) Reserve(reservation *entities.Reservation) *Queue {
	for _, host := range reservation.Hosts {
		h := &w.run.hosts[host]
		h.reserved = append(h.reserved, Window{reservation.Start, reservation.Finish})
	}
	q := w.run.newQueue(reservation.Hosts)
	q.reserved, w.run.anyReserved = true, true
	return q
}

// NoteHostsChanged is for when a reservation begins or ends.
func (w TaskWriter) NoteHostsChanged() { w.run.noteHostsChanged() }

// Watch has a function told of each legal decision of a broker.
func (w TaskWriter) Watch(watcher func(decisions.Decision)) { w.run.watcher = watcher }

// ServeLocals gives a turn to the local brokers that have news.
func (w TaskWriter) ServeLocals() error { return w.run.Top().serveLocals() }

// Effects returns what is to be done for the decisions since the last turn ended.
func (w TaskWriter) Effects() *Effects { return &w.run.effects }

// EndTurn forgets the news and the effects of a turn, and returns what is to be done after that.
func (w TaskWriter) EndTurn() (late LateEffects) {
	r, e := w.run, &w.run.effects
	keepsNews := e.KeepsNews
	clear(e.Plans)
	*e = Effects{Assigned: e.Assigned[:0], Plans: e.Plans[:0], Wakes: e.Wakes[:0], Switched: e.Switched[:0], Scaled: e.Scaled[:0]}
	late, r.late = r.late, LateEffects{}
	if late.VMs != nil {
		r.cloud.pending = slices.DeleteFunc(r.cloud.pending, func(vm *VM) bool { return vm.state != Pending })
	}
	r.turn++
	for _, q := range r.queues[1:] {
		q.endTurn()
	}
	if !keepsNews {
		r.forgetNews()
	}
	return late
}

// forgetNews is for when the run's own broker has seen it. The jobs that had ended expire.
func (r *Run) forgetNews() {
	r.hostsChanged, r.cloud.vacated, r.cloud.arrived = false, r.cloud.vacated[:0], false
	r.Top().endTurn()
	r.jobs.recycle()
}
