package comm

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const grDetails = `Source: section 4.1 of Chen et al. (see in-order). They pair blocks with clusters, which is the same
where a cluster's hosts cost alike.`

// gr (global reordering) takes each pair whose block and host are both still free. Ties go to the earlier block, then
// the earlier host. Once the costs are known, n blocks on m hosts take O(n²m) time at worst.
type gr struct{}

// Plan implements [brokers.Planner].
func (gr) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return placeBlocks(p, func(l *layout) []int {
		a := newAssignment(l.costs())
		a.complete()
		return a.hosts
	})
}

// An assignment is hosts for some blocks.
type assignment struct {
	costs [][]float64
	hosts []int // by block, or unassigned
	taken []bool
}

const unassigned = -1

func newAssignment(costs [][]float64) *assignment {
	return &assignment{costs, slices.Repeat([]int{unassigned}, len(costs)), make([]bool, len(costs[0]))}
}

func (a *assignment) take(block, host int) { a.hosts[block], a.taken[host] = host, true }

// cheapest returns the block's best free host among some, which must have one.
func (a *assignment) cheapest(block int, hosts []int) int {
	best, costs := unassigned, a.costs[block]
	for _, host := range hosts {
		if !a.taken[host] && (best == unassigned || costs[host] < costs[best]) {
			best = host
		}
	}
	return best
}

// complete places the other blocks by the rule of GR. Each waits under its cheapest cost,
// which can only have risen by the time that its turn comes.
func (a *assignment) complete() {
	var waiting pq.Queue[struct{}]
	all := count(len(a.taken))
	for block, host := range a.hosts {
		if host == unassigned {
			waiting.Push(pq.Item[struct{}]{Tie: block})
		}
	}
	for waiting.Len() > 0 {
		next := waiting.Pop()
		host := a.cheapest(next.Tie, all)
		if cost := a.costs[next.Tie][host]; cost > next.Key {
			waiting.Push(pq.Item[struct{}]{Key: cost, Tie: next.Tie})
		} else {
			a.take(next.Tie, host)
		}
	}
}
