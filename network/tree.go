package network

import (
	"fmt"
	"slices"
	"strconv"
)

// Tree makes the endpoints the leaves of a tree of switches, with links like the
// given one. Each switch joins the next arity (2 or more) nodes of the level below,
// and the last of a level those that are left, up to a single root.
//
// A link is named after its lower end: an endpoint, or "switchL.N" for the Nth
// switch of level L, both from 1. Going up is forward. Routes are unique.
func Tree(endpoints []string, arity int, each Link) *Topology {
	if arity < 2 { // no level would have fewer nodes than the one below
		flat := Star(endpoints, each)
		flat.check = func(int) error { return fmt.Errorf("a tree's arity must be at least 2, not %d", arity) }
		return flat
	}
	r := treeRouter{len(endpoints), min(arity, max(2, len(endpoints)))}
	name := func(id int) string {
		if id < r.endpoints {
			return endpoints[id]
		}
		return "switch" + strconv.Itoa(id/r.endpoints) + "." + strconv.Itoa(id%r.endpoints+1)
	}
	longest, _ := r.AppendRoute(nil, 0, max(0, r.endpoints-1))
	exists := func(id int) bool {
		last := r.endpoints - 1
		for range id / r.endpoints {
			last /= r.arity
		}
		return id%r.endpoints <= last
	}
	t, ids := alike(each, r.endpoints, r), len(longest)/2*r.endpoints
	t.name, t.ids, t.uniform = tabulated(name, ids), those(ids, exists), r.endpoints <= r.arity
	return t
}

// FatTree is a [Tree] in which a link's bandwidth is the given one times the number
// of endpoints below it. It is the full-bandwidth case of Leiserson's fat-tree, with
// each bundle of wires as one link.
func FatTree(endpoints []string, arity int, each Link) *Topology {
	t, n := Tree(endpoints, arity, each), len(endpoints)
	if arity < 2 {
		return t // which does not pass its check
	}
	full := []int{1} // by level: the endpoints below any node but the last
	for below := min(arity, n); below < n; below *= arity {
		full = append(full, below)
	}
	t.link = func(id int) wire {
		link, below := each.wire(), full[id/n]
		link.Bandwidth *= float64(min(below, n-id%n*below))
		return link
	}
	// Whatever crosses an upper link also crosses, in the same direction, the link of one
	// endpoint below it. Together those carry no more than it can. That holds at all times: they
	// follow one series, and a link that fails has no flows.
	t.ample = func(id int) bool { return n <= id && id < firstAttachmentLink }
	return t
}

// In a treeRouter, link l·endpoints + n leads up from node n of level l. The
// endpoints are level 0.
type treeRouter struct{ endpoints, arity int }

func (r treeRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	levels := 0
	for up, down := src, dst; up != down; up, down, levels = up/r.arity, down/r.arity, levels+1 {
		route = append(route, Hop{Link: levels*r.endpoints + up})
	}
	top := len(route)
	for level := range levels {
		route, dst = append(route, Hop{Link: level*r.endpoints + dst, Reverse: true}), dst/r.arity
	}
	slices.Reverse(route[top:])
	return route, true
}
