package environment

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// taskGraphs are the jobs in flight, with the figures of their tasks as of their arrival.
type taskGraphs struct {
	nodes map[brokers.Task]*taskNode
	jobs  [][]taskNode // by arrival

	meanSum, meanCount float64 // of all tasks so far

	shown []*taskNode
}

type taskNode struct {
	task          brokers.Task
	mean, level   float64
	height, width float32 // its b-level and its cores, as they are shown
	parents       []*taskNode
	children      []taskEdge

	booking *coreBooking // its latest
	row     int          // in shown, if it is there
}

type taskEdge struct {
	child *taskNode
	time  float64
}

// nodeOf returns the node of a task that needs a place. The first call for a job adds all of it.
func (g *taskGraphs) nodeOf(view *brokers.View, task brokers.Task) *taskNode {
	if g.nodes[task] == nil {
		g.addJob(view, task.OfJob())
	}
	return g.nodes[task]
}

func (g *taskGraphs) addJob(view *brokers.View, job brokers.Job) {
	tasks := slices.DeleteFunc(slices.Collect(job.Tasks()), func(t brokers.Task) bool { return !t.NeedsPlace() })
	problem, _ := view.ProblemOf(tasks) // no task of the job that needs a place is missing
	means, levels, nodes := problem.MeanTimes(), problem.BottomLevels(), make([]taskNode, len(tasks))
	highest := slices.Max(levels)
	for i, task := range tasks {
		node := &nodes[i]
		node.task, node.mean, node.level = task, means[i], brokers.Rounded(levels[i])
		node.height, node.width = partOf(levels[i], highest), saturated(float64(task.Cores()*task.Nodes()), 1)
		for _, e := range problem.Children(i) {
			node.children = append(node.children, taskEdge{&nodes[e.Child], problem.MeanEdgeTime(e)})
			nodes[e.Child].parents = append(nodes[e.Child].parents, node)
		}
		g.nodes[task] = node
		if means[i] < math.Inf(1) {
			g.meanSum, g.meanCount = g.meanSum+means[i], g.meanCount+1
		}
	}
	g.jobs = append(g.jobs, nodes)
}

func (g *taskGraphs) dropEnded() {
	g.jobs = slices.DeleteFunc(g.jobs, func(job []taskNode) bool {
		if job[0].task.Valid() {
			return false
		}
		for i := range job {
			delete(g.nodes, job[i].task)
		}
		return true
	})
}

// unit returns the time against which all others are shown.
func (g *taskGraphs) unit() float64 {
	if g.meanSum == 0 {
		return 1
	}
	return g.meanSum / g.meanCount
}

// around returns up to so many tasks: breadth first from each of the ready ones in turn, and then from those of each job.
func (g *taskGraphs) around(ready []*taskNode, most int) []*taskNode {
	g.shown = g.shown[:0]
	for i := 0; i < len(ready) && len(g.shown) < most; i++ {
		g.spread(ready[i], most)
	}
	for i := 0; i < len(g.jobs) && len(g.shown) < most; i++ {
		job := g.jobs[i]
		if job[0].task.OfJob().Ended() {
			continue
		}
		for k := 0; k < len(job) && len(g.shown) < most; k++ {
			g.spread(&job[k], most)
		}
	}
	return g.shown
}

func (g *taskGraphs) spread(from *taskNode, most int) {
	next := len(g.shown)
	for g.show(from); next < len(g.shown); next++ {
		node := g.shown[next]
		for i := 0; i < len(node.children) && len(g.shown) < most; i++ {
			g.show(node.children[i].child)
		}
		for i := 0; i < len(node.parents) && len(g.shown) < most; i++ {
			g.show(node.parents[i])
		}
	}
}

func (g *taskGraphs) show(node *taskNode) {
	if _, shown := g.rowOf(node); !shown {
		node.row, g.shown = len(g.shown), append(g.shown, node)
	}
}

// rowOf returns where the last call of around has put a task.
func (g *taskGraphs) rowOf(node *taskNode) (row int, shown bool) {
	return node.row, node.row < len(g.shown) && g.shown[node.row] == node
}
