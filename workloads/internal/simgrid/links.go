package simgrid

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/workloads/internal/xmlwalk"
)

const (
	// loopbackLink serves each host that has no declared route to itself.
	loopbackLink = 0
	// maxLinks leaves every host of a cluster a cable, a limiter and a loopback.
	maxLinks = 3 * entities.MaxHosts
)

// A linkSet is a platform's links. SimGrid has a duplex link x as two, x_UP and
// x_DOWN; here it is one, and DOWN is its reverse direction.
type linkSet struct {
	list       []network.Link
	byName     map[string]int
	states     []network.LinkState
	profiled   map[linkProfile]bool
	inSeries   int
	onlyCounts bool // in a census
}

func newLinkSet() *linkSet {
	loopback := network.Link{Name: "__loopback__", Bandwidth: 10e9, Sharing: network.Unshared}
	return &linkSet{list: []network.Link{loopback}, byName: map[string]int{loopback.Name: loopbackLink}, profiled: map[linkProfile]bool{}}
}

// add returns the forward hop over a new link.
func (s *linkSet) add(link network.Link) (network.Hop, error) {
	if s.onlyCounts {
		return network.Hop{}, nil
	}
	names := []string{link.Name}
	if link.Sharing == network.Duplex {
		names = append(names, link.Name+"_UP", link.Name+"_DOWN")
	}
	for _, name := range names {
		if _, taken := s.lookUp(name); taken {
			return network.Hop{}, fmt.Errorf("there is already a link %q; give each its own id", name)
		}
	}
	s.byName[link.Name], s.list = len(s.list), append(s.list, link)
	return network.Hop{Link: len(s.list) - 1}, nil
}

// addSeries adds count links like the given one, and returns the index of the first.
func (s *linkSet) addSeries(like network.Link, count int, name func(i int) string) (first int, err error) {
	if s.inSeries += count; s.inSeries > maxLinks {
		return 0, fmt.Errorf("the platform has more than %d links; make the cluster smaller", maxLinks)
	} else if s.onlyCounts {
		return 0, nil
	}
	first, s.list = len(s.list), slices.Grow(s.list, count)
	for i := 0; i < count && err == nil; i++ {
		like.Name = name(i)
		_, err = s.add(like)
	}
	return first, err
}

func (s *linkSet) lookUp(name string) (network.Hop, bool) {
	if link, found := s.byName[name]; found {
		return network.Hop{Link: link}, true
	}
	whole, down := strings.CutSuffix(name, "_DOWN")
	if !down {
		whole = strings.TrimSuffix(name, "_UP")
	}
	link, found := s.byName[whole]
	return network.Hop{Link: link, Reverse: down}, found && s.list[link].Sharing == network.Duplex
}

// find returns the hop over a link in a direction: UP, DOWN or NONE.
func (s *linkSet) find(name, direction string) (network.Hop, error) {
	hop, found := s.lookUp(name)
	if !found {
		return hop, input.Unknown("link", name, slices.Sorted(maps.Keys(s.byName)))
	}
	link := s.list[hop.Link]
	switch twoWay := link.Sharing == network.Duplex && link.Name == name; {
	case twoWay && direction == "NONE":
		return hop, fmt.Errorf("link %q is SPLITDUPLEX; give a direction, or write %s_UP or %[2]s_DOWN", name, name)
	case !twoWay && direction != "NONE":
		return hop, fmt.Errorf("link %q is not SPLITDUPLEX; remove the direction", name)
	}
	hop.Reverse = hop.Reverse || direction == "DOWN"
	return hop, nil
}

func (r *reader) link(e *xmlwalk.Element) (network.Hop, error) {
	a := attributesOf(e)
	link := network.Link{
		Name: a.required("id"), Sharing: a.sharing("sharing_policy", "SHARED"),
		Bandwidth: a.bandwidth("bandwidth"), Latency: a.latency("latency"),
	}
	bandwidthFile, stateFile := a.optional("bandwidth_file"), a.optional("state_file")
	if a.optional("latency_file") != "" {
		a.check("latency_file", errChangingLatency)
	}
	a.refuseOff()
	if err := a.finish(); err != nil {
		return network.Hop{}, err
	}
	if err := r.extras(e); err != nil {
		return network.Hop{}, err
	}
	hop, err := r.links.add(link)
	if err != nil {
		return hop, err
	}
	return hop, cmp.Or(
		r.withFile(bandwidthFile, e.Line, func(p *profile) error { return r.links.setBandwidth(hop.Link, p) }),
		r.withFile(stateFile, e.Line, func(p *profile) error { return r.links.setState(hop.Link, p) }),
	)
}

func (a *attributes) sharing(name, byDefault string) network.Sharing {
	policy := byDefault
	if a.optional(name) != "" {
		policy = a.choice(name, "SHARED", "SPLITDUPLEX", "FULLDUPLEX", "FATPIPE", "WIFI")
	}
	switch policy {
	case "SPLITDUPLEX", "FULLDUPLEX":
		return network.Duplex
	case "FATPIPE":
		return network.Unshared
	case "WIFI":
		a.check(name, errors.New("WIFI is not supported; use SHARED, SPLITDUPLEX or FATPIPE"))
	}
	return network.Shared
}
