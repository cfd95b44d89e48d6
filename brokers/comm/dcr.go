package comm

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const dcrDetails = `A site claims as many blocks as it has hosts, and gets those that no other claims. Source: section
4.2 of Chen et al. (see in-order).`

// dcr (divide-and-conquer reordering) gives ties to the earlier block. A block's cost at a site is that on its best
// host, and it takes the cheapest free host there. It takes as long as [gr].
type dcr struct{}

// Plan implements [brokers.Planner].
func (dcr) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return placeBlocks(p, func(l *layout) []int {
		a := newAssignment(l.costs())
		claims, costs := make([][][]int, len(l.tasks)), make([]float64, len(l.tasks))
		for _, cluster := range slices.DeleteFunc(l.clusters(), func(hosts []int) bool { return hosts == nil }) {
			blocks := count(len(l.tasks))
			for block := range blocks {
				costs[block] = a.costs[block][a.cheapest(block, cluster)]
			}
			slices.SortFunc(blocks, func(x, y int) int { return cmp.Or(cmp.Compare(costs[x], costs[y]), x-y) })
			for _, block := range blocks[:min(len(blocks), len(cluster))] {
				claims[block] = append(claims[block], cluster)
			}
		}
		for block, clusters := range claims {
			if len(clusters) == 1 {
				a.take(block, a.cheapest(block, clusters[0]))
			}
		}
		a.complete()
		return a.hosts
	})
}
