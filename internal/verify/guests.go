package verify

import (
	"iter"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/traces"
)

// checkGuest checks that a VM's tasks run only while it does, and works out their pace and its price.
func (a *audit) checkGuest(v *vm) {
	h := v.guest
	for _, s := range v.vmStays {
		for _, p := range s.work.paces {
			if s.on.carried.isBounded {
				p.speed = doubt{0, p.asked}
			}
			h.slowest, h.fastest = h.slowest.set(p.from, p.speed.least/h.Speed), h.fastest.set(p.from, p.speed.most/h.Speed)
			price := p.speed.times(s.on.pricePerFlop(p.from))
			h.cheapest, h.dearest = h.cheapest.set(p.from, price.least), h.dearest.set(p.from, price.most)
		}
		h.slowest, h.fastest = h.slowest.set(s.finish, 0), h.fastest.set(s.finish, 0)
		if s.row.Status == traces.StayFailed {
			h.failures = append(h.failures, s.finish)
			if firstFrom(s.on.losses, s.finish) == s.finish {
				h.losses = append(h.losses, s.finish)
			}
		}
	}
	h.cheapest, h.dearest = h.share.times(h.cheapest), h.share.times(h.dearest)
	slices.Sort(h.failures)
	lives := v.lives()
	for _, stay := range h.stays {
		if !covers(lives, stay.attempt) {
			a.report(Stays, "%v runs from %v to %v, but %v does not run all that time", stay.attempt, stay.start, stay.finish, v)
		}
	}
}

// lives returns the spans from each boot of the VM to a failure or its end.
func (v *vm) lives() (lives []interval) {
	for _, s := range v.vmStays {
		if s.isMoved {
			lives[len(lives)-1].finish = s.finish
		} else {
			lives = append(lives, s.interval)
		}
	}
	return lives
}

// covers reports whether one of some intervals, which are in order and apart, holds the attempt.
func covers(intervals []interval, at *attempt) bool {
	i := sort.Search(len(intervals), func(i int) bool { return intervals[i].finish >= at.finish })
	return i < len(intervals) && intervals[i].start <= at.start
}

// checkEndOfLife checks that an attempt with the cause vm ends just when one of its VMs does.
func (a *audit) checkEndOfLife(at *attempt) {
	endsThen := func(s share) bool {
		v := s.host.vm
		return v != nil && v.hasEnded() && v.last() != nil && v.last().finish == at.finish
	}
	if at.cause() == traces.CauseVM && !slices.ContainsFunc(at.shares, endsThen) {
		a.report(Stays, "%v is cut short at %v, but the life of none of its VMs ends then", at, at.finish)
	}
}

// hasEnded reports whether the VM was gone for good before the run was over.
func (v *vm) hasEnded() bool { return v.isRejected || v.Lifetime > 0 || v.hasIdledOut() }

// hasIdledOut allows for a timeout that ends just as the run does, or after it.
func (v *vm) hasIdledOut() bool { return v.IdleTimeout != nil && len(v.guest.stays) > 0 }

// leastServed is served at the slowest pace that the attempt's VMs may have given it.
func (at *attempt) leastServed(slowest, most float64) float64 {
	if !slices.ContainsFunc(at.shares, func(s share) bool { return s.host.vm != nil }) {
		return most
	}
	least, _ := at.served(slowest, func(s share) []profile {
		if s.host.vm != nil {
			return []profile{s.host.slowest}
		}
		return s.paces()
	})
	return least
}

// endsOf returns the endpoints whose route and overheads a transfer has. Where it is open
// which host carries a VM, it takes the one that best explains the row's links and time.
func (a *audit) endsOf(t *transfer) (src, dst int) {
	src, dst = a.placesOf(t.src, t.Start)[0], a.placesOf(t.dst, t.Start)[0]
	isMatched := false
	for ends, p := range a.possibleEnds(t) {
		p.latency += a.overheadOf(ends[0], ends[1])
		if t.takes(p) {
			return ends[0], ends[1]
		} else if !isMatched {
			src, dst, isMatched = ends[0], ends[1], true
		}
	}
	return src, dst
}

// possibleEnds yields the pairs of endpoints that a transfer may have had, and whose route has the
// row's links. It yields none if the ends are not in doubt.
func (a *audit) possibleEnds(t *transfer) iter.Seq2[[2]int, passage] {
	return func(yield func([2]int, passage) bool) {
		sources, targets := a.placesOf(t.src, t.Start), a.placesOf(t.dst, t.Start)
		if len(sources)+len(targets) == 2 {
			return
		}
		topology := a.setup.Platform.Topology()
		isNamed := func(hop network.Hop, name string) bool { return hopName(topology.Link(hop.Link), hop) == name }
		for _, from := range sources {
			for _, to := range targets {
				route, exists := topology.AppendRoute(nil, from, to)
				if exists && slices.EqualFunc(route, t.Links, isNamed) && !yield([2]int{from, to}, passageOf(topology, route)) {
					return
				}
			}
		}
	}
}

// placesOf returns the endpoints whose routes a device may use at a time, the likeliest first.
func (a *audit) placesOf(d *device, time float64) (places []int) {
	if d.isStore || a.hosts[d.index].vm == nil {
		return []int{d.index}
	}
	v := a.hosts[d.index].vm
	if time < v.Submit && a.hasAllRoutes() { // or it is at the first host with those of its tasks
		return []int{0}
	}
	later := v.from(time)
	if last := v.last(); len(later) == 0 && last != nil {
		later = []*vmStay{last}
	}
	// Between a failure and the next boot it may be placed where it leaves no row.
	isOpen := len(later) == 0 || time+v.Boot <= later[0].start && (later[0].start > time || !later[0].isMoved)
	for i, s := range later {
		if i > 0 && s.start > time {
			break
		}
		places = append(places, s.on.index)
		isOpen = isOpen || s.row.Status == traces.StayFailed && s.finish <= time
	}
	for i := 0; isOpen && i < len(a.hosts) && a.hosts[i].vm == nil; i++ {
		places = append(places, i)
	}
	return places
}
