package brokers

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

func (p *Problem) newOutsideInput(parent *state.Task, datum int, bytes float64) outsideInput {
	if !parent.Placed() { // another broker has it, and nobody knows where it will run
		return outsideInput{parent, datum, noData, state.NoStore}
	} else if p.run.HasStores() {
		return outsideInput{parent, datum, bytes, p.run.StoreOf(parent)}
	}
	return outsideInput{parent, datum, bytes, state.NoStore}
}

// ancestorsOf returns the problem's tasks that an outside task waits for, directly or by way of
// other outside ones. Whatever needs it must be planned after those.
func (p *Problem) ancestorsOf(t *state.Task, known map[*state.Task][]int) []int {
	found, done := known[t]
	if done || !t.Orders() {
		return found
	}
	for _, d := range t.Inputs() {
		if parent := t.Job().Task(d.Parent); p.has(parent) {
			found = append(found, parent.Mark())
		} else {
			found = append(found, p.ancestorsOf(parent, known)...)
		}
	}
	slices.Sort(found)
	known[t] = slices.Compact(found)
	return known[t]
}

// linkParents merges the dependencies between each two tasks into one edge.
func (p *Problem) linkParents(dependencies int) []Edge {
	edges := make([]Edge, 0, dependencies)
	lastEdgeFrom := slices.Repeat([]int{-1}, len(p.tasks))
	ancestors := map[*state.Task][]int{}
	p.parents = make([][]Edge, len(p.tasks))
	for child, t := range p.tasks {
		first := len(edges)
		link := func(parent int, bytes float64) {
			if lastEdgeFrom[parent] < first {
				lastEdgeFrom[parent] = len(edges)
				edges = append(edges, Edge{Parent: parent, Child: child, largest: noData})
			}
			e := &edges[lastEdgeFrom[parent]]
			e.Bytes, e.largest = e.Bytes+max(0, bytes), max(e.largest, bytes)
		}
		for _, d := range t.Inputs() {
			parent, bytes := t.Job().Task(d.Parent), float64(noData)
			if d.Datum != entities.NoDatum {
				bytes = t.Job().Spec().Data()[d.Datum].Bytes
			}
			if !p.has(parent) {
				if p.outside == nil {
					p.outside = map[int][]outsideInput{}
				}
				p.outside[child] = append(p.outside[child], p.newOutsideInput(parent, d.Datum, bytes))
				for _, ancestor := range p.ancestorsOf(parent, ancestors) {
					link(ancestor, noData)
				}
				continue
			}
			link(parent.Mark(), bytes)
		}
		p.parents[child] = slices.Clip(edges[first:])
	}
	return edges
}

func (p *Problem) linkChildren(edges []Edge) {
	counts, room := make([]int, len(p.tasks)), make([]Edge, len(edges))
	for _, e := range edges {
		counts[e.Parent]++
	}
	p.children = make([][]Edge, len(p.tasks))
	for task, count := range counts {
		p.children[task], room = room[:0:count], room[count:]
	}
	for _, e := range edges {
		p.children[e.Parent] = append(p.children[e.Parent], e)
	}
}

func (p *Problem) sortTopologically() {
	waiting := make([]int, len(p.tasks))
	p.order = make([]int, 0, len(p.tasks))
	for task := range p.tasks {
		if waiting[task] = len(p.parents[task]); waiting[task] == 0 {
			p.order = append(p.order, task)
		}
	}
	for i := 0; i < len(p.order); i++ {
		for _, e := range p.children[p.order[i]] {
			if waiting[e.Child]--; waiting[e.Child] == 0 {
				p.order = append(p.order, e.Child)
			}
		}
	}
}
