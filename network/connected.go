package network

import "slices"

// JoinsAll reports whether an endpoint is known to have routes to and from all that are not
// attachments, so that a caller need not look for each. Of a [Router] of your own nothing is known.
func (t *Topology) JoinsAll(endpoint int) bool { return joinsAll(t.router, endpoint) }

func joinsAll(router Router, endpoint int) bool {
	switch r := router.(type) {
	case starRouter, completeRouter, pairRouter, treeRouter, lattice:
		return true
	case *graphRouter:
		return !slices.ContainsFunc(r.tree(0), func(b branch) bool { return b.parent == unreached })
	case aliasRouter:
		return joinsAll(r.base, r.resolve(endpoint))
	case attachmentRouter:
		if node := r.node(endpoint); node != noNode {
			return joinsAll(r.base, node)
		}
		for other := range r.endpoints {
			if _, linked := r.attachments[endpoint-r.endpoints].Links[other]; !linked {
				return false
			}
		}
		return true
	}
	return false
}
