package state

import (
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// A Placement is the decision to run a task, or a copy of it, on certain hosts.
type Placement struct {
	task              *Task
	lead              [1]entities.Share
	extras            *placementExtras // or nil
	booking           *Booking         // nil outside a plan
	estimate          float64
	started, released bool
	holdsResources    bool
}

// placementExtras are what few placements have: several hosts, phases, or a task that is moved or copied.
type placementExtras struct {
	next   *Placement // of the same task
	shares []entities.Share
	phases []entities.Phase
	from   []entities.Share
}

// A Booking is what a plan says of a placement beyond its hosts.
type Booking struct {
	cores        []int // platform-wide numbers, share by share
	core         [1]int
	span         decisions.Span
	terms        *entities.Terms
	queue        int32 // whose plan it is in
	timed, ended bool
	passing      bool // it keeps to its hosts, but not to its cores or its place in their order
}

// Span returns when the booking is expected to start and finish; 0 if its planner did not say.
func (b *Booking) Span() decisions.Span { return b.span }

// Terms returns the task's terms, which say what it takes on each host.
func (b *Booking) Terms() *entities.Terms { return b.terms }

// Task returns the task that is placed.
func (p *Placement) Task() *Task { return p.task }

// Lead returns the host that receives the task's inputs and holds its outputs.
func (p *Placement) Lead() int { return p.lead[0].Host }

// Shares returns all its hosts, the lead first.
func (p *Placement) Shares() []entities.Share {
	if p.extras == nil {
		return p.lead[:]
	}
	return p.extras.shares
}

// Phases returns the P-states that it asks for, or nil.
func (p *Placement) Phases() []entities.Phase {
	if p.extras == nil {
		return nil
	}
	return p.extras.phases
}

// MovedFrom returns the hosts on which the task ran until a broker moved it here, or nil.
func (p *Placement) MovedFrom() []entities.Share {
	if p.extras == nil {
		return nil
	}
	return p.extras.from
}

func (p *Placement) next() *Placement {
	if p.extras == nil {
		return nil
	}
	return p.extras.next
}

func (p *Placement) ownExtras() *placementExtras {
	if p.extras == nil {
		p.extras = &placementExtras{shares: p.lead[:]}
	}
	return p.extras
}

// Released reports whether the placement is over, or has been taken back.
func (p *Placement) Released() bool { return p.released }

// Estimate returns its expected run time.
func (p *Placement) Estimate() float64 { return p.estimate }

// InPlan reports whether it is a step of a plan.
func (p *Placement) InPlan() bool { return p.booking != nil }

// InOrder reports whether it is a step of a plan that has it wait for its turn on certain cores.
func (p *Placement) InOrder() bool { return p.booking != nil && !p.booking.passing }

// Cores returns those, numbered through the platform and share by share; nil unless it is [Placement.InOrder].
func (p *Placement) Cores() []int {
	if !p.InOrder() {
		return nil
	}
	return p.booking.cores
}

// Planned returns when its planner expects it to run, or nil.
func (p *Placement) Planned() *decisions.Span {
	if p.booking == nil || !p.booking.timed {
		return nil
	}
	return &p.booking.span
}

// place records a legal decision. It copies the shares.
func (r *Run) place(t *Task, shares []entities.Share, booking *Booking, phases []entities.Phase) *Placement {
	p := &t.first
	if p.task != nil {
		p = new(Placement)
		if next := t.first.next(); next != nil {
			p.ownExtras().next = next
		}
		t.first.ownExtras().next = p
	}
	p.task, p.lead[0], p.booking, p.estimate = t, shares[0], booking, r.EstimateOn(t, shares, phases)
	if len(shares) > 1 || phases != nil {
		more := p.ownExtras()
		more.shares, more.phases = slices.Clone(shares), phases
	}
	for _, share := range shares {
		h := &r.hosts[share.Host]
		r.call(h, p)
		if r.anyRented { // asking the host's description would miss the cache
			h.noteUse(booking)
		}
		r.placedWhileDown = r.placedWhileDown || h.Down()
	}
	r.count(p, +1)
	if len(t.Terms().Resources) > 0 && p.estimate > 0 {
		r.claim(p)
	}
	if !t.placed {
		r.withdraw(t)
		t.take(p.Lead(), true)
		t.noteFirstPlace()
		t.placed, t.host, t.finish = true, int32(p.Lead()), r.Now()+p.estimate
		if planned := p.Planned(); planned != nil {
			t.finish = planned.Finish
		}
	}
	if booking != nil {
		r.book(p)
	}
	return p
}

// call ends the withholding of a host that is given a task, and rents it unless a plan says when it is needed.
// The cluster wakes other hosts in time, and a VM comes when its broker places it.
func (r *Run) call(h *Host, p *Placement) {
	if h.withheld && h.VM == nil {
		r.withhold(h.index, false)
	}
	if r.anyRented && h.Rental != nil && (h.leased || p.Planned() == nil) {
		r.want(h.index, power.On)
	}
}

func (r *Run) book(p *Placement) {
	b := p.booking
	r.eachCore(p, func(c *bookedCore) {
		c.steps++
		c.waiting++
		c.queued += p.estimate
		if b.timed && !b.passing {
			c.plannedUntil, c.ahead = b.span.Finish, 0
		}
	})
	b.terms, b.queue = p.task.Terms(), p.task.queue
	r.queues[b.queue].plans.waiting++
	for _, share := range p.Shares() {
		h := &r.hosts[share.Host]
		if r.HoldsLimited(p, share.Host) {
			h.lastHolderStart = max(h.lastHolderStart, b.span.Start)
			if len(h.holders) == cap(h.holders) {
				h.holders = slices.Grow(h.Holders(), len(h.holders)/2)
			}
			h.holders = append(h.holders, b)
		}
	}
}

// release records that a placement has ended, or will never start. It does nothing a second time.
func (r *Run) release(p *Placement) {
	if p.released {
		return
	}
	p.released = true
	if p.started {
		r.countRunning(p, -1)
	}
	r.count(p, -1)
	if p.holdsResources {
		r.unclaim(p)
	}
	if p.booking != nil {
		r.unbook(p)
	}
}

func (r *Run) unbook(p *Placement) {
	b := p.booking
	b.ended = true
	r.eachCore(p, func(c *bookedCore) {
		if p.started {
			c.runningUntil, c.ahead = 0, max(0, b.span.Finish-r.Now())
		} else {
			c.queued, c.waiting = c.queued-p.estimate, c.waiting-1
			if c.waiting == 0 {
				c.plannedUntil, c.ahead, c.queued = 0, 0, 0
			}
		}
		if c.steps--; c.steps == 0 {
			*c = bookedCore{}
		}
	})
	if p.started {
		return
	}
	r.queues[b.queue].plans.waiting--
	clear(r.bookedUntil)
	for _, share := range p.Shares() {
		if h := &r.hosts[share.Host]; b.span.Start >= h.lastHolderStart {
			h.forgetLastHolder()
		}
	}
}

func (r *Run) countRunning(p *Placement, sign int) {
	for _, share := range p.Shares() {
		r.hosts[share.Host].runningCores += sign * share.Cores
	}
}

func (r *Run) count(p *Placement, sign int) {
	for _, share := range p.Shares() {
		h := &r.hosts[share.Host]
		h.placed.Add(p.task.Needs(share.Cores), sign)
		h.backlog += float64(float64(sign*share.Cores) * p.estimate)
		if h.placed.Cores == 0 {
			h.backlog = 0 // not some residue of rounding
		}
		r.loads.note(share.Host)
	}
}

// SharesFrom appends a way to run a task from a lead: on it, on the hosts that it names, and on as many as are
// needed of the fitting hosts that follow the lead round its site.
func (r *Run) SharesFrom(shares []entities.Share, t *Task, lead int) []entities.Share {
	if !t.Wide() || r.LeadObstacle(t, lead) != "" {
		return append(shares, entities.Share{Host: lead, Cores: t.spec.Cores})
	}
	missing, patient := t.spec.Cores*t.spec.Nodes, !r.Eligible(t, lead)
	take := func(host int) {
		if !patient && !r.Joins(t, host) { // else the broker has chosen to wait for repairs, or a slow host
			return
		}
		if cores := min(missing, r.OfferEver(t, host)); cores > 0 {
			shares, missing = append(shares, entities.Share{Host: host, Cores: cores}), missing-cores
		}
	}
	for _, host := range t.Named() {
		take(host)
	}
	site := r.SiteHosts(lead)
	for i, _ := slices.BinarySearch(site, lead); missing > 0; i = (i + 1) % len(site) {
		if !slices.Contains(t.Named(), site[i]) {
			take(site[i])
		}
	}
	return shares
}
