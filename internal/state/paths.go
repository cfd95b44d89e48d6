package state

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
)

// paths answers what the route between two endpoints offers, from a cache in which a
// zero Path is not known yet, or changes.
type paths struct {
	platform *entities.Platform
	links    *network.Network // or nil, which leaves every link at its best
	route    []network.Hop

	uniform bool
	alike   [2]network.Path  // if uniform: inside a host, and between two
	rows    [][]network.Path // otherwise, by source
	stores  [][]network.Path // by store: from each host, and then to each
}

// mostCachedHosts keeps the cache under 300 MB.
const mostCachedHosts = 4096

// UseNetwork has paths show the links as they are at the time of asking.
func (w DataWriter) UseNetwork(links *network.Network) { w.run.paths.links = links }

// Path returns the path from src to dst. Without a route it takes for ever.
func (r *Run) Path(src, dst int) network.Path {
	if r.cloud.carriers != nil {
		src, dst = r.Node(src), r.Node(dst)
	}
	return r.paths.between(src, dst)
}

func (p *paths) between(src, dst int) network.Path {
	var cached *network.Path
	switch hosts := len(p.platform.Hosts()); {
	case min(src, dst) >= hosts:
		return p.find(src, dst)
	case dst >= hosts:
		cached = &p.ofStore(dst - hosts)[src]
	case src >= hosts:
		cached = &p.ofStore(src - hosts)[hosts+dst]
	case p.uniform && src == dst:
		cached = &p.alike[0]
	case p.uniform:
		cached = &p.alike[1]
	case p.rows != nil && p.rows[src] != nil:
		cached = &p.rows[src][dst]
	default:
		if hosts <= mostCachedHosts {
			if p.rows == nil {
				p.rows = make([][]network.Path, hosts)
			}
			p.rows[src] = make([]network.Path, hosts)
		}
		return p.find(src, dst)
	}
	if cached.Bandwidth != 0 {
		return *cached
	}
	path := p.find(src, dst)
	if !p.platform.Topology().Changes(p.route) {
		*cached = path
	}
	return path
}

func (p *paths) ofStore(store int) []network.Path {
	if p.stores == nil {
		p.stores = make([][]network.Path, len(p.platform.Stores()))
	}
	if p.stores[store] == nil {
		p.stores[store] = make([]network.Path, 2*len(p.platform.Hosts()))
	}
	return p.stores[store]
}

func (p *paths) find(src, dst int) (path network.Path) {
	p.route, path = p.platform.Topology().FindPath(p.route, src, dst)
	if p.links != nil && p.platform.Topology().Changes(p.route) {
		return p.links.Estimate(p.route, path)
	}
	return path
}

// AppendResources appends what a move must have to itself for nothing to delay it.
func (r *Run) AppendResources(resources []network.Resource, src, dst int) []network.Resource {
	topology, src, dst := r.platform.Topology(), r.Node(src), r.Node(dst)
	r.paths.route, _ = topology.AppendRoute(r.paths.route[:0], src, dst) // without one, the move fails anyway
	return topology.AppendResources(resources, r.paths.route, src, dst, r.Network())
}

// bookMove records until when a move that goes alone is expected to have its route.
func (r *Run) bookMove(src, dst int, finish float64) {
	if r.bookedUntil == nil {
		r.bookedUntil = map[network.Resource]float64{}
	}
	for _, held := range r.AppendResources(nil, src, dst) {
		r.bookedUntil[held] = max(r.bookedUntil[held], finish)
	}
}

// ResourceFree estimates when a link or port will have served the plans so far.
func (r *Run) ResourceFree(held network.Resource) float64 { return max(r.Now(), r.bookedUntil[held]) }

// NoRoute returns the error for data that cannot reach a task's host.
func (r *Run) NoRoute(reader *Task, src, dst int) error {
	return NewNoRouteError(r.platform, reader.spec.Line, fmt.Sprintf("the input of task %q", reader.spec.Name), src, dst)
}

// A NoRouteError blames the input, even when a broker is the first to notice.
type NoRouteError struct {
	Line           int // in the workload's file
	what, src, dst string
}

// NewNoRouteError says that something cannot move between two endpoints.
func NewNoRouteError(platform *entities.Platform, line int, what string, src, dst int) *NoRouteError {
	return &NoRouteError{line, what, Describe(platform, src), Describe(platform, dst)}
}

// Describe names an endpoint, as a host or as a store.
func Describe(platform *entities.Platform, endpoint int) string {
	if endpoint < len(platform.Hosts()) {
		return fmt.Sprintf("host %q", platform.EndpointName(endpoint))
	}
	return fmt.Sprintf("store %q", platform.EndpointName(endpoint))
}

func (e *NoRouteError) Error() string {
	return fmt.Sprintf("%s cannot move: the platform has no route from %s to %s", e.what, e.src, e.dst)
}
