package comm

import (
	"cmp"

	"github.com/gridloom/gridloom/brokers"
)

const nodeReplacementDetails = `It ignores what transfers cost. Source: section 3 of Chen et al. (see in-order).`

// nodeReplacement gives each block in turn the first free host of the site with which it exchanges most bytes. Ties go
// to the site with more free hosts, then to the earlier. For n blocks of k pieces on c sites it takes O(n·(k + c))
// time.
type nodeReplacement struct{}

// Plan implements [brokers.Planner].
func (nodeReplacement) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return placeBlocks(p, func(l *layout) []int {
		free, hosts := l.clusters(), make([]int, len(l.tasks))
		bytes := make([]float64, len(free))
		for block, pieces := range l.pieces {
			clear(bytes)
			for _, piece := range pieces {
				bytes[p.Host(piece.host).SiteIndex()] += piece.bytes
			}
			best := -1
			for site := range free {
				if len(free[site]) > 0 && (best < 0 || cmp.Or(cmp.Compare(bytes[site], bytes[best]), len(free[site])-len(free[best])) > 0) {
					best = site
				}
			}
			hosts[block], free[best] = free[best][0], free[best][1:]
		}
		return hosts
	})
}
