package cloud

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// order returns the tasks in an order that respects edges and cores.
func (a *assignment) order() (order []int) {
	waiting := make([]int, a.NumTasks())
	for task := range waiting {
		waiting[task] = len(a.Parents(task))
		if a.before[task] != none {
			waiting[task]++
		} else if waiting[task] == 0 {
			order = append(order, task)
		}
	}
	release := func(task int) {
		if waiting[task]--; waiting[task] == 0 {
			order = append(order, task)
		}
	}
	for i := 0; i < len(order); i++ { //nolint:intrange // it grows
		a.successors(order[i], release)
	}
	return order
}

// successors calls visit for all that wait for a task.
func (a *assignment) successors(task int, visit func(next int)) {
	for _, e := range a.Children(task) {
		visit(e.Child)
	}
	if a.after[task] != none {
		visit(a.after[task])
	}
}

// predecessors calls visit for all that a task waits for.
func (a *assignment) predecessors(task int, visit func(previous int)) {
	for _, e := range a.Parents(task) {
		visit(e.Parent)
	}
	if a.before[task] != none {
		visit(a.before[task])
	}
}

func (a *assignment) earliestFinish(task int) float64 {
	start := a.opens[task]
	for _, e := range a.Parents(task) {
		start = max(start, a.finish[e.Parent]+a.delay(e))
	}
	if before := a.before[task]; before != none {
		start = max(start, a.finish[before])
	}
	return start + a.length[task]
}

func (a *assignment) latestFinish(task int) float64 {
	latest := a.deadline[task] - a.stageOut(task)
	for _, e := range a.Children(task) {
		if !math.IsInf(a.latest[e.Child], 1) {
			latest = min(latest, a.latest[e.Child]-a.length[e.Child]-a.delay(e))
		}
	}
	if next := a.after[task]; next != none && !math.IsInf(a.latest[next], 1) {
		latest = min(latest, a.latest[next]-a.length[next])
	}
	return latest
}

func (a *assignment) retimeAll() {
	order := a.order()
	for _, task := range order {
		a.finish[task] = a.earliestFinish(task)
	}
	for _, task := range slices.Backward(order) {
		a.latest[task] = a.latestFinish(task)
	}
}

// A worklist is tasks, each at most once, by a key.
type worklist struct {
	queue  pq.Queue[struct{}]
	listed []bool // by task
}

func (w *worklist) add(task int, key float64) {
	if !w.listed[task] {
		w.listed[task] = true
		w.queue.Push(pq.Item[struct{}]{Key: key, Tie: task})
	}
}

func (w *worklist) take() (task int) {
	task = w.queue.Pop().Tie
	w.listed[task] = false
	return task
}

func (a *assignment) doubtFinish(task int) { a.forward.add(task, a.finish[task]) }
func (a *assignment) doubtLatest(task int) { a.backward.add(task, -a.finish[task]) }

// touch is for a task that has changed its core, and so its length and the delays of its edges.
func (a *assignment) touch(task int) {
	a.doubtFinish(task)
	a.doubtLatest(task)
	a.successors(task, a.doubtFinish)
	a.predecessors(task, a.doubtLatest)
}

// retime follows the changes since the last call only as far as they reach. Each time is worked out anew from
// all its neighbours whenever one of those has changed, so the order, by finishes, only saves work.
func (a *assignment) retime() {
	if a.retimesAll {
		a.retimeAll()
		return
	}
	for a.forward.queue.Len() > 0 {
		task := a.forward.take()
		if finish := a.earliestFinish(task); finish != a.finish[task] {
			a.finish[task] = finish
			a.successors(task, a.doubtFinish)
		}
	}
	for a.backward.queue.Len() > 0 {
		task := a.backward.take()
		if latest := a.latestFinish(task); latest != a.latest[task] {
			a.latest[task] = latest
			a.predecessors(task, a.doubtLatest)
		}
	}
}
