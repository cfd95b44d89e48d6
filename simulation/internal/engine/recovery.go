package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/traces"
)

// recovery takes tasks off their hosts, and gives them back to their brokers.
type recovery struct {
	run          *state.Run
	writer       state.TaskWriter
	tasks        *taskTable
	attempts     *attempts
	lifecycle    *lifecycle
	mover        *data.Mover
	reservations *reservations
	turn         sim.Hook
	retries      int
	fail         func(error)

	remade map[state.Ref]int // how often
}

// evictFrom takes back all attempts that have any of some hosts.
func (v *recovery) evictFrom(hosts []int, cause string) { v.takeBack(v.attempts.on(hosts), cause) }

// evict takes back those of them that are hit.
func (v *recovery) evict(hosts []int, cause string, hit func(*attempt) bool) {
	v.takeBack(slices.DeleteFunc(v.attempts.on(hosts), func(a *attempt) bool { return !hit(a) }), cause)
}

// evictRunning takes back those that run, and are not about to end.
func (v *recovery) evictRunning(hosts []int, cause string) {
	v.evict(hosts, cause, func(a *attempt) bool { return a.isRunning() && !v.attempts.isAboutToEnd(a) })
}

// rescue is for when a host has come up. A task that was placed on one that is down, for want of any
// other, need not stay there. With replan, no planned attempt that has not started keeps its place.
func (v *recovery) rescue(replan bool) {
	hosts := v.writer.DownWithTasks()
	if replan {
		hosts = hosts[:0]
		for host := range v.run.NumHosts() {
			hosts = append(hosts, host)
		}
	}
	v.evict(hosts, traces.CauseFailure, func(a *attempt) bool {
		return !a.isRunning() && (replan && a.isPlanned() || waitsForRepair(v.run, a) && v.run.FitsUp(a.task.Task))
	})
}

func waitsForRepair(run *state.Run, a *attempt) bool {
	return slices.ContainsFunc(a.placement.Shares(), func(s entities.Share) bool { return run.Host(s.Host).Down() })
}

// takeBack ends some attempts, started or not, which are in the order they were decided. All other steps keep their places.
func (v *recovery) takeBack(hit []*attempt, cause string) {
	if len(hit) == 0 {
		return
	}
	unstarted := slices.DeleteFunc(slices.Clone(hit), (*attempt).isRunning)
	for _, a := range unstarted {
		v.attempts.withdraw(a)
	}
	for _, a := range hit {
		if a.isRunning() {
			v.cutShort(a, cause)
		}
	}
	givenBack := v.giveBack(hit)
	for _, a := range unstarted {
		v.attempts.unfetch(a)
	}
	for _, a := range hit { // steps that waited for the lost copy may be ahead of the others in their plans
		for other := a.task.attempts; other != nil && !a.task.State().Ended(); other = other.next {
			v.attempts.hasten(other)
		}
	}
	if givenBack == nil { // or the broker's turn follows in this instant, and may give the transfers their readers back
		v.mover.Settle()
	}
	for _, t := range givenBack {
		v.checkInputs(t)
	}
}

func (v *recovery) cutShort(a *attempt, cause string) {
	t, outcome := a.task, v.attempts.abort(a)
	wasLast := !t.State().Ended() && !t.hasAttemptToCome()
	if wasLast && cause == traces.CauseFailure {
		t.failures++
	}
	exhausted := wasLast && int(t.failures) > v.retries
	v.attempts.tell(a, outcome, entities.Failed, cause, exhausted)
	if exhausted {
		v.lifecycle.fail(t, entities.Failed, cause)
	} else if !t.State().Ended() {
		v.attempts.save(a, outcome.Done)
	}
}

// stop ends the attempts of placements that their broker has taken back.
func (v *recovery) stop(placements []*state.Placement) {
	for _, p := range placements {
		v.mover.Reclaim(p.Task())
		switch a := v.attempts.of(p); {
		case a == nil: // it was decided in the same turn, perhaps by a plan whose other steps will wait for it
			v.tasks.of(p.Task()).serial = v.attempts.nextSerial()
		case a.isRunning():
			v.attempts.tell(a, v.attempts.abort(a), entities.Failed, traces.CauseBroker, false)
		default:
			v.attempts.withdraw(a)
			v.attempts.unfetch(a)
		}
	}
	for _, p := range placements {
		v.tasks.of(p.Task()).attempts = nil // any that are left were killed
	}
}

// Ran implements [compute.Owner].
func (a *attempt) Ran() float64 { return a.task.Ran() }

// announce tells a broker of the tasks that it has taken back and not placed again.
func (v *recovery) announce(takenBack []*state.Task) {
	told := map[*state.Task]bool{}
	for _, t := range takenBack {
		if t.NeedsPlace() && !told[t] {
			told[t] = true
			v.writer.Announce(t)
			v.turn.Request()
		}
	}
	for _, t := range takenBack {
		v.checkInputs(v.tasks.of(t))
	}
}

// giveBack has the tasks that are left without an attempt arrive again, in the order in which they
// were placed. A job goes back to the top if its own broker's hosts cannot run it now, or if it would go to two,
// unless that still has some of its tasks to place: two brokers could order them against each other.
func (v *recovery) giveBack(ended []*attempt) (tasks []*task) {
	type fate struct {
		queue             *state.Queue
		queued, displaced bool
	}
	jobs := map[*state.Job]*fate{}
	for _, a := range ended {
		if j := a.task.Job(); jobs[j] == nil {
			jobs[j] = &fate{queued: j.AnyNeedsPlace()}
		}
	}
	for _, a := range ended {
		t := a.task
		if !t.Placed() || t.State().Ended() || t.hasAttemptToCome() {
			continue
		}
		t.attempts, tasks = nil, append(tasks, t)
		v.writer.Interrupt(t.Task)
		v.mover.Reclaim(t.Task)
		f := jobs[t.Job()]
		isSplit := f.queue != nil && f.queue != t.Queue()
		f.queue, f.displaced = t.Queue(), f.displaced || !v.reservations.holds(t.Task) && (isSplit || !v.run.FitsUp(t.Task))
	}
	for _, t := range tasks {
		if f := jobs[t.Job()]; f.displaced && !f.queued || t.Queue().Closed() {
			v.writer.Give(t.Task, v.run.Top())
		} else {
			v.writer.Give(t.Task, t.Queue())
		}
	}
	v.turn.Request()
	return tasks
}

// recall closes a queue, and has its tasks without a place arrive at another.
func (v *recovery) recall(from, to *state.Queue) {
	if moved := v.writer.Recall(from, to); moved {
		v.turn.Request()
	}
}

// rejectUnfit rejects the tasks without a place that no longer fit anywhere. One that only its own
// broker's hosts cannot run goes back to the top.
func (v *recovery) rejectUnfit() {
	var unfit []*task
	for t := range v.run.OpenTasks() {
		if t.Placed() && t.Wide() { // it may yet be moved or taken back, to a site that has become too small
			v.writer.Refit(t)
		}
		if !t.NeedsPlace() || v.writer.Refit(t) {
			continue
		}
		if fits, _ := v.run.FitsAt(t, v.run.Top()); fits {
			v.writer.Raise(t)
			v.turn.Request()
		} else {
			unfit = append(unfit, v.tasks.of(t))
		}
	}
	v.lifecycle.reject(unfit)
}
