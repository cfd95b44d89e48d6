package cloud

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const none = -1

// An assignment has some of a problem's tasks in order on cores, and the earliest and latest
// times that follow for all. A task without a core is taken to have its fastest host to itself.
type assignment struct {
	*brokers.Problem
	core           []brokers.Core         // by task; Host is none if it has none
	before, after  []int                  // its neighbours there, or none
	queues         map[brokers.Core][]int // the tasks in order, so their finishes rise
	length, opens  []float64              // by task: its time, and its earliest start for all but other tasks
	least, soonest []float64              // those two, without a core
	leastOut       []float64              // by task: the least time of its files on their way home

	deadline, finish, latest []float64 // by task; the last is a finish too
	forward, backward        worklist  // the tasks whose finish, and whose latest finish, may be out of date
	retimesAll               bool      // for tests: after every change
	watched                  []int     // the tasks that stage files out, or have no child with a deadline as early

	others []sharer // the tasks of the jobs that are planned next

	followers, forerunners relatives // of the path that is being placed
	tried                  []float64 // scratch, by task: its finish on that path, or offPath
	places                 []place   // scratch
}

func newAssignment(p *brokers.Problem) *assignment {
	n := p.NumTasks()
	endless := func() []float64 { return slices.Repeat([]float64{math.Inf(1)}, n) }
	a := &assignment{
		Problem: p, core: slices.Repeat([]brokers.Core{{Host: none}}, n), before: slices.Repeat([]int{none}, n), after: slices.Repeat([]int{none}, n),
		queues: map[brokers.Core][]int{}, least: endless(), soonest: endless(), leastOut: endless(), deadline: endless(), finish: endless(), latest: endless(),
	}
	for task := range n {
		for host := range p.Eligible(task) {
			a.least[task] = min(a.least[task], p.Time(task, host))
			a.leastOut[task] = min(a.leastOut[task], p.StageOutTime(task, host))
			a.soonest[task] = min(a.soonest[task], a.opensOn(task, brokers.Core{Host: host}))
		}
	}
	a.length, a.opens = slices.Clone(a.least), slices.Clone(a.soonest)
	a.forward.listed, a.backward.listed = make([]bool, n), make([]bool, n)
	a.followers, a.forerunners, a.tried = newRelatives(a, later), newRelatives(a, earlier), slices.Repeat([]float64{offPath}, n)
	a.retimeAll()
	return a
}

func (a *assignment) assigned(task int) bool { return a.core[task].Host != none }

// stageOut returns how long a task's files take to get home.
func (a *assignment) stageOut(task int) float64 {
	if !a.StagesOut(task) {
		return 0
	} else if !a.assigned(task) {
		return a.leastOut[task]
	}
	return a.StageOutTime(task, a.core[task].Host)
}

func (a *assignment) opensOn(task int, core brokers.Core) float64 {
	return max(a.Release(task, core.Host), a.FreeAt(core))
}

func (a *assignment) edgeTime(e brokers.Edge, from, to int) float64 {
	if from == none || to == none {
		return a.MeanEdgeTime(e)
	}
	return a.EdgeTime(e, from, to)
}

func (a *assignment) delay(e brokers.Edge) float64 {
	return a.edgeTime(e, a.core[e.Parent].Host, a.core[e.Child].Host)
}

// overBy returns how far a time is past a limit, or 0 if by no more than rounding.
func overBy(time, limit float64) float64 {
	if math.IsInf(time, 1) {
		return time
	} else if time <= limit+math.Abs(limit)*1e-12 {
		return 0
	}
	return brokers.Rounded(time - limit)
}

// lateness returns the most by which a task misses its deadline. One that is not watched has a child that misses its own by no less.
func (a *assignment) lateness() (late float64) {
	for _, task := range a.watched {
		late = max(late, overBy(a.finish[task]+a.stageOut(task), a.deadline[task]))
	}
	return late
}

// criticalParent returns the unassigned parent whose data would come last, or none.
func (a *assignment) criticalParent(task int) int {
	parent, last := none, -1.0
	for _, e := range a.Parents(task) {
		if arrival := brokers.Rounded(a.finish[e.Parent] + a.delay(e)); !a.assigned(e.Parent) && arrival > last {
			parent, last = e.Parent, arrival
		}
	}
	return parent
}

func (a *assignment) link(before, after int) {
	if before != none {
		a.after[before] = after
		a.doubtLatest(before)
	}
	if after != none {
		a.before[after] = before
		a.doubtFinish(after)
	}
}

// neighbours returns the tasks on either side of a place in a queue, or none.
func neighbours(queue []int, index int) (before, after int) {
	before, after = none, none
	if index > 0 {
		before = queue[index-1]
	}
	if index < len(queue) {
		after = queue[index]
	}
	return before, after
}

func (a *assignment) put(path []int, at place) {
	a.StopIfCancelled()
	before, after := neighbours(a.queues[at.core], at.index)
	a.queues[at.core] = slices.Insert(a.queues[at.core], at.index, path...)
	for _, task := range path {
		a.core[task], a.length[task], a.opens[task] = at.core, a.Time(task, at.core.Host), a.opensOn(task, at.core)
		a.link(before, task)
		a.touch(task)
		before = task
	}
	a.link(before, after)
	a.retime()
}

// takeBack leaves the times as they are, for the next put to work out.
func (a *assignment) takeBack(path []int, at place) {
	a.queues[at.core] = slices.Delete(a.queues[at.core], at.index, at.index+len(path))
	a.link(neighbours(a.queues[at.core], at.index))
	for _, task := range path {
		a.core[task].Host, a.before[task], a.after[task] = none, none, none
		a.length[task], a.opens[task] = a.least[task], a.soonest[task]
		a.touch(task)
	}
}

func (a *assignment) runs() []brokers.Run {
	runs := make([]brokers.Run, a.NumTasks())
	for i, task := range a.order() {
		runs[i] = brokers.Run{Task: task, Cores: []brokers.Core{a.core[task]}}
	}
	return runs
}
