package network

import (
	"errors"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/power"
)

func upTo(count int) iter.Seq[int] { return those(count, func(int) bool { return true }) }

// those yields the ids below a count that are of links.
func those(count int, exists func(id int) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for id := range count {
			if exists(id) && !yield(id) {
				return
			}
		}
	}
}

// Links yields every link with its id, as a [Hop] has it. The loopback of [Topology.WithLoopback] is not among them.
func (t *Topology) Links() iter.Seq2[int, Link] {
	return func(yield func(int, Link) bool) {
		for id := range t.ids {
			if !yield(id, t.Link(id)) {
				return
			}
		}
	}
}

// FindLink returns the id of the first link with a name. It takes time in the number of links.
func (t *Topology) FindLink(name string) (int, error) {
	const mostSuggested = 10_000
	var names []string
	for id, link := range t.Links() {
		if link.Name == name {
			return id, nil
		} else if len(names) < mostSuggested {
			names = append(names, link.Name)
		}
	}
	return 0, input.Unknown("link", name, names)
}

// A LinkState has a link down while a series is 0.
type LinkState struct {
	Link  int
	State *power.Series
}

// WithStates returns a copy that describes when some links are down. It is for a simulation to make them fail then.
func (t *Topology) WithStates(states []LinkState) *Topology {
	changed := *t
	changed.states = states
	return &changed
}

// States returns those that the topology describes.
func (t *Topology) States() []LinkState { return t.states }

// WithFailing returns a copy in which just the given links may be passed to [Network.Fail].
func (t *Topology) WithFailing(links map[int]bool) (*Topology, error) {
	missing := len(links)
	for id := range t.ids {
		if links[id] {
			missing--
		}
		if missing == 0 {
			break
		}
	}
	if missing > 0 {
		return nil, errors.New("a link that is to fail is not in the topology; Topology.FindLink gives a link's number")
	}
	changed := *t
	changed.failing, changed.uniform = links, t.uniform && len(links) == 0
	return &changed, nil
}

func (l Link) hasSeries() bool { return l.Series != nil }

// IsFixed reports whether no link has a series or may fail.
func (t *Topology) IsFixed() bool { return !t.hasSeries && len(t.failing) == 0 }

// Changes reports whether a link of a route has a series, or may fail.
func (t *Topology) Changes(route []Hop) bool { return !t.IsFixed() && t.anyChanges(route) }

func (t *Topology) anyChanges(route []Hop) bool { return slices.ContainsFunc(route, t.changes) }

func (t *Topology) changes(hop Hop) bool {
	return t.failing[hop.Link] || t.hasSeries && t.unnamed(hop.Link).Series != nil
}
