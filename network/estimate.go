package network

import "math"

// downShare is the share of its bandwidth that a link is taken to have while nothing says that it will carry
// anything again. That makes almost any other way better, and keeps estimates finite.
const downShare = 1e-3

// outlook returns what may be expected of a link now, with no knowledge of failures or repairs to come: a
// bandwidth, and how long a series that is at 0 takes to reach that.
func (n *Network) outlook(id int, link wire) (bandwidth, wait float64) {
	now := n.kernel.Now()
	from := now
	if link.Series != nil {
		from = link.Series.NextNonZero(now)
	}
	if l := n.changes.links[id]; l != nil && now < l.downUntil || math.IsInf(from, 1) {
		return link.Bandwidth * downShare, 0
	}
	return link.bandwidthAt(from), from - now
}

// Estimate returns what a route offers now, given its path at best. Each link has its present bandwidth. One whose series
// is at 0 has that of its next step, and the wait for that counts as latency. One that is down, or at 0 for good, has a thousandth of its best.
func (n *Network) Estimate(route []Hop, best Path) Path {
	path := best
	for _, hop := range route {
		bandwidth, wait := n.outlook(hop.Link, n.topology.unnamed(hop.Link))
		path.Latency, path.Bandwidth = max(path.Latency, wait), min(path.Bandwidth, bandwidth)
	}
	return path
}

// Frozen returns a topology whose links keep the bandwidths of [Network.Estimate]. It is valid until the network's clock moves.
func (n *Network) Frozen() *Topology {
	t := n.topology
	if t.IsFixed() {
		return t
	}
	frozen := *t
	frozen.hasSeries, frozen.failing, frozen.states, frozen.ample = false, nil, nil, nil
	frozen.link = func(id int) wire {
		link := t.link(id)
		link.Bandwidth, _ = n.outlook(id, link)
		link.Series = nil
		return link
	}
	return &frozen
}
