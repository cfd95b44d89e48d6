package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/steps"
	"github.com/gridloom/gridloom/traces"
)

// recovery takes tasks off their hosts, and gives them back to their brokers.
type recovery struct {
	run          *state.Run
	writer       state.TaskWriter
	graph        *steps.Graph
	attempts     *attempts
	lifecycle    *lifecycle
	mover        *data.Mover
	reservations *reservations
	turn         sim.Hook
	retries      int
}

func newRecovery(run *state.Run, w state.TaskWriter, g *steps.Graph, a *attempts, l *lifecycle, m *data.Mover, r *reservations, turn sim.Hook, retries int) recovery {
	return recovery{run, w, g, a, l, m, r, turn, retries}
}

// evictFrom evicts the attempts that have any of some hosts, which are in rising order.
func (v *recovery) evictFrom(hosts []int, cause string) {
	v.evict(hosts, cause, func(a *attempt) bool { return a.isOnAny(hosts) })
}

// evictRunning evicts only those of them that run, and are not about to end.
func (v *recovery) evictRunning(hosts []int, cause string) {
	v.evict(hosts, cause, func(a *attempt) bool { return a.isRunning() && a.isOnAny(hosts) && !v.attempts.isAboutToEnd(a) })
}

// rescue is for when a host has come up. A task that was placed on one that is down, for want
// of any other, need not stay there.
func (v *recovery) rescue(replan bool) {
	if down := v.writer.DownWithTasks(); replan || len(down) > 0 {
		v.evict(down, traces.CauseFailure, func(a *attempt) bool {
			return !a.isRunning() && (replan && a.isPlanned() || waitsForRepair(v.run, a) && v.run.FitsUp(a.task.Task))
		})
	}
}

func waitsForRepair(run *state.Run, a *attempt) bool {
	return slices.ContainsFunc(a.placement.Shares(), func(s entities.Share) bool { return run.Host(s.Host).Down() })
}

func bySerial(a, b *attempt) int { return a.serial - b.serial }

// evict ends the attempts that are hit, started or not. It asks about those on some hosts, and all planned ones.
// If any is hit, all planned steps that have not started are void too, as their order may rest on it.
func (v *recovery) evict(hosts []int, cause string, hit func(*attempt) bool) {
	tied, candidates := v.graph.Tied(), v.attempts.assignedTo(hosts)
	for _, s := range tied {
		if a := attemptOf(s); a != nil {
			candidates = append(candidates, a)
		}
	}
	slices.SortFunc(candidates, bySerial)
	var lost, void []*attempt
	anyHit := false
	for _, a := range slices.Compact(candidates) {
		isHit := !a.cancelled && hit(a)
		anyHit = anyHit || isHit
		if isHit && a.isRunning() {
			lost = append(lost, a)
		} else if isHit || !a.isRunning() && a.isPlanned() {
			void = append(void, a)
		}
	}
	if !anyHit {
		return
	}
	v.writer.Sweep()
	for _, a := range void {
		v.attempts.withdraw(a)
	}
	for _, a := range lost {
		v.cutShort(a, cause)
	}
	v.writer.ForgetPlans()
	v.giveBack(slices.Concat(lost, void))
	for _, s := range slices.Backward(tied) { // those that wait come before what they wait for
		if s.Action() != nil {
			data.DropIfIdle(s)
		} else if !s.Ended() {
			v.graph.End(s)
		}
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

// giveBack has the tasks that are left without an attempt arrive again, in the order in which they
// were placed. A job goes back to the top if its own broker's hosts cannot run it now, or if it would go to two,
// unless that still has some of its tasks to place: two brokers could order them against each other.
func (v *recovery) giveBack(ended []*attempt) {
	type fate struct {
		queue             *state.Queue
		queued, displaced bool
	}
	slices.SortFunc(ended, bySerial)
	jobs := map[*state.Job]*fate{}
	for _, a := range ended {
		if j := a.task.Job(); jobs[j] == nil {
			jobs[j] = &fate{queued: j.AnyNeedsPlace()}
		}
	}
	var tasks []*task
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
		if !t.NeedsPlace() || v.writer.Refit(t) {
			continue
		}
		if fits, _ := v.run.FitsAt(t, v.run.Top()); fits {
			v.writer.Raise(t)
			v.turn.Request()
		} else {
			unfit = append(unfit, v.lifecycle.tasks.of(t))
		}
	}
	v.lifecycle.reject(unfit)
}
