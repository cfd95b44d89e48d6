package state

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/resource"
)

// counted is the use of a host's countable resources.
type counted struct {
	units   *resource.Units // what the tasks that run hold
	placed  resource.Counts // what all its tasks or VMs ask for
	waiting []*claim        // in the order of placing; some may wait no longer
	booked  map[*Booking]*claim
}

// A claim is what a placement needs of the countable resources of one of its hosts.
type claim struct {
	need   resource.Counts
	wanted resource.Slots
	held   []resource.Holding // once it has started
	waits  bool
}

func (c *counted) stillWaiting() []*claim {
	c.waiting = slices.DeleteFunc(c.waiting, func(c *claim) bool { return !c.waits })
	return c.waiting
}

// PlacedResources returns the sums of what the tasks or VMs that are placed on the host ask for.
func (h *Host) PlacedResources() resource.Counts {
	if h.counted == nil {
		return nil
	}
	return h.counted.placed
}

// HasUnitsFor reports whether the host has room for a need beside all its tasks, were those that wait to start now.
func (h *Host) HasUnitsFor(need resource.Counts) bool {
	if len(need) == 0 || !h.Resources.Covers(need) {
		return len(need) == 0
	}
	units := h.counted.units.Clone()
	for _, c := range h.counted.stillWaiting() {
		if !units.Fits(c.need, nil) {
			return false
		}
		units.Take(c.need, c.wanted)
	}
	return units.Fits(need, nil)
}

// SlotsOf returns those that a plan has asked for on the host, or nil.
func (h *Host) SlotsOf(b *Booking) resource.Slots {
	if h.counted == nil || h.counted.booked[b] == nil {
		return nil
	}
	return h.counted.booked[b].wanted
}

// HoldsResources reports whether the placement takes countable resources. One that takes no time does not.
func (p *Placement) HoldsResources() bool { return p.holdsResources }

// UnitsAreFree reports whether one of a placement's hosts has room now for its countable resources. A step of a
// plan waits for its slots, as it does for its cores: in others it could hold up a later one.
func (r *Run) UnitsAreFree(p *Placement, host int) bool {
	if !p.holdsResources {
		return true
	}
	h := &r.hosts[host]
	return h.counted.units.Fits(p.task.Terms().Resources, h.SlotsOf(p.booking))
}

// Held returns the units of a placement that runs and [Placement.HoldsResources], host by host.
func (r *Run) Held(p *Placement) (held [][]resource.Holding) {
	for _, c := range r.claims[p] {
		held = append(held, c.held)
	}
	return held
}

// claim notes what a new placement needs.
func (r *Run) claim(p *Placement) {
	need, claims := p.task.Terms().Resources, make([]claim, len(p.Shares()))
	for i, share := range p.Shares() {
		c := r.hosts[share.Host].counted
		if len(c.waiting) == cap(c.waiting) {
			c.waiting = slices.Grow(c.stillWaiting(), len(c.waiting)/2)
		}
		claims[i] = claim{need: need, waits: true}
		c.placed, c.waiting = c.placed.Plus(need, +1), append(c.waiting, &claims[i])
		if p.booking != nil {
			c.booked[p.booking] = &claims[i]
		}
	}
	if r.claims == nil {
		r.claims = map[*Placement][]claim{}
	}
	p.holdsResources, r.claims[p] = true, claims
}

func checkSlots(t *Task, slots decisions.Slots) error {
	for _, wanted := range slots {
		if !resource.Slots(wanted).AreValid() {
			return fmt.Errorf("task %q was given a slot that no host has; slots count from 0", t.Name())
		}
	}
	return nil
}

// wantSlots notes the slots that a broker wants for a new placement.
func (r *Run) wantSlots(p *Placement, slots decisions.Slots) {
	if slots == nil || !p.holdsResources {
		return
	}
	for i, share := range p.Shares() {
		r.claims[p][i].wanted = slices.Clone(slots[share.Host])
	}
}

func (r *Run) takeUnits(p *Placement) {
	for i, share := range p.Shares() {
		c := &r.claims[p][i]
		c.held, c.waits = r.hosts[share.Host].counted.units.Take(c.need, c.wanted), false
	}
}

func (r *Run) unclaim(p *Placement) {
	for i, share := range p.Shares() {
		c, own := r.hosts[share.Host].counted, &r.claims[p][i]
		c.units.Release(own.held)
		c.placed, own.waits = c.placed.Plus(own.need, -1), false
		delete(c.booked, p.booking)
	}
	delete(r.claims, p)
}

// countVM counts a VM as placed on a host, or with the sign -1 as gone.
func (h *Host) countVM(vm *VM, sign int) {
	h.placed.Add(vm.needs(), sign)
	if h.counted != nil {
		h.counted.placed = h.counted.placed.Plus(vm.spec.Resources, sign)
	}
}
