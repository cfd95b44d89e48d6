package cluster

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// Expected is an attempt for which hosts are to be on in time.
type Expected interface {
	// StillToCome reports whether it has been neither queued nor called off.
	StillToCome() bool
}

// A restingHost is a host that can be off or asleep.
//
// One that is rented, or carries VMs, is needed while anything is placed on it. Any other is needed only while an attempt
// lacks nothing but room there, and is woken for those that are expected.
type restingHost struct {
	idleTimer *sim.Timer // nil if it never rests by itself
	mode      power.Mode // that it then takes
	after     float64

	alarm    *sim.Timer         // nil if it is rented, or carries VMs
	needed   int                // attempts that are queued or running
	expected pq.Queue[Expected] // by their starts; some are no longer to come
}

func (p *Power) newRestingHost(h *state.Host) *restingHost {
	r, host, restsByItself := &restingHost{mode: power.Off}, h.Index(), h.Rental != nil
	for _, mode := range [...]power.Mode{power.Off, power.Asleep} {
		if rest := h.Rest(mode); rest != nil && rest.After != nil {
			r.mode, r.after, restsByItself = mode, *rest.After, true
		}
	}
	if restsByItself {
		r.idleTimer = p.c.Kernel.NewBackgroundTimer(func() {
			p.idle = append(p.idle, host)
			p.c.Phase.Request() // it comes after the broker's turn, which may give the host a task
		})
	}
	if h.Rental == nil && !h.CarriesVMs {
		r.alarm = p.c.Kernel.NewBackgroundTimer(func() { p.watch(host) })
	}
	return r
}

// AnyRests reports whether any host can be other than on.
func (p *Power) AnyRests() bool { return p.resting != nil }

// Begin starts the idle time of all hosts, at the first submit.
func (p *Power) Begin() {
	for host := range p.resting {
		p.noteIdle(host)
	}
}

// Need counts an attempt that has been queued on some shares, or with -1 one that is neither queued nor running any more.
func (p *Power) Need(shares []entities.Share, change int) {
	for i := 0; i < len(shares) && p.resting != nil; i++ {
		host := shares[i].Host
		r := p.resting[host]
		if r == nil || r.alarm == nil {
			continue
		}
		r.needed += change
		if change > 0 {
			p.wake(host)
		} else {
			p.noteIdle(host)
		}
	}
}

// Released notes that a placement has given up some shares.
func (p *Power) Released(shares []entities.Share) {
	for i := 0; i < len(shares) && p.c.Run.AnyRented(); i++ {
		if p.c.Run.Host(shares[i].Host).Rental != nil {
			p.noteIdle(shares[i].Host)
		}
	}
}

// Expect has the hosts of some shares on by the time that an attempt is expected to start.
func (p *Power) Expect(shares []entities.Share, start float64, attempt Expected) {
	for _, share := range shares {
		if r := p.resting[share.Host]; r != nil && r.alarm != nil && !math.IsInf(start, 1) {
			r.expected.Push(pq.Item[Expected]{Key: start, Value: attempt})
			p.watch(share.Host)
		}
	}
}

func (p *Power) isIdle(host int) bool {
	if r := p.resting[host]; r.alarm != nil {
		return r.needed == 0
	}
	h := p.c.Run.Host(host)
	return h.Placed().Cores == 0 && !h.HoldsOutputs()
}

// noteIdle starts the idle time of a host, if it is idle. That of a rented one lasts as long as it is paid.
func (p *Power) noteIdle(host int) {
	if p.resting == nil || p.resting[host] == nil || p.resting[host].idleTimer == nil || !p.isIdle(host) || !p.c.Meter.Begun() {
		return
	}
	r, h, now := p.resting[host], p.c.Run.Host(host), p.c.Run.Now()
	switch _, leased := h.Lease(); {
	case h.Rental == nil:
		r.idleTimer.After(r.after)
	case leased && h.Wanted() == power.Off:
		r.idleTimer.At(now)
	case leased && !h.Kept():
		r.idleTimer.At(max(now, h.PaidUntil(now)))
	}
}

// RestIdle lets the hosts rest whose idle time is over.
func (p *Power) RestIdle() {
	for _, host := range p.idle {
		r, h := p.resting[host], p.c.Run.Host(host)
		if p.isIdle(host) && h.Mode() == power.On && (h.Rental == nil || !h.Kept()) && !r.idleTimer.Pending() && !p.staysForNext(host) {
			p.c.Writer.Want(host, r.mode)
			p.Advance(host)
			p.watch(host)
		}
	}
	p.idle = p.idle[:0]
}

// staysForNext reports whether an idle host could not rest and be back for its next attempt. It is then looked at again.
func (p *Power) staysForNext(host int) bool {
	r, now := p.resting[host], p.c.Run.Now()
	next, rest := r.nextStart(now), p.c.Run.Host(host).Rest(r.mode)
	if next > now+rest.Enter.Seconds+rest.Leave.Seconds {
		return false
	}
	r.idleTimer.At(max(next+r.after, overdue(next)))
	return true
}

// watch sets the alarm of a host that rests, or wakes it.
func (p *Power) watch(host int) {
	r, h, now := p.resting[host], p.c.Run.Host(host), p.c.Run.Now()
	next := r.nextStart(now)
	if r.alarm == nil || h.Wanted() == power.On {
		return
	}
	if at := next - h.Rest(h.Wanted()).Leave.Seconds; at <= now {
		p.wake(host)
	} else {
		r.alarm.At(at)
	}
}

// nextStart returns when the next attempt is expected to start. Those that are overdue count no longer.
func (r *restingHost) nextStart(now float64) float64 {
	for ; r.expected.Len() > 0; r.expected.Pop() {
		if first := r.expected.First(); first.Value.StillToCome() && overdue(first.Key) > now {
			return first.Key
		}
	}
	return math.Inf(1)
}

// overdue returns when an attempt that is expected at a time is late by more than rounding.
func overdue(start float64) float64 { return math.Nextafter(start*(1+1e-12), math.Inf(1)) }
