package network

import "cmp"

// Pairwise gives each ordered pair of distinct endpoints a link of its own, which the
// function describes on demand. It must be safe for concurrent use.
func Pairwise(endpoints int, link func(src, dst int) Link) *Topology {
	byID := func(id int) Link { return link(id/endpoints, id%endpoints) }
	check := func(needed int) error { return cmp.Or(checkSize(endpoints, needed), checkPairs(endpoints, link)) }
	return &Topology{link: byID, check: check, router: pairRouter{endpoints}}
}

type pairRouter struct{ endpoints int }

func (r pairRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	if src != dst {
		route = append(route, Hop{Link: src*r.endpoints + dst})
	}
	return route, true
}
