package cluster

import (
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/meter"
	"github.com/gridloom/gridloom/traces"
)

// PowerConfig is what [Power] needs.
type PowerConfig struct {
	Kernel     *sim.Kernel
	Run        *state.Run
	Writer     state.HostWriter
	Machines   *compute.Machines
	Meter      *meter.Meter
	Observer   *events.Observer
	Phase      sim.Hook       // must call RestIdle
	CameOn     func(host int) // is told when a host can work again
	LeaseEnded func(host int)
}

// Power takes hosts to the mode in which they are wanted, by way of their transitions. It lets those
// rest that are not needed, and wakes them in time. A rented host is leased while it is not off.
type Power struct {
	c           PowerConfig
	transitions map[int]*sim.Timer // by host
	resting     []*restingHost     // by host, for those that can be other than on; nil if none can
	idle        []int              // hosts whose idle time is over in this instant
}

// NewPower returns the hosts' power states as the platform begins them.
func NewPower(c PowerConfig) *Power {
	p := &Power{c: c, transitions: map[int]*sim.Timer{}}
	for i := range c.Run.NumHosts() {
		if h := c.Run.Host(i); h.Off != nil || h.Sleep != nil {
			if p.resting == nil {
				p.resting = make([]*restingHost, c.Run.NumHosts())
			}
			p.resting[i] = p.newRestingHost(h)
		}
	}
	return p
}

// Advance begins the transition that a host needs, unless it is in one, has failed, or must keep its lease.
func (p *Power) Advance(host int) {
	switch h := p.c.Run.Host(host); {
	case h.Mode() == h.Wanted() || h.Mode() == power.On && h.HoldsOutputs():
	case h.Mode() == power.Off:
		p.pass(host, power.Booting, h.Off.Leave)
	case h.Mode() == power.Asleep:
		p.pass(host, power.Waking, h.Sleep.Leave)
	case h.Mode() == power.On && h.Wanted() == power.Off:
		p.pass(host, power.ShuttingDown, h.Off.Enter)
	case h.Mode() == power.On:
		p.pass(host, power.FallingAsleep, h.Sleep.Enter)
	}
}

func (p *Power) wake(host int) {
	if p.c.Run.Host(host).Wanted() != power.On {
		p.c.Writer.Want(host, power.On)
		p.Advance(host)
	}
}

func (p *Power) pass(host int, mode power.Mode, transition power.Transition) {
	if p.transitions[host] == nil {
		p.transitions[host] = p.c.Kernel.NewTimer(func() {
			switch p.c.Run.Host(host).Mode() {
			case power.ShuttingDown:
				p.arrive(host, power.Off)
			case power.FallingAsleep:
				p.arrive(host, power.Asleep)
			default:
				p.arrive(host, power.On)
			}
		})
	}
	p.set(host, mode, p.c.Run.Now()+transition.Seconds)
	p.transitions[host].After(transition.Seconds)
}

func (p *Power) arrive(host int, mode power.Mode) {
	p.set(host, mode, 0)
	if mode == power.On {
		p.noteIdle(host)
		p.c.CameOn(host)
	}
	p.Advance(host)
}

func (p *Power) set(host int, mode power.Mode, until float64) {
	switch h := p.c.Run.Host(host); {
	case h.Rental == nil || mode == power.Failed:
	case mode == power.Off:
		p.endLease(host, traces.StayDone)
	default:
		p.beginLease(host)
	}
	p.c.Writer.SetMode(host, mode, until)
	p.c.Machines.SetMode(host, mode)
	if observe := p.c.Observer.HostSwitched; observe != nil {
		observe(events.HostSwitched{Host: host, Time: p.c.Run.Now(), Mode: mode})
	}
}

// crash ends any transition of a host that fails.
func (p *Power) crash(host int) {
	if timer := p.transitions[host]; timer != nil {
		timer.Stop()
	}
	p.set(host, power.Failed, 0)
}

// repair has a host come back as it is wanted. Booting is part of the repair, but a rented host needs a new lease.
func (p *Power) repair(host int) {
	if h := p.c.Run.Host(host); h.Rental != nil {
		p.arrive(host, power.Off)
	} else {
		p.arrive(host, h.Wanted())
	}
}

// Close ends the leases, and tells what each host has used.
func (p *Power) Close() {
	for host := range p.c.Run.NumHosts() {
		p.endLease(host, traces.StayDone)
		usage := p.c.Machines.Close(host)
		if p.c.Observer.HostClosed != nil {
			p.c.Observer.HostClosed(usage)
		}
	}
}
