package comm

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const tpdrDetails = `Source: Hsu, Chen and Lan, "Scheduling Contention-Free Irregular Redistributions in Parallelizing
Compilers", 2007. We follow a summary, not the paper. On the example of sdsh's paper, ours costs 33 by size where that
has 34.`

// tpdr (two-phase degree reduction) looks only at the sizes of messages. While some port has more than two left, it
// makes a step of the smallest of each busiest port, and fills that with the largest that are no larger than those.
// What is left then is chains, whose messages go into two steps by turns, each chain's largest into the first.
//
// Where busiest ports are in each other's way, one takes a larger message. For n messages in s steps it mostly takes
// O(n·s) time.
type tpdr struct{}

// Plan implements [brokers.Planner].
func (tpdr) Plan(p *brokers.Problem) (brokers.Plan, error) { return planInSteps(p, tpdrSteps) }

func tpdrSteps(messages []message) (steps [][]message) {
	left := sortedBy(messages, func(m message) float64 { return m.bytes })
	for len(left) > 0 {
		g := newConflicts(left)
		if g.degree <= 2 {
			return append(steps, g.alternate()...)
		}
		var step []message
		step, left = g.reduce()
		steps = append(steps, step)
	}
	return steps
}

// conflicts is the graph whose edges are messages, by rising size, and whose nodes are ports.
type conflicts struct {
	messages []message
	at       map[int][]int // the messages of each port
	ports    []int         // in the order of their smallest messages
	degree   int
	chosen   map[int]int // the message that each port has in the step being made
}

func newConflicts(messages []message) *conflicts {
	g := &conflicts{messages: messages, at: map[int][]int{}, chosen: map[int]int{}}
	for i, m := range messages {
		for _, port := range m.ends() {
			if g.at[port] = append(g.at[port], i); len(g.at[port]) == 1 {
				g.ports = append(g.ports, port)
			}
			g.degree = max(g.degree, len(g.at[port]))
		}
	}
	return g
}

// across returns the other port of a message.
func (g *conflicts) across(m, port int) int { return g.messages[m].ends()[1-port%2] }

func (g *conflicts) busy(port int) bool {
	_, busy := g.chosen[port]
	return busy
}

func (g *conflicts) choose(m int) {
	ends := g.messages[m].ends()
	g.chosen[ends[0]], g.chosen[ends[1]] = m, m
}

func (g *conflicts) inStep(m int) bool {
	chosen, busy := g.chosen[g.messages[m].ends()[0]]
	return busy && chosen == m
}

// reduce returns a step that lowers the degree by one, and the other messages.
func (g *conflicts) reduce() (step, left []message) {
	for _, port := range g.ports {
		if len(g.at[port]) == g.degree && !g.busy(port) {
			g.serve(port, map[int]bool{})
		}
	}
	largest := 0.0
	for i, m := range g.messages {
		if g.inStep(i) {
			largest = m.bytes
		}
	}
	for i, m := range slices.Backward(g.messages) {
		if ends := m.ends(); m.bytes <= largest && !g.busy(ends[0]) && !g.busy(ends[1]) {
			g.choose(i)
		}
	}
	for i, m := range g.messages {
		if g.inStep(i) {
			step = append(step, m)
		} else {
			left = append(left, m)
		}
	}
	return step, left
}

// serve gives a busiest port its smallest message that is free, or else takes one's far end
// from a port that is not busiest, or can be served otherwise. In a bipartite graph that
// always works (Kőnig).
func (g *conflicts) serve(port int, tried map[int]bool) bool {
	if i := slices.IndexFunc(g.at[port], func(m int) bool { return !g.busy(g.across(m, port)) }); i >= 0 {
		g.choose(g.at[port][i])
		return true
	}
	for _, m := range g.at[port] {
		far := g.across(m, port)
		if tried[far] {
			continue
		}
		tried[far] = true
		if rival := g.across(g.chosen[far], far); len(g.at[rival]) < g.degree {
			delete(g.chosen, rival)
		} else if !g.serve(rival, tried) {
			continue
		}
		g.choose(m)
		return true
	}
	return false
}

// alternate puts chains and rings, which have an even length, into two steps or one.
func (g *conflicts) alternate() [][]message {
	steps, done := make([][]message, g.degree), make([]bool, len(g.messages))
	for largest := range slices.Backward(g.messages) {
		for queue := [][2]int{{largest, 0}}; len(queue) > 0; queue = queue[1:] {
			m, step := queue[0][0], queue[0][1]
			if done[m] {
				continue
			}
			done[m], steps[step] = true, append(steps[step], g.messages[m])
			for _, port := range g.messages[m].ends() {
				for _, neighbour := range g.at[port] {
					queue = append(queue, [2]int{neighbour, 1 - step})
				}
			}
		}
	}
	return steps
}
