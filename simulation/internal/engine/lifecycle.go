package engine

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/traces"
)

// lifecycle takes tasks from arrival through readiness to their end.
type lifecycle struct {
	kernel       *sim.Kernel
	run          *state.Run
	writer       state.TaskWriter
	tasks        *taskTable
	attempts     *attempts
	mover        *data.Mover
	catalog      *catalog.Catalog
	reservations *reservations
	noise        *entities.Noise
	observer     *events.Observer
	turn         sim.Hook
	onNews       func(*state.Task)

	open       int     // tasks that have not ended
	settled    int     // that have, once or more
	admitted   []*task // and not yet announced
	disordered bool    // they are not by position
	factors    []float64
	remakes    map[*task]*remake
}

func (l *lifecycle) anyOpen() bool { return l.open > 0 }

// admit takes in a job of the workload, or one that a broker has submitted. Once all of an instant
// are in, announce lists their tasks for the broker.
func (l *lifecycle) admit(spec *entities.Job, submitted *state.Submission) error {
	j, err := l.writer.Admit(spec)
	if err == nil {
		err = l.reservations.check(j)
	}
	if err == nil {
		err = cmp.Or(l.mover.CheckRoom(j.Spec()), l.catalog.CheckWrites(j))
	}
	if err != nil {
		return err
	}
	arrival := events.JobArrived{Job: j.Event(), Time: l.run.Now(), FirstTask: j.Task(0).Slot(), OfBroker: submitted != nil}
	l.factors = l.factors[:0]
	for i := range j.NumTasks() {
		var factor float64
		if submitted != nil && submitted.Replaces != nil { // so every split meets the same work, which the lower bound has counted
			factor, arrival.Replaces = l.tasks.of(submitted.Replaces).factor, submitted.Replaces.Spec()
			arrival.ReplacedSlot = submitted.Replaces.Job().Slot()
		} else {
			factor = l.noise.OfTask(*spec, i)
		}
		t, last := l.tasks.add(j.Task(i), factor), len(l.admitted)-1
		l.disordered = l.disordered || last >= 0 && l.admitted[last].Spec().Position > t.Spec().Position
		l.admitted, l.factors = pool.Append(l.admitted, t), append(l.factors, factor)
	}
	l.mover.Admit(j)
	l.poll(j, +1)
	arrival.Factors = l.factors
	if l.observer.JobArrived != nil {
		l.observer.JobArrived(arrival)
	}
	return nil
}

func (l *lifecycle) announce() {
	l.open += len(l.admitted)
	l.writer.Expect(len(l.admitted))
	if l.disordered {
		slices.SortStableFunc(l.admitted, func(a, b *task) int { return cmp.Compare(a.Spec().Position, b.Spec().Position) })
	}
	var unfit, withoutFiles []*task
	for _, t := range l.admitted {
		l.writer.Give(t.Task, l.reservations.queueFor(t.Task))
		switch {
		case !l.run.Fits(t.Task):
			unfit = append(unfit, t)
		case l.catalog.NeedsLostFile(t.Task, nil):
			withoutFiles = append(withoutFiles, t)
		case t.Spec().Submit > l.run.Now():
			l.awaitSubmit(t)
		case t.awaited == 0:
			l.becomeReady(t)
		}
		l.turn.Request()
	}
	l.reject(unfit)
	for _, t := range withoutFiles {
		l.failForFile(t)
	}
	l.admitted, l.disordered = l.admitted[:0], false
}

func (l *lifecycle) awaitSubmit(t *task) {
	t.awaited++
	ref := t.Ref()
	l.kernel.NewTimer(func() {
		if ref.Valid() {
			l.release(t)
		}
	}).At(t.Spec().Submit)
}

// submit takes in a job of the broker's, and forgets the task that it replaces.
func (l *lifecycle) submit(s state.Submission) error {
	if s.Replaces != nil {
		s.Job = s.Job.WithKind(s.Replaces.Job().Spec().Kind())
	}
	err := l.admit(&s.Job, &s)
	if s.Replaces != nil {
		l.open--
		l.writer.Discard(s.Replaces.Job())
	}
	l.announce()
	return err
}

// release takes away one of the things that a task waits for.
func (l *lifecycle) release(t *task) {
	if t.awaited--; t.awaited == 0 && t.State() == entities.Waiting {
		l.becomeReady(t)
	}
}

func (l *lifecycle) becomeReady(t *task) {
	l.writer.BecomeReady(t.Task)
	l.attempts.taskIsReady(t)
	l.onNews(t.Task)
}

// settle ends a task by one of its attempts.
func (l *lifecycle) settle(a *attempt) {
	t := a.task
	if a.killed {
		l.fail(t, entities.Killed, traces.CauseWalltime)
		return
	}
	l.writer.SetHost(t.Task, a.Lead())
	again := t.WasDone()
	l.end(t, entities.Done, "", true)
	if again {
		for _, child := range l.takeWaiting(t) {
			l.release(child)
		}
		return
	}
	for _, d := range t.Outputs() {
		l.release(l.tasks.of(t.Job().Task(d.Child)))
	}
}

// fail ends a task whose last attempt has not done it.
func (l *lifecycle) fail(t *task, last entities.State, cause string) {
	l.end(t, last, cause, true)
	l.failDescendants(t)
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

// decline ends a task that its broker has given up, unless it has failed with an ancestor.
func (l *lifecycle) decline(declined *state.Task) {
	if !declined.State().Ended() {
		t := l.tasks.of(declined)
		l.endUnstarted(t, entities.Rejected, traces.CauseBroker)
		l.failDescendants(t)
	}
}

// failDescendants fails the tasks that wait for one that will not be done, or not again.
func (l *lifecycle) failDescendants(root *task) {
	for queue := []*task{root}; len(queue) > 0; queue = queue[1:] {
		children := l.takeWaiting(queue[0])
		for i := 0; !queue[0].WasDone() && i < len(queue[0].Outputs()); i++ {
			children = append(children, l.tasks.of(root.Job().Task(queue[0].Outputs()[i].Child)))
		}
		for _, child := range children {
			if !child.State().Ended() {
				l.endUnstarted(child, entities.Failed, traces.CauseParent)
				queue = append(queue, child)
			}
		}
	}
	l.mover.Settle()
}

// A remake is a task that runs again because its outputs are lost, and the children that wait for them.
type remake struct {
	waiting []*task
	waits   map[*task]bool
}

// reopen has a task that is done run again.
func (l *lifecycle) reopen(t *task, stillRuns bool) {
	l.open++
	l.mover.Reopen(t.Task)
	l.writer.Reopen(t.Task, stillRuns)
}

// waitAgain has a task that has not started wait for a parent that runs again.
func (l *lifecycle) waitAgain(t, parent *task) {
	if l.remakes == nil {
		l.remakes = map[*task]*remake{}
	}
	if l.remakes[parent] == nil {
		l.remakes[parent] = &remake{waits: map[*task]bool{}}
	}
	r := l.remakes[parent]
	if r.waits[t] {
		return
	}
	r.waits[t], r.waiting = true, append(r.waiting, t)
	t.awaited++
	if t.State() == entities.Ready {
		l.writer.WaitAgain(t.Task)
		l.attempts.taskWaitsAgain(t)
		l.turn.Request()
	}
}

func (l *lifecycle) takeWaiting(parent *task) []*task {
	r := l.remakes[parent]
	if r == nil {
		return nil
	}
	delete(l.remakes, parent)
	return r.waiting
}

// endUnstarted ends a task that has no attempt, or never became ready.
func (l *lifecycle) endUnstarted(t *task, last entities.State, cause string) {
	l.end(t, last, cause, false)
	l.attempts.callOff(t)
}

func (l *lifecycle) end(t *task, last entities.State, cause string, byAttempt bool) {
	again := t.WasDone()
	l.open--
	if !again {
		l.settled++
	}
	l.writer.End(t.Task, last)
	l.mover.TaskEnded(t.Task, again)
	if observe := l.observer.TaskEnded; observe != nil {
		observe(events.TaskEnded{Task: t.Event(), Time: l.run.Now(), Deadline: t.Terms().Deadline, State: last, Cause: cause, Again: again, ByAttempt: byAttempt, Saved: t.Saved()})
	}
	l.tellIfEnded(t.Job())
	l.onNews(t.Task)
	if l.open == 0 {
		l.catalog.NoteIdle()
	}
}

// sentHome notes that one of a job's files no longer has to be staged out.
func (l *lifecycle) sentHome(j *state.Job) {
	l.writer.SentHome(j)
	l.tellIfEnded(j)
}

func (l *lifecycle) tellIfEnded(j *state.Job) {
	if !j.Ended() {
		return
	}
	l.poll(j, -1)
	if observe := l.observer.JobEnded; observe != nil {
		observe(events.JobEnded{Job: j.Event(), Time: l.run.Now(), State: outcomeOf(j)})
	}
}

// outcomeOf returns the state of a job that has ended. A task mostly fails for another, so that comes last.
func outcomeOf(j *state.Job) entities.State {
	outcome := entities.Done
	for i := 0; j.Lossy() && i < j.NumTasks(); i++ {
		switch s := j.Task(i).State(); {
		case s == entities.Rejected:
			return s
		case s != entities.Done && outcome != entities.Killed:
			outcome = s
		}
	}
	return outcome
}
