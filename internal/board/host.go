package board

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// A Host is a host and the sum of what is placed on it and has not ended.
type Host struct {
	*entities.Host
	// What every task touches comes first, to share lines of the cache.
	PlacedCores  int
	PlacedMemory float64
	RunningCores int
	Backlog      float64 // estimated core-seconds
	Mode, Wanted power.Mode
	withheld     bool
	Leased, Kept bool    // if it is rented; Kept: until the broker switches it off
	Resting      int     // the P-state that estimates assume
	carried      float64 // if it is a VM: how many times as long work takes on its host as at its cap; 0 until it is placed
	Index        int

	until    float64 // when its transition ends
	LeasedAt float64
	firstUse float64 // if it is rented: the earliest start of what is placed on it
	Outputs  int     // if it is rented: what has yet to leave it
	VMs      []*VM   // that it carries, or that migrate to it; they count as placed
	// If it is a VM of the workload.
	guest    *VM
	node     int // the host that carries it, or did last
	Reserved Windows

	cores           []bookedCore // made by the first plan that uses the host
	holders         []*Placement // planned, and using limited memory; some may have ended
	lastHolderStart float64
}

// A Placement is the decision to run a task, or a copy of it, on certain hosts.
type Placement struct {
	Task     *Task
	Shares   []entities.Share // the lead first
	Booking  *Booking         // nil outside a plan
	Phases   []entities.Phase // or nil
	Estimate float64          // of its run time

	only           [1]entities.Share // spares most placements an allocation
	started, ended bool
}

// A Booking is what a plan says of a placement beyond its hosts.
type Booking struct {
	Cores         []int // platform-wide numbers, share by share
	Timed         bool  // the planner gave Start and Finish
	Start, Finish float64
}

// Lead returns the host that receives the task's inputs and holds its outputs.
func (p *Placement) Lead() int { return p.Shares[0].Host }

// Place records a legal decision. It copies the shares.
func (b *Board) Place(t *Task, shares []entities.Share, booking *Booking, phases []entities.Phase) *Placement {
	if b.OnPlace != nil {
		b.OnPlace(shares[0].Host)
	}
	p := &t.first
	if p.Task != nil {
		p = new(Placement)
	}
	p.Task, p.Booking, p.Phases, p.Estimate = t, booking, phases, b.EstimateOn(t, shares, phases)
	p.Shares = append(p.only[:0], shares...)
	for _, share := range shares {
		b.call(share.Host, booking)
		b.Hosts[share.Host].noteUse(booking)
		b.placedWhileDown = b.placedWhileDown || b.Hosts[share.Host].Down()
	}
	b.count(p, +1)
	if !t.Placed {
		b.Withdraw(t)
		t.take(p.Lead(), true)
		t.Placed, t.Host, t.Finish = true, int32(p.Lead()), b.Now+p.Estimate
		if booking != nil && booking.Timed {
			t.Finish = booking.Finish
		}
	}
	if booking == nil {
		return p
	}
	b.eachCore(p, func(c *bookedCore) {
		c.steps++
		c.queued += p.Estimate
		if booking.Timed {
			c.plannedUntil, c.ahead = booking.Finish, 0
		}
	})
	for _, share := range shares {
		if h := &b.Hosts[share.Host]; b.HoldsMemory(p, share.Host) {
			if h.lastHolderStart = max(h.lastHolderStart, booking.Start); len(h.holders) == cap(h.holders) {
				h.holders = slices.Grow(h.Holders(), len(h.holders)/2)
			}
			h.holders = append(h.holders, p)
		}
	}
	return p
}

// Start records that a placement has its cores.
func (b *Board) Start(p *Placement) {
	p.started = true
	b.countRunning(p, +1)
	if t := p.Task; t.State == entities.Ready {
		t.State, t.Start, t.Finish = entities.Running, b.Now, b.Now+p.Estimate
	}
	if p.Booking != nil {
		b.eachCore(p, func(c *bookedCore) {
			c.queued, c.runningUntil, c.ahead = c.queued-p.Estimate, b.Now+p.Estimate, max(0, p.Booking.Start-b.Now)
		})
	}
}

// Release records that a placement has ended, or will never start.
func (b *Board) Release(p *Placement) {
	if p.ended = true; p.started {
		b.countRunning(p, -1)
	}
	b.count(p, -1)
	if p.Booking == nil {
		return
	}
	b.eachCore(p, func(c *bookedCore) {
		if p.started {
			c.runningUntil, c.ahead = 0, max(0, p.Booking.Finish-b.Now)
		} else {
			c.queued -= p.Estimate
		}
		if c.steps--; c.steps == 0 {
			*c = bookedCore{}
		}
	})
}

// Interrupt records that a task has lost all its placements. The desks must be swept
// before that, and the task be given to one afterwards.
func (b *Board) Interrupt(t *Task) {
	t.take(int(t.Host), false)
	if t.Placed, t.store = false, 0; t.State == entities.Running {
		t.State = entities.Ready
	}
	d := b.DeskOf(t)
	d.Interrupted, d.Stirred = append(d.Interrupted, t), true
}

// ForgetPlans records that all planned steps that have not started are void, once their
// placements are released.
func (b *Board) ForgetPlans() {
	clear(b.bookedUntil)
	for i := range b.Hosts {
		h := &b.Hosts[i]
		for c := range h.cores {
			h.cores[c].plannedUntil, h.cores[c].ahead, h.cores[c].queued = 0, 0, 0
		}
		h.lastHolderStart = 0
	}
}

func (b *Board) countRunning(p *Placement, sign int) {
	for _, share := range p.Shares {
		b.Hosts[share.Host].RunningCores += sign * share.Cores
	}
}

func (b *Board) count(p *Placement, sign int) {
	for _, share := range p.Shares {
		h := &b.Hosts[share.Host]
		h.PlacedCores += sign * share.Cores
		b.Loads.note(share.Host)
		h.PlacedMemory += float64(float64(sign) * p.Task.Spec.TermsOrNone().Memory)
		h.Backlog += float64(float64(sign*share.Cores) * p.Estimate)
		if h.PlacedCores == 0 {
			h.PlacedMemory, h.Backlog = 0, 0 // not some residue of rounding
			h.holders = emptied(h.holders)   // each would keep its whole job in memory
		}
	}
}
