package network

// WithAliases returns a topology with count further endpoints after the first so many. They
// stand for those, in turn. Any endpoints that followed come after them.
func (t *Topology) WithAliases(endpoints, count int) *Topology {
	if count == 0 {
		return t
	}
	changed := *t
	changed.router = aliasRouter{t.router, endpoints, count}
	changed.check = func(needed int) error { return t.Check(max(endpoints, needed-count)) }
	return &changed
}

type aliasRouter struct {
	base             Router
	endpoints, count int
}

func (r aliasRouter) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	return r.base.AppendRoute(route, r.resolve(src), r.resolve(dst))
}

func (r aliasRouter) resolve(endpoint int) int {
	if endpoint >= r.endpoints+r.count {
		return endpoint - r.count
	}
	return endpoint % r.endpoints
}
