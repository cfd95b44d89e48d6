package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// mostRemakes tells outputs that are lost now and then from those that will never last until they are read.
const mostRemakes = 1000

// loseData has the outputs on some hosts made again, if they are still needed and have no other copy.
func (v *recovery) loseData(hosts []int) {
	v.evictFrom(hosts, traces.CauseFailure)
	var producers []*state.Task
	for _, host := range hosts {
		producers = append(producers, v.mover.LoseDisk(host)...)
	}
	v.lifecycle.catalog.GiveUpLost(hosts)
	producers = slices.DeleteFunc(producers, func(t *state.Task) bool { return !t.Job().InFlight() })
	for _, hit := range v.withReadersOfLost(producers) {
		t := v.tasks.of(hit)
		v.checkInputs(t)
		if t.State() == entities.Done && v.mover.HasLostResults(hit) {
			v.remake(t)
		}
	}
	v.mover.Retry()
}

// withReadersOfLost returns some tasks, and the readers of those of their outputs that exist no more, in the order of the workload.
func (v *recovery) withReadersOfLost(producers []*state.Task) []*state.Task {
	hit := inOrder(producers)
	for _, producer := range hit {
		for _, d := range producer.Outputs() {
			if d.Datum != entities.NoDatum && !v.mover.Exists(producer, d.Datum) {
				hit = append(hit, producer.Job().Task(d.Child))
			}
		}
	}
	return inOrder(hit)
}

// inOrder sorts tasks by the arrival of their jobs and their places in those, and leaves each in once.
func inOrder(tasks []*state.Task) []*state.Task {
	slices.SortFunc(tasks, func(a, b *state.Task) int {
		return cmp.Or(cmp.Compare(a.Job().Number(), b.Job().Number()), cmp.Compare(a.Index(), b.Index()))
	})
	return slices.Compact(tasks)
}

// lostParents returns the parents whose outputs a task needs, and which are neither on a host, which may be negative, nor to be had.
func (v *recovery) lostParents(t *task, host int) (parents []*task) {
	for _, d := range t.Inputs() {
		parent := t.Job().Task(d.Parent)
		if d.Datum != entities.NoDatum && parent.WasDone() && !v.mover.Exists(parent, d.Datum) && (host < 0 || !v.mover.Has(parent, d.Datum, host)) {
			parents = append(parents, v.tasks.of(parent))
		}
	}
	return parents
}

// checkInputs makes a task that has not started wait for any lost inputs to be produced again. A spare copy of the task is
// taken back instead.
func (v *recovery) checkInputs(t *task) {
	if !v.mover.AnyLost() || t.State().Ended() && t.attempts == nil {
		return
	}
	var open []*attempt
	for a := t.attempts; a != nil; a = a.next {
		if !a.Ended() && !a.cancelled {
			open = append(open, a)
		}
	}
	needsRun := t.State() == entities.Waiting || t.State() == entities.Ready
	for i := 0; i < len(open) && (len(open) > 1 || !needsRun); i++ {
		if a := open[i]; !a.isRunning() && v.lostParents(t, a.Lead()) != nil {
			v.takeBack([]*attempt{a}, traces.CauseFailure)
			open, i = slices.Delete(open, i, i+1), i-1
		}
	}
	if !needsRun || len(open) > 1 {
		return
	}
	host := -1
	if len(open) == 1 {
		host = open[0].Lead()
	}
	lost := v.lostParents(t, host)
	for _, parent := range lost {
		v.awaitRemake(t, parent)
	}
	// A broker that places tasks once they are ready may be keeping the very cores that the parent needs.
	if lost != nil && len(open) == 1 && !open[0].ahead && !open[0].Ended() && !open[0].cancelled {
		v.takeBack(open, traces.CauseFailure)
	}
}

func (v *recovery) awaitRemake(t, parent *task) {
	if t.State().Ended() {
		return
	}
	v.lifecycle.waitAgain(t, parent)
	if parent.State() == entities.Done {
		v.remake(parent)
	} else if parent.State().Ended() { // it could not be run again
		v.lifecycle.failDescendants(parent)
	}
}

// remake has a task that is done run again, from the beginning. A copy that still runs will do.
func (v *recovery) remake(t *task) {
	if v.remade == nil {
		v.remade = map[state.Ref]int{}
	}
	if v.remade[t.Ref()]++; v.remade[t.Ref()] > mostRemakes {
		v.fail(fmt.Errorf("the run can make no progress at time %v: %w, and have lost the outputs of task %q %d times", v.run.Now(), ErrFailsTooOften, t.Name(), mostRemakes))
	}
	var running, unstarted []*attempt
	for a := t.attempts; a != nil; a = a.next {
		if a.isRunning() {
			running = append(running, a)
		} else if !a.Ended() {
			unstarted = append(unstarted, a)
		}
		t.serial = a.serial
	}
	v.takeBack(unstarted, traces.CauseFailure)
	t.attempts = nil
	for _, a := range slices.Backward(running) {
		a.next, t.attempts = t.attempts, a
	}
	v.lifecycle.reopen(t, running != nil)
	if running != nil {
		return
	}
	v.mover.Reclaim(t.Task)
	queue := t.Queue()
	if queue.Closed() || !v.reservations.holds(t.Task) && (!v.writer.Refit(t.Task) || !v.run.FitsUp(t.Task)) {
		queue = v.run.Top()
	}
	v.writer.Give(t.Task, queue)
	v.turn.Request()
	if !v.writer.Refit(t.Task) {
		v.lifecycle.reject([]*task{t})
		return
	}
	v.checkInputs(t)
}
