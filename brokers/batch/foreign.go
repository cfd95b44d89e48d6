package batch

import "github.com/gridloom/gridloom/internal/resource"

// A foreignLoad is what other brokers have placed on a node. Its end may be no news to this
// one, which so has to come back and look.
type foreignLoad struct {
	resource.Amounts
	units      resource.Counts // whole ones, as how its shares are packed is not known
	since, end float64
}

// bookForeign books a node's foreign load anew, if it has changed or should have left.
func (c *cluster) bookForeign(n *node) {
	cores := n.host.Load() - n.own.Cores
	for window := range n.host.Reservations() {
		if window.Start <= c.now { // they are its holders, and leave with it
			cores = 0
		}
		break
	}
	if old := n.foreign; cores != old.Cores || cores > 0 && old.end <= c.now {
		if len(n.pool.nodes) > 1 {
			c.split(n.pool, func(other *node) aspect {
				if other == n {
					return aspect{alone: n}
				}
				return aspect{grain: other.pool.grain}
			})
		}
		n.pool.addForeign(c.now, old, -1)
		n.foreign = c.foreignOn(n, cores)
		n.pool.addForeign(c.now, n.foreign, +1)
		c.eased, c.upset = true, true
	}
	if n.foreign.Cores > 0 {
		c.nextLook = min(c.nextLook, n.foreign.end)
	}
}

// foreignOn expects new tasks to take the mean estimate of those on the host. Those that stay on
// get an eighth of their time so far, so that the looks grow rarer.
func (c *cluster) foreignOn(n *node, cores int) (f foreignLoad) {
	const leastStay = 1 // second
	if cores == 0 {
		return f
	}
	f.Amounts, f.since = n.host.Placed().Capped(n.host.Capacity()), c.now
	f.units = n.host.PlacedResources().Beyond(n.units)
	f.Add(n.own, -1)
	f.Raise(resource.Amounts{})
	stay := n.host.Backlog() / float64(n.host.Load())
	if cores <= n.foreign.Cores {
		f.since = n.foreign.since
		stay = max(n.foreign.end-c.now, (c.now-f.since)/8)
	}
	f.end = resource.EndOf(c.now, max(stay, leastStay))
	return f
}

// othersAtWork reports false only if every node's load is that of the broker's own jobs. Those come
// and go with a change of load, so a node whose load has not changed is as it was.
func (c *cluster) othersAtWork() bool {
	changed, known := c.loads.Changed(c.view)
	if !known || c.shared {
		return true
	}
	for _, host := range changed {
		if n := c.nodeOf(host); n != nil && n.host.Load() != n.own.Cores {
			return true
		}
	}
	return false
}
