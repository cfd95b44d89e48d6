package network

import "math"

// An Annex is a further endpoint of a topology, such as a storage node.
type Annex struct {
	// Node is the endpoint of the base topology whose routes it has, unless it has Links.
	Node int
	// Links, if not nil, are its own links, to the endpoints that are the keys. It can
	// reach no others.
	Links map[int]Link
	// Disk, if not nil, is crossed by everything that enters or leaves it.
	Disk *Link
}

// Links of annexes are numbered from here, above those of any topology.
const firstAnnexLink = 1 << 50

// WithAnnexes returns a topology of the first so many endpoints of t, followed by the
// annexes. [Topology.Uniform] goes on to speak of the first alone.
func (t *Topology) WithAnnexes(endpoints int, annexes []Annex) *Topology {
	changed := *t
	changed.router, changed.annexed = annexRouter{t.router, endpoints, annexes}, true
	changed.link = func(id int) Link {
		if id < firstAnnexLink {
			return t.link(id)
		}
		annex, end := &annexes[(id-firstAnnexLink)/(endpoints+1)], (id-firstAnnexLink)%(endpoints+1)
		if end == endpoints {
			return *annex.Disk
		}
		return annex.Links[end]
	}
	return &changed
}

type annexRouter struct {
	base      Router
	endpoints int
	annexes   []Annex
}

func (r annexRouter) AppendRoute(route []Hop, src, dst int) (_ []Hop, found bool) {
	if max(src, dst) < r.endpoints {
		return r.base.AppendRoute(route, src, dst)
	} else if src == dst {
		return route, true
	}
	route = r.appendDisk(route, src)
	switch from, to := r.node(src), r.node(dst); {
	case from == noNode:
		route, found = r.appendOwn(route, src, dst, true)
	case to == noNode:
		route, found = r.appendOwn(route, dst, src, false)
	case from == to:
		found = true
	default:
		route, found = r.base.AppendRoute(route, from, to)
	}
	return r.appendDisk(route, dst), found
}

const noNode = math.MinInt

func (r annexRouter) node(endpoint int) int {
	switch {
	case endpoint < r.endpoints:
		return endpoint
	case r.annexes[endpoint-r.endpoints].Links != nil:
		return noNode
	default:
		return r.annexes[endpoint-r.endpoints].Node
	}
}

func (r annexRouter) linkID(annex, end int) int {
	return firstAnnexLink + (annex-r.endpoints)*(r.endpoints+1) + end
}

func (r annexRouter) appendOwn(route []Hop, annex, other int, leaving bool) ([]Hop, bool) {
	if _, linked := r.annexes[annex-r.endpoints].Links[other]; !linked || other >= r.endpoints {
		return route, false
	}
	return append(route, Hop{Link: r.linkID(annex, other), Reverse: leaving}), true
}

func (r annexRouter) appendDisk(route []Hop, endpoint int) []Hop {
	if endpoint < r.endpoints || r.annexes[endpoint-r.endpoints].Disk == nil {
		return route
	}
	return append(route, Hop{Link: r.linkID(endpoint, r.endpoints)})
}
