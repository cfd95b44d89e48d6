// Package network describes how hosts are connected, and moves bytes between
// them in simulated time.
//
// A [Topology] gives the route between two endpoints. It never changes, and
// concurrent runs may share it. A [Network] is one run's transfers on it.
package network

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// Sharing says which transfers compete for a link's bandwidth.
type Sharing uint8

const (
	// Duplex gives each direction the full bandwidth.
	Duplex Sharing = iota
	// Shared has both directions compete for one bandwidth.
	Shared
	// Unshared gives every transfer the full bandwidth.
	Unshared
)

// A Link is a cable, or anything else that limits or delays a transfer.
type Link struct {
	Name      string
	Bandwidth float64 // bytes per second; positive, possibly +Inf
	Latency   float64 // seconds
	Sharing   Sharing
	// Series, if not nil, is the bandwidth over time, scaled so that its greatest value is Bandwidth. It may be 0 at times.
	Series *power.Series
}

// A wire is a link without its name, which few callers need. With only four fields, it is passed in registers.
type wire struct {
	Bandwidth, Latency float64
	Sharing            Sharing
	Series             *power.Series
}

func (l Link) wire() wire { return wire{l.Bandwidth, l.Latency, l.Sharing, l.Series} }

// BandwidthAt returns what the link carries at a time, unless it has failed.
func (l Link) BandwidthAt(time float64) float64 { return l.wire().bandwidthAt(time) }

func (l wire) bandwidthAt(time float64) float64 {
	if l.Series == nil {
		return l.Bandwidth
	}
	_, peak := l.Series.Range()
	return l.Series.At(time) * (l.Bandwidth / peak)
}

// A Hop is one crossing of a link.
type Hop struct {
	Link    int // for [Topology.Link]
	Reverse bool
}

// A Router finds routes. It must be safe for concurrent use.
type Router interface {
	// AppendRoute appends the hops from endpoint src to endpoint dst, which may
	// be the same, and reports whether there is a route.
	AppendRoute(route []Hop, src, dst int) ([]Hop, bool)
}

// A Topology is links, and routes over them between endpoints numbered from 0.
type Topology struct {
	link      func(id int) wire
	name      func(id int) string
	ample     func(id int) bool // if not nil, tells the links that others keep from overfilling
	ids       iter.Seq[int]     // of all links
	check     func(endpoints int) error
	router    Router
	uniform   bool
	attached  bool
	overheads []Overhead // of the first endpoints
	loopback  float64    // 0 leaves the way from an endpoint to itself to the router

	hasSeries bool         // some link has
	failing   map[int]bool // the links that may fail
	states    []LinkState
}

const loopbackLink = -1

// Routed returns a topology whose router's hops index links.
func Routed(links []Link, router Router) *Topology {
	check := func(needed int) error { return cmp.Or(checkLinks(links...), probe(router, needed)) }
	link, name := func(id int) wire { return links[id].wire() }, func(id int) string { return links[id].Name }
	return &Topology{link: link, name: name, ids: upTo(len(links)), check: check, router: router, hasSeries: slices.ContainsFunc(links, Link.hasSeries)}
}

// WithLoopback returns a copy in which a move inside an endpoint has the given
// bandwidth to itself; at +Inf it crosses no link.
func (t *Topology) WithLoopback(bandwidth float64) *Topology {
	changed := *t
	changed.loopback = bandwidth
	return &changed
}

// An Overhead is the seconds that an endpoint adds to each transfer. They pass like latency,
// but on the exclusive network the transfer holds its links and ports meanwhile.
type Overhead struct{ Send, Receive float64 }

// WithOverheads returns a copy in which the first endpoints have the given overheads.
func (t *Topology) WithOverheads(overheads []Overhead) *Topology {
	changed := *t
	changed.overheads = overheads
	changed.uniform = t.uniform && !slices.ContainsFunc(overheads, func(o Overhead) bool { return o != overheads[0] })
	return &changed
}

// Overhead returns what both ends add to a transfer; nothing, if they are the same.
func (t *Topology) Overhead(src, dst int) (seconds float64) {
	if src != dst && src < len(t.overheads) {
		seconds = t.overheads[src].Send
	}
	if src != dst && dst < len(t.overheads) {
		seconds += t.overheads[dst].Receive
	}
	return seconds
}

// Link describes the link that a hop crosses.
func (t *Topology) Link(id int) Link {
	name := "loopback"
	if id != loopbackLink {
		name = t.name(id)
	}
	w := t.unnamed(id)
	return Link{name, w.Bandwidth, w.Latency, w.Sharing, w.Series}
}

// unnamed is Link for callers that need no name.
func (t *Topology) unnamed(id int) wire {
	if id == loopbackLink {
		return wire{Bandwidth: t.loopback, Sharing: Unshared}
	}
	return t.link(id)
}

// AppendRoute implements [Router].
func (t *Topology) AppendRoute(route []Hop, src, dst int) ([]Hop, bool) {
	switch {
	case src != dst || t.loopback == 0:
		return t.router.AppendRoute(route, src, dst)
	case math.IsInf(t.loopback, 1):
		return route, true
	default:
		return append(route, Hop{Link: loopbackLink}), true
	}
}

// Uniform reports whether all pairs of distinct endpoints are known to have the
// same [Path], so that a caller need not look at each.
func (t *Topology) Uniform() bool { return t.uniform }

// A Path is what a route offers a transfer that has it alone.
type Path struct {
	Latency   float64 // summed over its links
	Bandwidth float64 // of its narrowest link
}

// Path sums up a route, with each link at its best.
func (t *Topology) Path(route []Hop) Path {
	path := Path{Bandwidth: math.Inf(1)}
	for _, hop := range route {
		link := t.unnamed(hop.Link)
		path.Latency += link.Latency
		if link.Bandwidth < path.Bandwidth {
			path.Bandwidth = link.Bandwidth
		}
	}
	return path
}

// FindPath returns the path from src to dst, which takes for ever if there is no route.
// Its latency includes the overheads. It overwrites the scratch with the route, and returns that too.
func (t *Topology) FindPath(scratch []Hop, src, dst int) ([]Hop, Path) {
	route, found := t.AppendRoute(scratch[:0], src, dst)
	if !found {
		return route, Path{Latency: math.Inf(1), Bandwidth: math.Inf(1)}
	}
	path := t.Path(route)
	path.Latency += t.Overhead(src, dst)
	return route, path
}

// Time returns how long the path takes to carry the bytes.
func (p Path) Time(bytes float64) float64 { return p.Latency + bytes/p.Bandwidth }
