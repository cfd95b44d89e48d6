package diagram

import (
	"maps"
	"slices"

	"github.com/gridloom/gridloom/network"
)

// A wiring is a network as a graph. Its first nodes are the endpoints, and the others are switches.
type wiring struct {
	nodes int
	edges []network.Edge
}

// A junction is a node of a wiring under one of its names: an endpoint, or an end of a link.
type junction struct {
	id   int
	side int // 0 for an endpoint; 1 and 2 for a link's start and end
}

// junctions is a union-find, whose roots are endpoints where they can be.
type junctions map[junction]junction

func (js junctions) find(j junction) junction {
	parent, found := js[j]
	if !found {
		return j
	}
	js[j] = js.find(parent)
	return js[j]
}

// join reports false if it would make two endpoints one.
func (js junctions) join(a, b junction) bool {
	switch a, b = js.find(a), js.find(b); {
	case a == b:
	case a.side != 0:
		js[a] = b
	case b.side != 0:
		js[b] = a
	default:
		return false
	}
	return true
}

// wiringOf recovers the graph from the routes, which are all that a topology tells: where one hop ends, the
// next begins. It lacks the links that are on no route. It reports false if the routes are those of no
// graph, as when they all cross one backbone in the same direction.
func wiringOf(t *network.Topology, hosts, endpoints int) (wiring, bool) {
	js, used := junctions{}, map[int]bool{}
	for src := range endpoints {
		for dst := range endpoints {
			route, found := t.AppendRoute(nil, src, dst)
			if !found || src == dst {
				continue
			}
			at := junction{id: src}
			for _, hop := range withoutDisks(t, route, src, dst, hosts) {
				from, to := junction{hop.Link, 1}, junction{hop.Link, 2}
				if hop.Reverse {
					from, to = to, from
				}
				if !js.join(at, from) {
					return wiring{}, false
				}
				at, used[hop.Link] = to, true
			}
			if !js.join(at, junction{id: dst}) {
				return wiring{}, false
			}
		}
	}
	w, switches := wiring{nodes: endpoints}, map[junction]int{}
	node := func(j junction) int {
		if j = js.find(j); j.side == 0 {
			return j.id
		} else if _, known := switches[j]; !known {
			switches[j], w.nodes = w.nodes, w.nodes+1
		}
		return switches[j]
	}
	for _, id := range slices.Sorted(maps.Keys(used)) {
		edge := network.Edge{From: node(junction{id, 1}), To: node(junction{id, 2}), Link: t.Link(id)}
		if edge.From == edge.To {
			return wiring{}, false
		}
		w.edges = append(w.edges, edge)
	}
	return w, true
}

// withoutDisks takes off the hop that a store's traffic crosses in the same direction, whether it comes or goes.
func withoutDisks(t *network.Topology, route []network.Hop, src, dst, hosts int) []network.Hop {
	back, _ := t.AppendRoute(nil, dst, src)
	if src >= hosts && min(len(route), len(back)) > 1 && route[0] == back[len(back)-1] {
		route = route[1:]
	}
	if dst >= hosts && min(len(route), len(back)) > 1 && route[len(route)-1] == back[0] {
		route = route[:len(route)-1]
	}
	return route
}

func (w wiring) neighbours() [][]int {
	all := make([][]int, w.nodes)
	for _, e := range w.edges {
		all[e.From], all[e.To] = append(all[e.From], e.To), append(all[e.To], e.From)
	}
	return all
}
