package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// isFragile reports whether a device neither sends nor receives while it is down.
func (a *audit) isFragile(d *device) bool {
	return !d.isStore && len(a.setup.Disruptions.Failures) > 0 && a.setup.Disruptions.Recovery.Data != entities.DataKept
}

// checkCutoffs checks that no byte moves to or from a host that is down.
func (a *audit) checkCutoffs() {
	for _, t := range a.transfers {
		isListed := t.isListed()
		if isListed && t.isCancelled() && t.Start == t.Finish && (t.isUnfinished() || a.mayBeGone(t.src) || a.mayBeGone(t.dst)) {
			continue // it was given up before it began
		} else if isListed && t.isCancelled() {
			a.checkCutByFailure(t)
		}
		for _, end := range [...]*device{t.src, t.dst} {
			if a.isFragile(end) && !a.mayBeUp(end, t) {
				a.report(Cutoff, "%v runs from %v to %v, but %v is down in that time", t, t.Start, t.Finish, end)
				break
			}
		}
	}
}

func (a *audit) mayBeUp(end *device, t *transfer) bool {
	isUp := func(host int) bool { return !a.hosts[host].isDownWithin(t.Start, t.Finish) }
	return isUp(end.index) && slices.ContainsFunc(a.placesOf(end, t.Start), isUp)
}

// checkCutByFailure checks a cancelled transfer that has no reader to lose.
func (a *audit) checkCutByFailure(t *transfer) {
	if !t.isUnfinished() && !a.endsAtFailure(t) {
		a.report(Cutoff, "%v is cancelled at %v, but neither end fails then", t, t.Finish)
	}
}

func (a *audit) endsAtFailure(t *transfer) bool {
	fails := func(h *host) bool { return h.failsAt(t.Finish) }
	return a.anyCarrier(t.src, fails) || a.anyCarrier(t.dst, fails)
}

// anyCarrier reports whether a host whose failure would cut the device off passes a test. For a VM that is any.
func (a *audit) anyCarrier(d *device, test func(*host) bool) bool {
	if !a.isFragile(d) {
		return false
	} else if h := &a.hosts[d.index]; h.vm == nil {
		return test(h)
	}
	for i := range a.hosts {
		if a.hosts[i].CarriesVMs && test(&a.hosts[i]) {
			return true
		}
	}
	return false
}

// mayBeCutOff reports whether the device may be down between two times, or at either.
func (a *audit) mayBeCutOff(d *device, from, to float64) bool {
	return a.anyCarrier(d, func(h *host) bool { return h.isDownWithin(from, to) || firstFrom(h.failures, from) <= to })
}

// mayBeGone reports whether the device may be down for good by the end of the run, or after it.
func (a *audit) mayBeGone(d *device) bool {
	return a.anyCarrier(d, func(h *host) bool {
		return slices.ContainsFunc(a.setup.Disruptions.Failures, func(f entities.Failure) bool {
			return slices.Contains(f.Hosts, h.index) && f.EndsDown()
		})
	})
}

// startsWhenDue reports whether a transfer starts at a time, or later as one of its ends was down then.
func (a *audit) startsWhenDue(t *transfer, due float64) bool {
	return t.Start == due || t.Start > due && (a.mayBeCutOff(t.src, due, due) || a.mayBeCutOff(t.dst, due, due))
}

// lasts reports whether data that come to a device at one time can be there at another.
func (a *audit) lasts(d *device, came, time float64) bool {
	if d.isStore || came >= time {
		return came <= time
	}
	h := &a.hosts[d.index]
	if o, found := h.outageFrom(came); !found || o.start != came { // they may have come after a failure of no length
		came = math.Nextafter(came, math.Inf(1))
	}
	return firstFrom(h.losses, came) >= time
}

// mayBeLostAt returns the first time at which data that come to a device at a time may be lost, or +Inf.
func (a *audit) mayBeLostAt(d *device, came float64) float64 {
	switch {
	case d.isStore:
		return math.Inf(1)
	case a.hosts[d.index].vm != nil: // it may be on a host where it leaves no row
		return firstFrom(a.losses, came)
	default:
		return firstFrom(a.hosts[d.index].losses, came)
	}
}
