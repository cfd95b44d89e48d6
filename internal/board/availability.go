package board

import (
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// Down reports whether the host has failed, or is withheld, as a VM is that has no host.
func (h *Host) Down() bool { return h.Mode == power.Failed || h.withheld }

// Withhold has a host count as down, or no longer.
func (b *Board) Withhold(host int, withheld bool) {
	h := &b.Hosts[host]
	wasDown := h.Down()
	h.withheld = withheld
	b.recount(host, wasDown)
}

// call rents a host that is given a task, unless a plan says when it is needed. The engine wakes
// other hosts in time, and a VM comes when its broker places it.
func (b *Board) call(host int, booking *Booking) {
	h := &b.Hosts[host]
	if h.VM != nil {
		return
	}
	if h.withheld {
		b.Withhold(host, false)
	}
	if h.Rental != nil && (h.Leased || booking == nil || !booking.Timed) {
		b.Want(host, power.On)
	}
}

// SetMode records whether a host is on, and if it is in transition, until when.
func (b *Board) SetMode(host int, mode power.Mode, until float64) {
	h := &b.Hosts[host]
	wasDown := h.Down()
	h.Mode, h.until = mode, until
	b.recount(host, wasDown)
}

func (b *Board) recount(host int, wasDown bool) {
	h := &b.Hosts[host]
	if h.Down() == wasDown {
		return
	}
	change := 1
	if wasDown {
		change = -1
	}
	b.outages, b.down = b.outages+1, b.down+change
	if !h.CarriesVMs {
		b.UpCores[b.Platform.SiteOf(host)] -= change * h.Cores
	}
	b.Stir()
}

// AnyWaitsForRepair reports whether a task is placed on a host that is down.
func (b *Board) AnyWaitsForRepair() bool {
	for i := 0; i < len(b.Hosts) && b.down > 0 && b.placedWhileDown; i++ {
		if b.Hosts[i].Down() && b.Hosts[i].PlacedCores > 0 {
			return true
		}
	}
	b.placedWhileDown = false
	return false
}

// Stir notes that hosts have come or gone, and has every broker called in the next turn.
func (b *Board) Stir() {
	if b.HostsChanged {
		return
	}
	b.HostsChanged = true
	for _, d := range b.Desks {
		d.Stirred = true
	}
}

// OnAt returns when the host could be on, if it were asked now. Nobody knows that of
// one that has failed, so it is now.
func (h *Host) OnAt(now float64) float64 {
	if h.VM != nil {
		return max(now, h.until)
	}
	switch h.Mode {
	case power.Off, power.Asleep:
		return now + h.Rest(h.Mode).Leave.Seconds
	case power.ShuttingDown:
		return h.until + h.Off.Leave.Seconds
	case power.FallingAsleep:
		return h.until + h.Sleep.Leave.Seconds
	case power.Booting, power.Waking:
		return h.until
	default:
		return now
	}
}

// PaidUntil returns the end of the billing period that a leased host is in.
func (h *Host) PaidUntil(now float64) float64 { return h.LeasedAt + h.Rental.Paid(now-h.LeasedAt) }

// Want records that a host is to be on, off or asleep.
func (b *Board) Want(host int, mode power.Mode) {
	if h := &b.Hosts[host]; h.Wanted != mode {
		h.Wanted, b.Decisions.Switched = mode, append(b.Decisions.Switched, host)
	}
}

// StretchIn returns how many times as long work is expected to take as at top speed,
// if it asks for the phases, which may be nil.
func (h *Host) StretchIn(phases []entities.Phase, now float64) (stretch float64) {
	if h.carried > 0 {
		return h.carried
	} else if phases == nil || !h.Scaling.Governor.HeedsBroker() {
		return h.Stretch(h.Resting) * h.Slowdown(now)
	}
	for _, phase := range phases {
		stretch += float64(phase.Share * h.Stretch(min(phase.PState, h.NumPStates()-1)))
	}
	return stretch * h.Slowdown(now)
}

// A Window is a time for which a host is reserved.
type Window struct{ Start, Finish float64 }

// Windows are those of one host, in order.
type Windows []Window

// After returns the windows that end after a time.
func (w Windows) After(time float64) Windows {
	return w[sort.Search(len(w), func(i int) bool { return w[i].Finish > time }):]
}

// Avoid returns the first start, from the given one on, at which so long a run meets no window.
func (w Windows) Avoid(start, length float64) float64 {
	if len(w) == 0 {
		return start
	}
	for _, window := range w.After(start) {
		if start < window.Start && start+length <= window.Start {
			break
		}
		start = window.Finish
	}
	return start
}

// AvoidWindows is [Windows.Avoid] for several hosts at once.
func (b *Board) AvoidWindows(shares []entities.Share, start, length float64) float64 {
	for i, agreed := 0, 0; agreed < len(shares) && b.AnyReserved; i = (i + 1) % len(shares) {
		if free := b.Hosts[shares[i].Host].Reserved.Avoid(start, length); free > start {
			start, agreed = free, 0
		}
		agreed++
	}
	return start
}
