package network

import "cmp"

// Pairwise gives each ordered pair of distinct endpoints a link of its own, which the
// function describes on demand. It must be safe for concurrent use, and give all links a series or none.
func Pairwise(endpoints int, link func(src, dst int) Link) *Topology {
	byID := func(id int) Link { return link(id/endpoints, id%endpoints) }
	check := func(needed int) error { return cmp.Or(checkSize(endpoints, needed), checkPairs(endpoints, link)) }
	ids := those(endpoints*endpoints, func(id int) bool { return id/endpoints != id%endpoints })
	unnamed, name := func(id int) wire { return byID(id).wire() }, func(id int) string { return byID(id).Name }
	return &Topology{link: unnamed, name: name, ids: ids, check: check, router: pairRouter{endpoints}, hasSeries: endpoints > 1 && link(0, 1).hasSeries()}
}

type pairRouter struct{ endpoints int }

func (r pairRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	if src != dst {
		route = append(route, Hop{Link: src*r.endpoints + dst})
	}
	return route, true
}
