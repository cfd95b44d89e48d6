package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/compute"
)

// A run is the step that runs a task, or one copy of it.
type run struct {
	step
	world     *world
	task      *task
	placement *board.Placement
	nextCopy  *run
	serial    int // runs that could start do so in this order

	execution *compute.Execution // while it runs, if it may be aborted
	extras    *runExtras         // or nil

	ticket  int32 // of its entries in the hosts' queues; older ones are void
	stuckOn int32 // the share that last had no room
}

type runExtras struct {
	started     *step        // if in a plan and holding memory: a step that ends when it starts
	checkpoints *checkpoints // once it has started, if tasks take any
	needsHosts  bool         // it is queued or running; noted only if hosts can rest
}

func (r *run) needsHosts() bool { return r.extras != nil && r.extras.needsHosts }

func (r *run) checkpoints() *checkpoints {
	if r.extras == nil {
		return nil
	}
	return r.extras.checkpoints
}

// isOnAny reports whether the run has any of some hosts, which are in rising order.
func (r *run) isOnAny(hosts []int) bool {
	return slices.ContainsFunc(r.placement.Shares, func(s entities.Share) bool {
		_, found := slices.BinarySearch(hosts, s.Host)
		return found
	})
}

func (r *run) begin() {
	if r.cancelled {
		r.markStarted()
		r.world.steps.end(&r.step)
	} else {
		r.world.dispatcher.enqueue(r)
	}
}

func (r *run) markStarted() {
	if r.extras != nil && r.extras.started != nil {
		r.world.steps.unblock(r.extras.started)
	}
}

// memory returns what the run needs free on each host. One that takes no time
// needs none.
func (r *run) memory() float64 {
	if r.placement.Estimate == 0 {
		return 0
	}
	return r.task.Spec.TermsOrNone().Memory
}

// Seconds implements [compute.Owner].
func (r *run) Seconds(host int) float64 {
	seconds := r.task.seconds(r.world.board, host)
	if c := r.checkpoints(); c != nil && seconds > 0 {
		return c.duration * (seconds / c.whole)
	}
	return seconds
}

// Ended implements [compute.Owner].
func (r *run) Ended(outcome compute.Outcome) {
	w := r.world
	r.running, r.execution, r.killed = false, nil, outcome.Killed
	w.switches.release(r)
	w.dispatcher.vacate(r)
	w.turns.inform()
	if outcome.Aborted {
		w.recovery.aborted(r, outcome)
		return
	}
	settles := r.task.settles(r)
	if w.recorder.attempt(r, outcome, settles); settles {
		w.lifecycle.settle(r.task, r)
	}
	w.steps.end(&r.step)
}
