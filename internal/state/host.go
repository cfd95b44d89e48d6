package state

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
)

type description = entities.Host

// A Host is a host and the sum of what is placed on it and has not ended.
type Host struct {
	*description
	// What every task touches comes first, to share a line of the cache.
	index        int
	placed       resource.Amounts
	runningCores int
	backlog      float64 // estimated core-seconds
	speed        float64 // its description's, which is further away
	resting      int
	carried      float64 // if it is a VM: how many times as long work takes on its host as at its cap; 0 until it is placed
	mode, wanted power.Mode
	withheld     bool
	loaded       bool // by its owner
	lost         bool // it will never be up again
	leased, kept bool
	lastOutage   int // the run's count of them when it last went down or came up

	until    float64 // when its transition ends
	reserved Windows

	// If it is rented.
	leasedAt  float64
	firstUse  float64 // the earliest start of what is placed on it
	revokedAt float64 // by its last notice, or 0
	outputs   int     // what has yet to leave it

	vms []*VM // that it carries, or that migrate to it; they count as placed
	// If it is a VM of the workload.
	guest *VM
	node  int // the host that carries it, or did last

	cores           []bookedCore // made by the first plan that uses the host
	holders         []*Booking   // that use limited memory or countable resources; some may have ended
	lastHolderStart float64
	passedHolders   []*Booking // they end before that
	counted         *counted   // nil if it has no countable resources
}

// Spec describes the host.
func (h *Host) Spec() *entities.Host { return h.description }

// Index returns the host's place in the platform.
func (h *Host) Index() int { return h.index }

// Placed returns what the tasks or VMs that are placed on the host ask for.
func (h *Host) Placed() resource.Amounts { return h.placed }

// RunningCores returns the cores that the started placements on the host ask for.
func (h *Host) RunningCores() int { return h.runningCores }

// Backlog returns the estimated core-seconds of the host's tasks.
func (h *Host) Backlog() float64 { return max(0, h.backlog) }

// RestingPState returns the P-state that estimates assume.
func (h *Host) RestingPState() int { return h.resting }

// Mode returns whether the host is on.
func (h *Host) Mode() power.Mode { return h.mode }

// Wanted returns the mode that it is to be in.
func (h *Host) Wanted() power.Mode { return h.wanted }

// Down reports whether the host has failed, or is withheld, as a VM is that has no host.
func (h *Host) Down() bool { return h.mode == power.Failed || h.withheld }

// Reserved returns the times for which the host is reserved.
func (h *Host) Reserved() Windows { return h.reserved }

// Lease returns when a rented host was asked for, if it is leased.
func (h *Host) Lease() (start float64, leased bool) { return h.leasedAt, h.leased }

// Kept reports whether a broker has switched the host on, so that its lease lasts until it is switched off.
func (h *Host) Kept() bool { return h.kept }

// HoldsOutputs reports whether a rented host has outputs that are still to leave it.
func (h *Host) HoldsOutputs() bool { return h.outputs > 0 }

// PaidUntil returns the end of the billing period that a leased host is in.
func (h *Host) PaidUntil(now float64) float64 { return h.leasedAt + h.Rental.Paid(now-h.leasedAt) }

// OnAt returns when the host could be on, if it were asked now. For a failed host it returns now, since nobody knows when the
// repair comes.
func (h *Host) OnAt(now float64) float64 {
	if h.VM != nil {
		return max(now, h.until)
	}
	switch h.mode {
	case power.Off, power.Asleep:
		return now + h.Rest(h.mode).Leave.Seconds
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

func (r *Run) withhold(host int, withheld bool) {
	h := &r.hosts[host]
	wasDown := h.Down()
	h.withheld = withheld
	r.recount(h, wasDown)
}

func (r *Run) setMode(host int, mode power.Mode, until float64) {
	h := &r.hosts[host]
	wasDown := h.Down()
	if (mode == power.Failed) != (h.mode == power.Failed) { // news even if it is withheld, and so stays down
		r.noteHostsChanged()
	}
	h.mode, h.until = mode, until
	r.recount(h, wasDown)
}

func (r *Run) recount(h *Host, wasDown bool) {
	r.index.note(h.index)
	r.loads.note(h.index)
	if h.Down() == wasDown {
		return
	}
	change := 1
	if wasDown {
		change = -1
	}
	r.outages, r.down = r.outages+1, r.down+change
	h.lastOutage = r.outages
	if !h.CarriesVMs {
		r.upCores[r.platform.SiteOf(h.index)] -= change * h.Cores
	}
	r.noteHostsChanged()
}

// noteHostsChanged has every broker called in the next turn.
func (r *Run) noteHostsChanged() {
	if !r.hostsChanged {
		r.hostsChanged = true
		for _, q := range r.active {
			q.hasNews = true
		}
	}
}

// want is a broker's wish that a host be on, off or asleep.
func (r *Run) want(host int, mode power.Mode) {
	if h := &r.hosts[host]; h.wanted != mode {
		h.wanted, r.effects.Switched = mode, append(r.effects.Switched, host)
	}
}
