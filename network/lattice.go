package network

// Mesh lays the endpoints out on a grid, whose sizes must multiply to their number,
// and joins neighbours by links like the given one, named "a-b". Endpoints pass
// traffic on. A mesh whose sizes are all 2 is a hypercube.
//
// The last dimension is the one along which endpoints are consecutive. Routes are
// those of [Graph] with the links listed from the last dimension to the first, and
// within each by the endpoint that they lead up from; so a route finishes one
// dimension before it begins the next. It takes no search.
func Mesh(endpoints []string, sizes []int, each Link) *Topology {
	return newLattice(endpoints, sizes, false, each)
}

// Torus is a [Mesh] in which each line of three or more endpoints has a further
// link, from its last to its first. A torus of one dimension is a ring.
//
// Half way round, a route goes down, except from the first endpoint of the line.
func Torus(endpoints []string, sizes []int, each Link) *Topology {
	return newLattice(endpoints, sizes, true, each)
}

// In a lattice, link a·endpoints + e leads up from endpoint e along axis a.
type lattice struct {
	endpoints int
	axes      []axis // in the order of routing
}

type axis struct {
	size, stride int
	wraps        bool
}

func newLattice(endpoints []string, sizes []int, wrap bool, each Link) *Topology {
	l := lattice{endpoints: len(endpoints)}
	for i, stride := len(sizes)-1, 1; i >= 0; i, stride = i-1, stride*sizes[i] {
		l.axes = append(l.axes, axis{sizes[i], stride, wrap && sizes[i] > 2})
	}
	name := func(id int) string {
		from := id % l.endpoints
		return endpoints[from] + "-" + endpoints[l.axes[id/l.endpoints].step(from, 1)]
	}
	exists := func(id int) bool {
		a := l.axes[id/l.endpoints]
		return a.wraps || a.place(id%l.endpoints) < a.size-1
	}
	t, ids := alike(each, l.endpoints, l), len(l.axes)*l.endpoints
	t.name, t.ids = tabulated(name, ids), those(ids, exists)
	return t
}

func (a axis) place(endpoint int) int { return endpoint / a.stride % a.size }

// step returns the neighbour above an endpoint for 1, and below it for −1.
func (a axis) step(endpoint, direction int) int {
	place := a.place(endpoint)
	return endpoint + ((place+direction+a.size)%a.size-place)*a.stride
}

// way returns the direction from one place to another, and the number of links.
func (a axis) way(from, to int) (direction, links int) {
	up, down := (to-from+a.size)%a.size, (from-to+a.size)%a.size
	if a.wraps && (up < down || up == down && from == 0) || !a.wraps && from < to {
		return 1, up
	}
	return -1, down
}

func (l lattice) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	for i, a := range l.axes {
		direction, links := a.way(a.place(src), a.place(dst))
		for range links {
			next := a.step(src, direction)
			if direction > 0 {
				route = append(route, Hop{Link: i*l.endpoints + src})
			} else {
				route = append(route, Hop{Link: i*l.endpoints + next, Reverse: true})
			}
			src = next
		}
	}
	return route, true
}
