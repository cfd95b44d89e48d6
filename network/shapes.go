package network

// Star joins each endpoint to one switch, by a link like the given one that is
// named after the endpoint.
func Star(endpoints []string, each Link) *Topology {
	name := func(id int) string { return endpoints[id] }
	t := alike(each, len(endpoints), starRouter{})
	t.name, t.ids, t.uniform = name, upTo(len(endpoints)), true
	return t
}

// alike returns a topology whose links are all like one, and have no names or ids yet.
func alike(each Link, endpoints int, router Router) *Topology {
	w := each.wire()
	return &Topology{link: func(int) wire { return w }, check: checking(endpoints, each), router: router, hasSeries: each.hasSeries()}
}

// tabulated saves a small topology from naming a link anew for every transfer.
func tabulated(name func(id int) string, ids int) func(id int) string {
	if ids > 1<<13 {
		return name
	}
	names := make([]string, ids)
	for id := range names {
		names[id] = name(id)
	}
	return func(id int) string { return names[id] }
}

type starRouter struct{}

func (starRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	if src == dst {
		return route, true
	}
	return append(route, Hop{Link: src}, Hop{Link: dst, Reverse: true}), true
}

// Complete joins each pair of endpoints by a link of its own, like the given one
// and named "a-b". Many links take no memory until they are used.
func Complete(endpoints []string, each Link) *Topology {
	n := len(endpoints)
	name := func(id int) string { return endpoints[id/n] + "-" + endpoints[id%n] }
	t := alike(each, n, completeRouter{n})
	t.name, t.ids, t.uniform = tabulated(name, n*n), those(n*n, func(id int) bool { return id/n < id%n }), true
	return t
}

type completeRouter struct{ endpoints int }

func (r completeRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	if src == dst {
		return route, true
	}
	return append(route, Hop{Link: min(src, dst)*r.endpoints + max(src, dst), Reverse: src > dst}), true
}
