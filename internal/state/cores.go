package state

import "slices"

// A bookedCore sums up the plan steps on one core that have not ended.
type bookedCore struct {
	steps, waiting int // of which the second have not started
	plannedUntil   float64
	ahead          float64 // how much sooner than planned its last step started or ended
	runningUntil   float64 // by the estimate of the step that has started
	queued         float64 // estimated seconds of those that have not
}

func (r *Run) eachCore(p *Placement, visit func(*bookedCore)) {
	cores := p.booking.cores
	for _, share := range p.Shares() {
		h := &r.hosts[share.Host]
		if h.cores == nil {
			h.cores = make([]bookedCore, h.Cores)
		}
		r.index.note(share.Host)
		for _, core := range cores[:share.Cores] {
			visit(&h.cores[core-r.platform.FirstCore(share.Host)])
		}
		cores = cores[share.Cores:]
	}
}

func (c *bookedCore) isRunning() bool { return c.steps > c.waiting }

// startBooking notes that a step of a plan has started.
func (r *Run) startBooking(p *Placement) {
	r.queues[p.booking.queue].plans.waiting--
	if p.booking.passing {
		r.rebook(p)
	}
	r.eachCore(p, func(c *bookedCore) {
		c.waiting--
		c.queued, c.runningUntil, c.ahead = c.queued-p.estimate, r.Now()+p.estimate, max(0, p.booking.span.Start-r.Now())
	})
}

// rebook moves a step that is about to start from cores that run another to idle ones of the same hosts.
func (r *Run) rebook(p *Placement) {
	cores := p.booking.cores
	for _, share := range p.Shares() {
		all, first, own := r.hosts[share.Host].cores, r.platform.FirstCore(share.Host), cores[:share.Cores]
		idle := 0
		for i := range own {
			from := &all[own[i]-first]
			if !from.isRunning() {
				continue
			}
			for idle < len(all) && (all[idle].isRunning() || slices.Contains(own, first+idle)) {
				idle++
			}
			if idle < len(all) {
				to := &all[idle]
				from.steps, from.waiting, from.queued = from.steps-1, from.waiting-1, from.queued-p.estimate
				to.steps, to.waiting, to.queued, own[i] = to.steps+1, to.waiting+1, to.queued+p.estimate, first+idle
			}
		}
		cores = cores[share.Cores:]
	}
}

// CoreFree estimates when the host's i-th core will have served the plans so
// far: when they said, sooner if it is ahead of them, or later if it has fallen behind. Steps that may pass
// leave no gaps that others could not use, and count only by their run times.
func (h *Host) CoreFree(i int, now float64) float64 {
	now = h.OnAt(now)
	if h.cores == nil {
		return now
	}
	return h.cores[i].freeAt(now)
}

func (c *bookedCore) freeAt(now float64) float64 {
	const rounding = 1 + 1e-12
	planned := c.plannedUntil - c.ahead
	if behind := max(now, c.runningUntil) + c.queued; behind > planned*rounding {
		return behind
	}
	return max(now, planned)
}

// HoldsLimited reports whether a placement uses countable resources, or limited memory, on one of its
// hosts. A task that takes no time uses none.
func (r *Run) HoldsLimited(p *Placement, host int) bool {
	return p.holdsResources || p.estimate > 0 && r.hosts[host].Memory > 0 && p.task.Terms().Memory > 0
}

// memoryBinds reports whether tasks like those seen so far could run out of the
// host's memory before they run out of its cores.
func (r *Run) memoryBinds(host int) bool {
	h := &r.hosts[host]
	return h.Memory > 0 && r.mostMemoryPerCore*float64(h.Cores) > h.Memory
}

// Binds reports whether a task that holds more than cores on a host must wait its turn there, as that may run out.
func (r *Run) Binds(t *Task, host int) bool {
	return len(t.Terms().Resources) > 0 || t.Terms().Memory > 0 && r.memoryBinds(host)
}

// MemoryBindsAnywhere is memoryBinds for any host.
func (r *Run) MemoryBindsAnywhere() bool {
	return r.tightestHost >= 0 && r.memoryBinds(r.tightestHost)
}

// Holders returns the bookings that still use the host's memory or resources when the last of them starts. No new booking can
// start before then.
func (h *Host) Holders() []*Booking {
	h.holders = slices.DeleteFunc(h.holders, func(b *Booking) bool {
		isPassed := !b.ended && b.span.Finish <= h.lastHolderStart
		if isPassed {
			h.passHolder(b)
		}
		return b.ended || isPassed
	})
	return h.holders
}

func (h *Host) passHolder(b *Booking) {
	if len(h.passedHolders) == cap(h.passedHolders) { // the room that is left pays for the next pruning
		live := slices.DeleteFunc(h.passedHolders, func(b *Booking) bool { return b.ended })
		h.passedHolders = slices.Grow(live, len(live)/2)
	}
	h.passedHolders = append(h.passedHolders, b)
}

// forgetLastHolder is called when the last holder has been taken back. A new booking may then overlap the holders that had been
// passed.
func (h *Host) forgetLastHolder() {
	h.lastHolderStart = 0
	h.holders, h.passedHolders = slices.Insert(h.holders, 0, h.passedHolders...), nil
}
