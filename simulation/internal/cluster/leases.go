package cluster

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

func (p *Power) beginLease(host int) {
	if _, leased := p.c.Run.Host(host).Lease(); leased {
		return
	}
	p.c.Writer.BeginLease(host)
	if observe := p.c.Observer.LeaseStarted; observe != nil {
		observe(events.Lease{Host: host, Start: p.c.Run.Now()})
	}
}

func (p *Power) endLease(host int, status string) {
	h, now := p.c.Run.Host(host), p.c.Run.Now()
	start, leased := h.Lease()
	if !leased {
		return
	}
	p.c.Writer.EndLease(host)
	p.c.LeaseEnded(host)
	p.c.Meter.WhenReached(now, func(finish float64) {
		if finish < now {
			status = traces.StayDone
		}
		if observe := p.c.Observer.LeaseEnded; observe != nil && finish >= start {
			observe(events.LeaseEnded{Lease: events.Lease{Host: host, Start: start}, Finish: finish, Status: status, Cost: h.Rental.Bill(start, finish)})
		}
	})
}

// loseLease is for a host that has failed, once its tasks are off it.
func (p *Power) loseLease(host int) {
	if p.c.Run.Host(host).Rental != nil {
		p.c.Writer.Want(host, power.Off)
		p.endLease(host, traces.StayFailed)
	}
}

// HoldOutputs counts what must leave an endpoint. If that is a rented host, its lease does not end before.
func (p *Power) HoldOutputs(endpoint, change int) {
	if !p.c.Run.AnyRented() || endpoint >= p.c.Run.NumHosts() || p.c.Run.Host(endpoint).Rental == nil {
		return
	}
	p.c.Writer.CountOutputs(endpoint, change)
	if change < 0 {
		p.noteIdle(endpoint)
	}
}

// Rent has the rented hosts among some shares boot now.
func (p *Power) Rent(shares []entities.Share) {
	for i := 0; i < len(shares) && p.c.Run.AnyRented(); i++ {
		if p.c.Run.Host(shares[i].Host).Rental != nil {
			p.wake(shares[i].Host)
		}
	}
}

// RentInTime has them boot just before an attempt is expected to start, if that is still to come then.
func (p *Power) RentInTime(shares []entities.Share, start float64, attempt Expected) {
	for _, share := range shares {
		if h := p.c.Run.Host(share.Host); h.Rental != nil && h.Wanted() != power.On {
			p.c.Kernel.NewBackgroundTimer(func() {
				if attempt.StillToCome() {
					p.wake(share.Host)
				}
			}).At(max(p.c.Run.Now(), start-h.Off.Leave.Seconds))
		}
	}
}
