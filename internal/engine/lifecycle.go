package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/stock"
	"github.com/gridloom/gridloom/traces"
)

// lifecycle takes tasks from arrival through readiness to their end, and forgets
// a job when all of its tasks have ended.
type lifecycle struct {
	*world
	jobs      []*job // by slot
	freeSlots []int32
	open      int // tasks that have not ended

	admitted   []*task // and not yet announced
	disordered bool    // they are not by position
}

func (l *lifecycle) task(t *board.Task) *task { return &l.jobs[t.Job.Slot].tasks[t.Index] }

// anyLeft reports whether a task or a VM has yet to end, or to arrive.
func (l *lifecycle) anyLeft() bool {
	return l.open > 0 || !math.IsInf(l.arrivals.nextSubmit, 1) || l.vms.anyLeft()
}

// admit takes in a job. Once all of an instant are in, announce lists their tasks for the broker.
func (l *lifecycle) admit(j *job) {
	if l.err != nil {
		return
	}
	l.board.Now = l.kernel.Now()
	l.store(j)
	if err := l.board.Admit(&j.Job); err != nil {
		l.fail(err)
		return
	}
	for i := range j.tasks {
		t := &j.tasks[i]
		if t.factor == 0 {
			t.factor = l.noise.OfTask(j.Spec, i)
		}
		last := len(l.admitted) - 1
		l.disordered = l.disordered || last >= 0 && l.admitted[last].Spec.Position > t.Spec.Position
		l.admitted = stock.Append(l.admitted, t)
	}
	if err := l.reservations.admit(j); err != nil {
		l.fail(err)
		return
	}
	l.stores.admit(j)
	for i := range j.tasks {
		l.claim(&j.tasks[i], true)
	}
	l.recorder.job(j)
}

func (l *lifecycle) announce() {
	if l.err != nil {
		return
	}
	tasks := l.admitted
	l.open += len(tasks)
	l.board.Expect(len(tasks))
	if l.disordered {
		slices.SortStableFunc(tasks, func(a, b *task) int { return cmp.Compare(a.Spec.Position, b.Spec.Position) })
	}
	var unfit []*task
	for _, t := range tasks {
		l.board.Give(t.Task, l.reservations.deskOf(t.job))
		switch {
		case !l.board.Fits(t.Task):
			unfit = append(unfit, t)
		case t.Spec.Submit > l.kernel.Now():
			t.awaited++
			l.kernel.NewTimer(func() { l.release(t) }).At(t.Spec.Submit)
		case t.awaited == 0:
			l.becomeReady(t)
		}
		l.turns.request()
	}
	l.reject(unfit)
	clear(tasks)
	l.admitted, l.disordered = tasks[:0], false
}

// reject rejects all before any fails for it, whatever their order.
func (l *lifecycle) reject(unfit []*task) {
	for _, t := range unfit {
		l.endUnstarted(t, entities.Rejected, traces.CauseNoFit)
	}
	for _, t := range unfit {
		l.failDescendants(t)
	}
}

// rejectUnfit rejects the tasks without a place that no longer fit anywhere.
func (l *lifecycle) rejectUnfit() {
	var unfit []*task
	for _, j := range l.jobs {
		for i := 0; j != nil && i < len(j.tasks); i++ {
			if t := &j.tasks[i]; t.NeedsPlace() && !l.board.Refit(t.Task) && !l.recovery.raise(t) {
				unfit = append(unfit, t)
			}
		}
	}
	l.reject(unfit)
}

// submit takes in a job of the broker's, and forgets the task that it replaces.
func (l *lifecycle) submit(s board.Submission) {
	j := newJob(s.Job)
	if whole := s.Replaces; whole != nil {
		for i := range j.tasks { // so every split meets the same work, which the lower bound has counted
			j.tasks[i].factor = l.task(whole).factor
		}
		whole.State, l.open = entities.Done, l.open-1
		l.forget(l.jobs[whole.Job.Slot])
	}
	l.recorder.submitted(s)
	j.ofBroker = true
	l.admit(j)
	l.announce()
}

func (l *lifecycle) forget(j *job) {
	l.jobs[j.Slot], l.freeSlots = nil, stock.Append(l.freeSlots, int32(j.Slot))
}

func (l *lifecycle) store(j *job) {
	if last := len(l.freeSlots) - 1; last >= 0 {
		j.Slot, l.freeSlots = int(l.freeSlots[last]), l.freeSlots[:last]
		l.jobs[j.Slot] = j
	} else {
		j.Slot, l.jobs = len(l.jobs), stock.Append(l.jobs, j)
	}
}

// release takes away one of the things that a task waits for.
func (l *lifecycle) release(t *task) {
	if t.awaited--; t.awaited == 0 && t.State == entities.Waiting {
		l.becomeReady(t)
	}
}

func (l *lifecycle) becomeReady(t *task) {
	l.board.Now = l.kernel.Now()
	l.board.BecomeReady(t.Task)
	l.unblockRuns(t)
	for r := t.runs; r != nil; r = r.nextCopy {
		l.switches.foresee(r)
	}
	l.turns.inform()
}

// claim notes whether a task's inputs must be kept for a placement that it does not have yet.
func (l *lifecycle) claim(t *task, claims bool) {
	if t.claims == claims {
		return
	}
	change := -1
	if t.claims = claims; claims {
		change = 1
	}
	for _, d := range t.job.Spec.Inputs(int(t.Index)) {
		switch {
		case d.Datum == entities.NoDatum:
		case t.job.isStored():
			t.job.stored[d.Datum].unplaced += int32(change)
			l.stores.freeIfRead(&t.job.stored[d.Datum])
		default:
			l.switches.holdOutputsOf(&t.job.tasks[d.Parent], change)
		}
	}
}

func (l *lifecycle) unblockRuns(t *task) {
	for r := t.runs; r != nil; r = r.nextCopy {
		l.steps.unblock(&r.step)
	}
}

// settles reports whether the end of a run is the end of its task: it is the
// first copy to finish, or the last to be killed.
func (t *task) settles(r *run) bool {
	if t.State.Ended() {
		return false
	}
	for other := t.runs; other != nil && r.killed; other = other.nextCopy {
		if !other.killed {
			return false
		}
	}
	return true
}

// settle ends a task by one of its runs.
func (l *lifecycle) settle(t *task, r *run) {
	if r.killed {
		l.end(t, entities.Killed)
		l.failDescendants(t)
		return
	}
	t.Host = int32(r.placement.Lead())
	l.switches.produced(t)
	l.staging.stageOut(t)
	l.end(t, entities.Done)
	l.stores.produced(t)
	for _, d := range t.job.Spec.Outputs(int(t.Index)) {
		l.release(&t.job.tasks[d.Child])
	}
}

func (l *lifecycle) failDescendants(root *task) {
	for queue := []*task{root}; len(queue) > 0; queue = queue[1:] {
		for _, d := range root.job.Spec.Outputs(int(queue[0].Index)) {
			if child := &root.job.tasks[d.Child]; !child.State.Ended() {
				l.endUnstarted(child, entities.Failed, traces.CauseParent)
				queue = append(queue, child)
			}
		}
	}
	l.stores.dropUnwanted()
}

// decline ends a task that its broker has given up, unless it has failed with an ancestor.
func (l *lifecycle) decline(declined *board.Task) {
	if !declined.State.Ended() {
		t := l.task(declined)
		l.endUnstarted(t, entities.Rejected, traces.CauseBroker)
		l.failDescendants(t)
	}
}

// endUnstarted ends a task that has no run, or never became ready. Its runs stay in their
// places as barriers, so that later steps keep their order.
func (l *lifecycle) endUnstarted(t *task, state entities.State, cause string) {
	l.end(t, state)
	l.recorder.unstarted(t, cause)
	for r := t.runs; r != nil; r = r.nextCopy {
		r.cancelled = true
		l.switches.release(r)
	}
	l.unblockRuns(t)
}

func (l *lifecycle) end(t *task, state entities.State) {
	l.board.Now = l.kernel.Now()
	l.board.End(t.Task, state)
	t.job.lossy = t.job.lossy || state != entities.Done
	l.claim(t, false)
	l.open--
	if t.job.open--; t.job.open == 0 {
		l.recorder.jobEnded(t.job)
		l.forget(t.job)
	}
	l.steps.release(&t.readers)
	l.turns.inform()
}
