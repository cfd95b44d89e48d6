package dag

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A mergedGraph groups a problem's tasks into nodes, each numbered like one of its
// members. The nodes stay acyclic, and members are in an order that they can run in.
type mergedGraph struct {
	problem       *brokers.Problem
	means, bottom []float64 // by task
	node          []int     // by task
	members       [][]int   // by node; empty for a number that is not in use
}

func newMergedGraph(p *brokers.Problem) *mergedGraph {
	g := &mergedGraph{problem: p, means: p.MeanTimes(), bottom: p.BottomLevels(), node: make([]int, p.NumTasks()), members: make([][]int, p.NumTasks())}
	alone := make([]int, p.NumTasks())
	for task := range alone {
		alone[task], g.node[task], g.members[task] = task, task, alone[task:task+1:task+1]
		g.bottom[task] = brokers.Rounded(g.bottom[task])
	}
	return g
}

// merge puts node b's tasks after node a's.
func (g *mergedGraph) merge(a, b int) (undo func()) {
	first, second := g.members[a], g.members[b]
	assign := func(node int) {
		for _, task := range second {
			g.node[task] = node
		}
	}
	g.members[a], g.members[b] = append(first, second...), nil
	assign(a)
	return func() {
		g.members[a], g.members[b] = first, second
		assign(b)
	}
}

func (g *mergedGraph) mergeChains() {
	p := g.problem
	for _, task := range p.Order() {
		if len(p.Parents(task)) != 1 {
			continue
		}
		parent := p.Parents(task)[0].Parent
		isLink := len(p.Children(task)) == 1 || len(p.Parents(parent)) == 1
		if len(p.Children(parent)) == 1 && isLink && p.Copyable(parent) && p.Copyable(task) {
			g.merge(g.node[parent], task)
		}
	}
}

// inOrder yields the nodes, parents first, and otherwise by the least rank of their
// members. Waiting and ready are scratch.
func (g *mergedGraph) inOrder(waiting []int, ready *pq.Queue[struct{}], rank []int) iter.Seq[int] {
	offer := func(node int) {
		least := math.MaxInt
		for _, task := range g.members[node] {
			least = min(least, rank[task])
		}
		ready.Push(pq.Item[struct{}]{Key: float64(least), Tie: node})
	}
	return func(yield func(int) bool) {
		clear(waiting)
		for task, node := range g.node {
			for _, e := range g.problem.Parents(task) {
				if g.node[e.Parent] != node {
					waiting[node]++
				}
			}
		}
		for node, members := range g.members {
			if len(members) > 0 && waiting[node] == 0 {
				offer(node)
			}
		}
		for ready.Len() > 0 {
			node := ready.Pop().Tie
			if !yield(node) {
				return
			}
			for e := range g.edgesOut(node) {
				if waiting[g.node[e.Child]]--; waiting[g.node[e.Child]] == 0 {
					offer(g.node[e.Child])
				}
			}
		}
	}
}

func (g *mergedGraph) edgesOut(node int) iter.Seq[brokers.Edge] {
	return func(yield func(brokers.Edge) bool) {
		for _, task := range g.members[node] {
			for _, e := range g.problem.Children(task) {
				if g.node[e.Child] != node && !yield(e) {
					return
				}
			}
		}
	}
}

// A timing is a node's length and slack in mean times, and its depth. Nodes of one
// depth have no path between them, so merging them makes no cycle.
type timing struct {
	length, slack float64
	depth         int
}

func (g *mergedGraph) timings() []timing {
	n := len(g.node)
	order := slices.Collect(g.inOrder(make([]int, n), new(pq.Queue[struct{}]), g.node))
	timings, top, bottom := make([]timing, n), make([]float64, n), make([]float64, n)
	longest := 0.0
	for _, node := range order {
		for _, task := range g.members[node] {
			timings[node].length += g.means[task]
		}
		for e := range g.edgesOut(node) {
			child := g.node[e.Child]
			top[child] = max(top[child], top[node]+timings[node].length+g.problem.MeanEdgeTime(e))
			timings[child].depth = max(timings[child].depth, timings[node].depth+1)
		}
		longest = max(longest, top[node]+timings[node].length)
	}
	for _, node := range slices.Backward(order) {
		for e := range g.edgesOut(node) {
			bottom[node] = max(bottom[node], g.problem.MeanEdgeTime(e)+bottom[g.node[e.Child]])
		}
		bottom[node] += timings[node].length
		timings[node].slack = longest - top[node] - bottom[node]
	}
	return timings
}

func (g *mergedGraph) canMerge(a, b int, timings []timing) bool {
	return a != b && timings[a].depth == timings[b].depth && g.problem.Copyable(a) && g.problem.Copyable(b)
}

// nextBranches picks two children of one node such that b can wait for the whole of
// a. Of those it picks the pair with the most time on their edges from that node,
// each node offering only its child of most slack as b.
func (g *mergedGraph) nextBranches() (a, b int, found bool) {
	timings, most := g.timings(), 0.0
	for node := range g.members {
		var slackest brokers.Edge
		patient := -1
		for e := range g.edgesOut(node) {
			if child := g.node[e.Child]; patient < 0 || timings[child].slack > timings[patient].slack {
				patient, slackest = child, e
			}
		}
		for e := range g.edgesOut(node) {
			other, saved := g.node[e.Child], g.problem.MeanEdgeTime(e)+g.problem.MeanEdgeTime(slackest)
			if saved > most && timings[patient].slack > timings[other].length && g.canMerge(other, patient, timings) {
				a, b, most, found = other, patient, saved, true
			}
		}
	}
	return a, b, found
}

// nextParents picks the two parents of a task whose data would be last, given when
// each finished in the last schedule. Of all tasks it picks the one that would gain
// most if those ran one after the other on its own host.
func (g *mergedGraph) nextParents(finish []float64) (a, b int, found bool) {
	p, timings, most := g.problem, g.timings(), 0.0
	for task, node := range g.node {
		last, second, lastAt, secondAt := -1, -1, 0.0, 0.0
		for _, e := range p.Parents(task) {
			switch at := finish[e.Parent] + p.MeanEdgeTime(e); {
			case g.node[e.Parent] == node:
			case at > lastAt:
				last, second, lastAt, secondAt = e.Parent, last, at, lastAt
			case at > secondAt:
				second, secondAt = e.Parent, at
			}
		}
		if second < 0 || !g.canMerge(g.node[last], g.node[second], timings) {
			continue
		}
		if finish[last] < finish[second] {
			last, second = second, last
		}
		// One of the two is local anyway, so the earlier arrival is what the task waits for.
		together := max(finish[last], finish[second]+timings[g.node[last]].length)
		if gain := secondAt - together - timings[node].slack; gain > most {
			a, b, most, found = g.node[second], g.node[last], gain, true
		}
	}
	return a, b, found
}
