package network

import (
	"slices"
	"sync/atomic"
)

// An Edge is a link between two nodes. Going from From to To is forward.
type Edge struct {
	From, To int
	Link
}

// Graph returns the topology of any graph. Nodes 0 to endpoints−1 are the
// endpoints, and higher ones are switches; both pass traffic on.
//
// A route is a path of fewest links. Among those, it takes at each node from the
// source on the link that is listed first.
func Graph(endpoints int, edges []Edge) *Topology {
	links := make([]Link, len(edges))
	nodes := endpoints
	for i, e := range edges {
		links[i] = e.Link
		nodes = max(nodes, e.From+1, e.To+1)
	}
	t := Routed(links, newGraphRouter(nodes, edges))
	t.check = checking(endpoints, links...)
	return t
}

// An arc is a hop and the node at its far end.
type arc struct {
	hop  Hop
	node int
}

// graphRouter searches breadth first, once for each node that is asked about.
// Most hosts hang from a switch by a single link and are on nobody else's route;
// these leaves stay out of the search, so that its cost and memory follow the
// number of switches.
type graphRouter struct {
	inner  []int   // by node: its number among the inner nodes, or -1 for a leaf
	uplink []arc   // by node, for leaves
	arcs   [][]arc // by inner number, to inner numbers
	trees  []atomic.Pointer[[]branch]
}

// A branch is how a search reached an inner node: by arcs[parent][arc].
type branch struct{ parent, arc int32 }

const unreached = -1

func newGraphRouter(nodes int, edges []Edge) *graphRouter {
	all := make([][]arc, nodes)
	for id, e := range edges {
		all[e.From] = append(all[e.From], arc{Hop{Link: id}, e.To})
		all[e.To] = append(all[e.To], arc{Hop{Link: id, Reverse: true}, e.From})
	}
	r := &graphRouter{inner: make([]int, nodes), uplink: make([]arc, nodes)}
	for node, arcs := range all {
		if len(arcs) == 1 && len(all[arcs[0].node]) > 1 {
			r.inner[node], r.uplink[node] = -1, arcs[0]
		} else {
			r.inner[node] = len(r.arcs)
			r.arcs = append(r.arcs, nil)
		}
	}
	for node, arcs := range all {
		for _, a := range arcs {
			if from, to := r.inner[node], r.inner[a.node]; from >= 0 && to >= 0 {
				r.arcs[from] = append(r.arcs[from], arc{a.hop, to})
			}
		}
	}
	r.trees = make([]atomic.Pointer[[]branch], len(r.arcs))
	return r
}

func (r *graphRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	if src == dst {
		return route, true
	}
	if r.inner[src] < 0 {
		route, src = append(route, r.uplink[src].hop), r.uplink[src].node
	}
	backwards := len(route)
	if r.inner[dst] < 0 {
		up := r.uplink[dst]
		route, dst = append(route, Hop{Link: up.hop.Link, Reverse: !up.hop.Reverse}), up.node
	}
	root := r.inner[src]
	tree := r.tree(root)
	for at := r.inner[dst]; at != root; at = int(tree[at].parent) {
		if tree[at].parent == unreached {
			return nil, false
		}
		route = append(route, r.arcs[tree[at].parent][tree[at].arc].hop)
	}
	slices.Reverse(route[backwards:])
	return route, true
}

func (r *graphRouter) tree(root int) []branch {
	if known := r.trees[root].Load(); known != nil {
		return *known
	}
	tree := slices.Repeat([]branch{{parent: unreached}}, len(r.arcs))
	tree[root].parent = int32(root)
	for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
		for i, a := range r.arcs[queue[0]] {
			if tree[a.node].parent == unreached {
				tree[a.node] = branch{int32(queue[0]), int32(i)}
				queue = append(queue, a.node)
			}
		}
	}
	r.trees[root].Store(&tree) // a racing search stores an equal tree
	return tree
}
