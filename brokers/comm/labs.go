package comm

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/network"
)

const labsDetails = `The only broadcast that knows that sends share links: it crosses each link between switches once.
Inside a switch it works as fnf does. Source: our reading of a sketch in Hsu's NSC report 97-2221-E-216-011-MY3, 2011,
section 3.2.`

// labs (the location-aware broadcast scheme) makes a tree of the switches from the routes from the root. Each switch's
// leader, the root or its quickest sender, sends to the leaders of the switches just below it, first to that with the
// most send time in its subtree, and then serves its own switch. The heaviest branch of a switch that has no hosts
// stands in for it, and hosts of different sites count as being at different switches. Ties go to the earlier host.
//
// For n hosts it takes O(n²) time.
func labs(b *brokers.Broadcast) []brokers.Send {
	times, top := meanSendTimes(b), &location{hosts: []int{0}}
	for _, host := range byTime(count(b.NumHosts())[1:], times) {
		at := top
		route, _ := b.Route(0, host)
		for i := 1; i < len(route)-1; i++ { // the first and last links are the hosts' own
			at = at.below(turn{hop: route[i], site: unassigned})
		}
		if site := b.Host(host).SiteIndex(); at != top || site != b.Host(0).SiteIndex() {
			at = at.below(turn{site: site})
		}
		at.hosts = append(at.hosts, host)
	}
	top.arrange(times)
	return top.appendSends(nil, times)
}

// A location is a switch, or the hosts of one site at a switch.
type location struct {
	hosts    []int // the leader first
	branches []*location
	byTurn   map[turn]*location
	weight   float64
}

// A turn is the way from a location to one below it: a link, or into a site.
type turn struct {
	hop  network.Hop
	site int
}

func (l *location) below(t turn) *location {
	if l.byTurn == nil {
		l.byTurn = map[turn]*location{}
	}
	switch {
	case l.byTurn[t] != nil:
	case t.site != unassigned && l.hosts == nil: // the site of a switch's quickest host leads it
		l.byTurn[t] = l
	default:
		l.byTurn[t] = new(location)
		l.branches = append(l.branches, l.byTurn[t])
	}
	return l.byTurn[t]
}

// arrange weighs and orders the branches, and gives every location hosts.
func (l *location) arrange(times []float64) {
	for _, host := range l.hosts {
		l.weight += times[host]
	}
	for _, branch := range l.branches {
		branch.arrange(times)
		l.weight += branch.weight
	}
	heavier := func(a, b *location) int {
		return cmp.Or(cmp.Compare(brokers.Rounded(b.weight), brokers.Rounded(a.weight)), a.hosts[0]-b.hosts[0])
	}
	if l.hosts == nil {
		heaviest := slices.MinFunc(l.branches, heavier)
		l.hosts, l.branches = heaviest.hosts, append(slices.DeleteFunc(l.branches, func(b *location) bool { return b == heaviest }), heaviest.branches...)
	}
	slices.SortFunc(l.branches, heavier)
}

func (l *location) appendSends(sends []brokers.Send, times []float64) []brokers.Send {
	for _, branch := range l.branches {
		sends = branch.appendSends(append(sends, brokers.Send{From: l.hosts[0], To: branch.hosts[0]}), times)
	}
	return append(sends, fastestFirst(l.hosts[0], l.hosts[1:], times)...)
}
