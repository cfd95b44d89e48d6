package state

import (
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
)

// A TaskWriter records what becomes of tasks, and takes a turn's decisions away.
type TaskWriter struct{ run *Run }

// Admit takes in a job, and resolves the names in its terms.
func (w TaskWriter) Admit(spec *entities.Job) (*Job, error) {
	j := w.run.jobs.take(w.run, spec)
	if startup := w.run.config.Dispatch.Startup; startup > 0 {
		j.ownExtras().startedUp = spec.Submit() + startup
	}
	for i := range j.tasks {
		if err := w.run.resolve(&j.tasks[i]); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// Expect makes room in the lists for tasks that are about to arrive.
func (w TaskWriter) Expect(tasks int) {
	top, effects := w.run.Top(), &w.run.effects
	if tasks > 1 {
		top.arrived, effects.Assigned = slices.Grow(top.arrived, tasks), slices.Grow(effects.Assigned, tasks)
		top.unplaced.tasks, top.ready.tasks = slices.Grow(top.unplaced.tasks, tasks), slices.Grow(top.ready.tasks, tasks)
	}
}

// Give has a task that needs a place arrive at a queue.
func (w TaskWriter) Give(t *Task, q *Queue) { w.run.give(t, q) }

// BecomeReady notes that a task waits no longer for a parent or its submit time.
func (w TaskWriter) BecomeReady(t *Task) {
	t.state = entities.Ready
	if !t.wasReady {
		t.wasReady, t.readyAt = true, w.run.Now()
	}
	q := t.Queue()
	if t.NeedsPlace() {
		q.stir()
		q.ready.add(t)
		q.noteReady(t)
		q.hasNews = true
	}
}

// Start records that a placement has its cores.
func (w TaskWriter) Start(p *Placement) {
	now := w.run.Now()
	p.started = true
	w.run.countRunning(p, +1)
	if p.holdsResources {
		w.run.takeUnits(p)
	}
	if t := p.task; t.state == entities.Ready {
		t.state, t.start, t.finish = entities.Running, now, now+p.estimate
	}
	if l := p.task.limits; l != nil {
		l.resumeCost, l.move = 0, nil
	}
	if p.booking != nil {
		w.run.startBooking(p)
	}
}

// Release records that a placement has ended, or will never start.
func (w TaskWriter) Release(p *Placement) { w.run.release(p) }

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
	t.noteFirstPlace()
	t.state, t.finish, j.lossy = last, r.Now(), j.lossy || last != entities.Done
	_, homes := t.Homes()
	if last == entities.Done && !t.wasDone {
		t.wasDone, j.open = true, j.open+int32(len(homes))
	}
	r.jobs.close(j)
	q.wakeLocals()
	for ; q != nil; q = q.higher() {
		if q.HeedsAll() {
			q.stir()
			q.ended, q.hasNews = append(q.ended, t), true
		}
	}
}

// Discard ends a job that no queue owes, and leaves no news of it.
func (w TaskWriter) Discard(j *Job) {
	for i := range j.tasks {
		j.tasks[i].state = entities.Done
	}
	j.open, w.run.jobs.finished = 0, append(w.run.jobs.finished, j.slot)
}

// Pin keeps a job's slots, until Unpin, for an attempt that may outlast it.
func (w TaskWriter) Pin(j *Job) { j.pins++ }

// Unpin undoes one Pin.
func (w TaskWriter) Unpin(j *Job) { w.run.jobs.unpin(j) }

// SentHome notes that one of a job's files no longer has to be staged out.
func (w TaskWriter) SentHome(j *Job) { w.run.jobs.close(j) }

// Interrupt records that a task has lost all its placements. Give comes next.
func (w TaskWriter) Interrupt(t *Task) {
	t.unplace()
	t.noteInterrupted()
}

// Announce has a task that its broker took back in the last turn, and has not placed again, arrive anew.
func (w TaskWriter) Announce(t *Task) {
	t.noteInterrupted()
	q := t.Queue()
	q.stir()
	q.arrived = append(q.arrived, t.entry())
	if t.state == entities.Ready {
		q.noteReady(t)
	}
}

// WaitAgain is for a ready task one of whose inputs is lost. Without a place, it arrives anew.
func (w TaskWriter) WaitAgain(t *Task) {
	w.run.withdraw(t)
	t.state = entities.Waiting
	if t.NeedsPlace() {
		t.noteInterrupted()
		w.run.give(t, t.Queue())
	}
}

// Reopen has a task that is done run again, from the beginning. Unless a copy of it still runs, Give comes next.
func (w TaskWriter) Reopen(t *Task, stillRuns bool) {
	t.job.open++
	t.state = entities.Running
	if t.limits != nil {
		t.limits.progress = progress{}
	}
	if stillRuns {
		return
	}
	t.unplace()
	for q := t.Queue(); q != nil; q = q.higher() { // a broker that has yet to hear of its end hears this instead
		if i := slices.Index(q.ended, t); i >= 0 {
			q.ended = slices.Delete(q.ended, i, i+1)
			t.noteInterrupted()
		}
	}
}

// Refit works out again whether a task can ever have a place in its queue.
func (w TaskWriter) Refit(t *Task) bool {
	w.run.confine(t, t.Queue())
	return w.run.Fits(t)
}

// Raise takes a task that needs a place back to the top queue.
func (w TaskWriter) Raise(t *Task) {
	w.run.withdraw(t)
	w.Interrupt(t)
	w.run.give(t, w.run.Top())
}

// Recall closes a queue, and has its tasks without a place arrive at another. It reports whether there were any.
func (w TaskWriter) Recall(from, to *Queue) bool {
	from.closed = true
	moved := false
	for _, entry := range from.unplaced.tasks {
		if t := entry.Owed(); t != nil {
			moved = true
			w.run.withdraw(t)
			w.run.give(t, to)
		}
	}
	return moved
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
	keepsNews := e.keepsNews
	clear(e.Plans)
	*e = Effects{Stopped: e.Stopped[:0], Assigned: e.Assigned[:0], Plans: e.Plans[:0], Wakes: e.Wakes[:0], Switched: e.Switched[:0], Scaled: e.Scaled[:0]}
	late, r.late = r.late, LateEffects{}
	if late.VMs != nil {
		r.cloud.pending = slices.DeleteFunc(r.cloud.pending, func(vm *VM) bool { return vm.state != Pending })
	}
	r.turn++
	r.endLowerTurns()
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
