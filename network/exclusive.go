package network

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// A Resource is something that transfers get in each other's way on: a link, one
// direction of a duplex link, or an endpoint's sending or receiving port.
type Resource int

// IsPort reports whether the resource is an endpoint's.
func (r Resource) IsPort() bool { return r < 0 }

func (h Hop) resource(link wire) Resource {
	if h.Reverse && link.Sharing == Duplex {
		return Resource(2*h.Link + 1)
	}
	return Resource(2 * h.Link)
}

// AppendResources appends what a transfer on the route from src to dst must have
// to itself, under the model, for nothing to delay it.
func (t *Topology) AppendResources(resources []Resource, route []Hop, src, dst int, model Model) []Resource {
	first := len(resources)
	if model == Exclusive && len(route) > 0 {
		resources = append(resources, Resource(-2*src-1), Resource(-2*dst-2))
	}
	for _, hop := range route {
		link := t.unnamed(hop.Link)
		limits := link.Sharing != Unshared && (model == Exclusive || !math.IsInf(link.Bandwidth, 1))
		if r := hop.resource(link); limits && !slices.Contains(resources[first:], r) {
			resources = append(resources, r)
		}
	}
	return resources
}

// A lock is a resource under the exclusive model. A waiting flow is parked on just
// one lock that is in its way, so a release looks at few of those that wait.
type lock struct {
	held   bool
	parked pq.Queue[*Flow]
}

// arbiter grants flows all their locks at once, in the order they asked. A flow
// that cannot have all holds none, and blocks nobody.
type arbiter struct {
	locks      map[Resource]*lock
	asked      int
	candidates pq.Queue[candidate]
	resources  []Resource // scratch
}

// A candidate is a flow that may be able to go, and the lock it was parked on.
type candidate struct {
	flow *Flow
	from *lock
}

func (a *arbiter) prepare(f *Flow, topology *Topology, src, dst int) {
	a.resources = topology.AppendResources(a.resources[:0], f.route, src, dst, Exclusive)
	for _, r := range a.resources {
		if a.locks == nil {
			a.locks = map[Resource]*lock{}
		}
		if a.locks[r] == nil {
			a.locks[r] = new(lock)
		}
		f.locks = append(f.locks, a.locks[r])
	}
}

func (a *arbiter) ask(f *Flow) {
	a.asked++
	a.candidates.Push(pq.Item[candidate]{Tie: a.asked, Value: candidate{flow: f}})
}

func (a *arbiter) release(f *Flow) {
	for _, l := range f.locks {
		l.held = false
		a.callNext(l)
	}
}

func (a *arbiter) callNext(l *lock) {
	if l != nil && !l.held && l.parked.Len() > 0 {
		next := l.parked.Pop()
		a.candidates.Push(pq.Item[candidate]{Tie: next.Tie, Value: candidate{next.Value, l}})
	}
}

func (a *arbiter) grant() {
	for a.candidates.Len() > 0 {
		next := a.candidates.Pop()
		f := next.Value.flow
		if f.isCancelled() {
			f.network.recycle(f)
			a.callNext(next.Value.from)
			continue
		}
		if i := slices.IndexFunc(f.locks, func(l *lock) bool { return l.held }); i >= 0 {
			f.locks[i].parked.Push(pq.Item[*Flow]{Tie: next.Tie, Value: f})
			a.callNext(next.Value.from)
			continue
		}
		for _, l := range f.locks {
			l.held = true
		}
		if f.course != nil {
			f.course.beginAfter(f.alone)
		} else {
			f.moveFor(f.alone)
		}
	}
}
