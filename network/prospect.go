package network

import (
	"math"
	"slices"
)

// Prospect returns what a transfer that started now may expect. Under [Fair], that is an equal share of each link with
// the transfers that are on it. Links that change count as for [Network.Estimate].
func (n *Network) Prospect(src, dst int) (path Path) {
	n.route, path = n.topology.FindPath(n.route, src, dst)
	if n.topology.Changes(n.route) {
		path = n.Estimate(n.route, path)
	}
	for i := 0; i < len(n.route) && n.model == Fair; i++ {
		hop := n.route[i]
		link := n.topology.unnamed(hop.Link)
		if c := n.channels.find(hop.resource(link)); c != nil && !c.unshared {
			bandwidth, _ := n.outlook(hop.Link, link)
			path.Bandwidth = min(path.Bandwidth, bandwidth/float64(c.flows+1))
		}
	}
	return path
}

// JointPath returns what several sources together offer a transfer that has the network to itself. Each in turn takes what the earlier ones
// leave of its route, and its latency counts by that share.
func (n *Network) JointPath(srcs []int, dst int) (joint Path) {
	taken := map[Resource]float64{}
	for _, src := range srcs {
		var path Path
		n.route, path = n.topology.FindPath(n.route, src, dst)
		path = n.Estimate(n.route, path)
		for _, hop := range n.route {
			if link := n.topology.unnamed(hop.Link); n.model == Fair && link.Sharing != Unshared {
				bandwidth, _ := n.outlook(hop.Link, link)
				path.Bandwidth = min(path.Bandwidth, max(0, bandwidth-taken[hop.resource(link)]))
			}
		}
		if math.IsInf(path.Bandwidth, 1) {
			return path
		}
		for _, hop := range n.route {
			taken[hop.resource(n.topology.unnamed(hop.Link))] += path.Bandwidth
		}
		joint.Latency, joint.Bandwidth = joint.Latency+float64(path.Latency*path.Bandwidth), joint.Bandwidth+path.Bandwidth
	}
	joint.Latency /= joint.Bandwidth
	return joint
}

// IsSevered reports whether a link of a route has failed for good.
func (n *Network) IsSevered(src, dst int) bool {
	n.route, _ = n.topology.AppendRoute(n.route[:0], src, dst)
	return slices.ContainsFunc(n.route, func(hop Hop) bool {
		l := n.changes.links[hop.Link]
		return l != nil && math.IsInf(l.downUntil, 1)
	})
}
