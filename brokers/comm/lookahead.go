package comm

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const lookaheadDetails = `Source: Bhat et al. (see fef).`

// lookahead counts only onward sends to hosts that are still to be reached. It takes O(n³) time at worst.
func lookahead(b *brokers.Broadcast) []brokers.Send {
	c, left := newCut(b), count(b.NumHosts())[1:]
	onward := make([]float64, b.NumHosts())
	for len(left) > 0 {
		leastOnward := math.Inf(1)
		for _, host := range left {
			onward[host] = 0
			if len(left) > 1 {
				onward[host] = b.Time(host, c.cheapestFrom(host))
			}
			leastOnward = min(leastOnward, onward[host])
		}
		best, least := brokers.Send{To: left[0]}, math.Inf(1)
		for from, reached := range c.reached {
			if !reached || brokers.Rounded(c.free[from]+b.Time(from, c.cheapestFrom(from))+leastOnward) >= least {
				continue
			}
			for _, to := range c.nearest[from] {
				end := c.free[from] + b.Time(from, to)
				if brokers.Rounded(end+leastOnward) > least {
					break
				}
				if score := brokers.Rounded(end + onward[to]); !c.reached[to] && (score < least || score == least && from == best.From && to < best.To) {
					best, least = brokers.Send{From: from, To: to}, score
				}
			}
		}
		c.add(best)
		left = slices.DeleteFunc(left, func(host int) bool { return host == best.To })
	}
	return c.sends
}
