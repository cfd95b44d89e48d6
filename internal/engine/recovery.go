package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/traces"
)

// recovery takes tasks off their hosts, and gives them back to their brokers.
type recovery struct {
	*world
	cause   string // of the eviction under way
	lodgers lodgers
}

// evictFrom evicts the runs that have any of some hosts, which are in rising order.
func (v *recovery) evictFrom(hosts []int, cause string) {
	if v.lodgers.byHost == nil {
		v.evict(cause, func(r *run) bool { return r.isOnAny(hosts) })
	} else {
		v.evictAmong(v.lodgers.on(hosts), cause, func(*run) bool { return true })
	}
}

// evict ends the runs that are hit, started or not. If there are any, all planned steps
// that have not started are void too, as their order may rest on those. It takes time
// linear in the steps that have not ended.
func (v *recovery) evict(cause string, hit func(*run) bool) {
	v.evictAmong(slices.Clone(v.steps.unended()), cause, hit)
}

func (v *recovery) evictAmong(steps []*step, cause string, hit func(*run) bool) {
	var lost, void []*run
	anyHit := false
	for _, s := range steps {
		r, isRun := s.action.(*run)
		switch isHit := isRun && !r.cancelled && hit(r); {
		case isHit && r.running:
			anyHit, lost = true, append(lost, r)
		case isHit || isRun && !r.running && r.placement.Booking != nil:
			anyHit, void = anyHit || isHit, append(void, r)
		}
	}
	if !anyHit {
		return
	}
	v.cause = cause
	v.board.Sweep()
	for _, r := range void {
		v.dispatcher.withdraw(r)
		if !r.cancelled {
			v.switches.release(r)
		}
		v.drop(r)
	}
	for _, r := range lost {
		v.machines.Abort(r.execution)
	}
	if v.lodgers.byHost == nil { // or there have been none
		v.board.ForgetPlans()
	}
	v.giveBack(slices.Concat(lost, void))
	for _, s := range slices.Backward(steps) { // those that wait come before what they wait for
		if m, isMove := s.action.(*move); isMove {
			m.dropIfIdle()
		} else if s.action == nil && !s.ended {
			v.steps.end(s)
		}
	}
}

func (v *recovery) drop(r *run) {
	r.cancelled = true
	link := &r.task.runs
	for *link != nil && *link != r {
		link = &(*link).nextCopy
	}
	if *link == r {
		*link = r.nextCopy
	}
	v.steps.end(&r.step)
}

// aborted is told by the machines of each running run that evict has ended.
func (v *recovery) aborted(r *run, outcome compute.Outcome) {
	t := r.task
	v.drop(r)
	last := !t.State.Ended() && !t.hasRunToCome()
	if last && v.cause == traces.CauseFailure {
		t.failures++
	}
	exhausted := last && int(t.failures) > v.disruptions.Recovery.Retries
	v.recorder.attempt(r, outcome, exhausted)
	if exhausted {
		v.lifecycle.end(t, entities.Failed)
		v.lifecycle.failDescendants(t)
	} else if !t.State.Ended() {
		v.save(r, outcome.Done)
	}
}

// checkpoints are those of one run. Its slowest host sets how many there are.
type checkpoints struct {
	saved           float64 // the share of the work that it starts from
	whole, duration float64 // there: the time of all the work, and of the rest with its checkpoints
}

func (v *recovery) start(r *run) {
	if v.disruptions.Recovery.Checkpoint == 0 {
		return
	}
	c := &checkpoints{saved: r.task.Saved()}
	for _, share := range r.placement.Shares {
		c.whole = max(c.whole, r.task.seconds(v.board, share.Host))
	}
	if r.extras == nil {
		r.extras = new(runExtras)
	}
	c.duration, r.extras.checkpoints = v.disruptions.Recovery.Duration(c.whole*(1-c.saved)), c
}

func (v *recovery) save(r *run, done float64) {
	if c := r.checkpoints(); c != nil {
		if kept := v.disruptions.Recovery.Kept(c.whole*(1-c.saved), done); kept > 0 {
			r.task.Save(c.saved + kept/c.whole)
		}
	}
}

func (t *task) hasRunToCome() bool {
	for r := t.runs; r != nil; r = r.nextCopy {
		if !r.ended {
			return true
		}
	}
	return false
}

// giveBack has the tasks that are left without a run arrive again, in the order in which they
// were placed. A job goes back to the top if its own broker's hosts cannot run it now, or if it would go to two,
// unless that still has some of its tasks to place: two brokers could order them against each other.
func (v *recovery) giveBack(runs []*run) {
	slices.SortFunc(runs, func(a, b *run) int { return a.serial - b.serial })
	var tasks []*task
	displaced, queued, desks := map[*job]bool{}, map[*job]bool{}, map[*job]*board.Desk{}
	for _, r := range runs {
		if _, known := queued[r.task.job]; !known {
			queued[r.task.job] = r.task.job.anyNeedsPlace()
		}
	}
	for _, r := range runs {
		if t := r.task; t.Placed && !t.State.Ended() && !t.hasRunToCome() {
			t.runs, tasks = nil, append(tasks, t)
			v.board.Interrupt(t.Task)
			v.lifecycle.claim(t, true)
			desk := v.board.DeskOf(t.Task)
			isSplit := desks[t.job] != nil && desks[t.job] != desk
			desks[t.job], displaced[t.job] = desk, displaced[t.job] || !t.job.reserved && (isSplit || !v.board.FitsUp(t.Task))
		}
	}
	for _, t := range tasks {
		desk := v.board.DeskOf(t.Task)
		if displaced[t.job] && !queued[t.job] || desk.Closed {
			desk = v.board.Top()
		}
		v.board.Give(t.Task, desk)
	}
	v.turns.request()
}

// recall closes a desk, and has its tasks without a place arrive at another.
func (v *recovery) recall(recall board.Recall) {
	v.board.Sweep()
	recall.From.Closed = true
	for _, t := range recall.From.Unplaced.Tasks {
		v.board.Withdraw(t)
		v.board.Give(t, recall.To)
		v.turns.request()
	}
}

// raise takes a task that its own broker's hosts cannot run back to the top, and reports whether it fits there.
func (v *recovery) raise(t *task) bool {
	if fits, _ := v.board.FitsAt(t.Task, v.board.Top()); !fits {
		return false
	}
	v.board.Sweep()
	v.board.Withdraw(t.Task)
	v.board.Interrupt(t.Task)
	v.board.Give(t.Task, v.board.Top())
	v.turns.request()
	return true
}
