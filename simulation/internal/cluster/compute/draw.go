package compute

import (
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/simulation/internal/meter"
)

// read must be called before anything changes that a host's reading depends on.
func (m *Machines) read(h *host) {
	now := m.kernel.Now()
	if h.vms != nil {
		if len(h.vms.tenants) > 0 {
			m.serveVMs(h, now)
		}
		h.vms.asOf = now
	}
	if m.meter.Due(h.index, now) {
		m.meter.Read(h.index, now, h.reading())
	}
}

// curve is for a host whose cores have one P-state.
func (h *host) curve() *power.Curve {
	if h.cpu == nil {
		return h.Power
	}
	return h.cpu.domains[0].curve
}

func (h *host) reading() meter.Reading {
	r := meter.Reading{Mode: h.mode, Busy: float64(min(h.demand.Cores, h.cores))}
	switch {
	case !h.powered:
	case h.mode != power.On:
		r.Draw.Total = h.restingWatts()
	case h.pollers > 0:
		r.Draw = h.pollingDraw(r.Busy)
	case h.cpu == nil || len(h.cpu.domains) == 1:
		r.Draw = h.curve().At(r.Busy / float64(h.Cores))
	default:
		r.Draw = h.mixedDraw(r.Busy)
	}
	return r
}

// mixedDraw has each idle core draw its share of its state's idle watts, and each busy one its
// share of the rest of what its state draws at the host's load.
func (h *host) mixedDraw(busy float64) power.Draw {
	load, idle, working := busy/float64(h.Cores), 0.0, 0.0
	for state, in := range h.cpu.census {
		curve := h.PStates[state].Power
		idle += float64(curve.Idle * float64(in.cores-in.busy) / float64(h.Cores))
		if in.busy > 0 {
			working += float64((curve.At(load).Total - float64(curve.Idle*(1-load))) * float64(in.busy) / busy)
		}
	}
	return power.Draw{Total: max(0, idle+working), Working: max(0, working)}
}

func (h *host) restingWatts() float64 {
	switch h.mode {
	case power.Asleep:
		return h.Sleep.Watts
	case power.FallingAsleep:
		return h.Sleep.Enter.Watts()
	case power.Waking:
		return h.Sleep.Leave.Watts()
	case power.ShuttingDown:
		return h.Off.Enter.Watts()
	case power.Booting:
		return h.Off.Leave.Watts()
	}
	if h.Off == nil { // it has failed
		return 0
	}
	return h.Off.Watts
}

// SetMode changes whether a host is on. Only one that is has room, and nothing may
// run on any other.
func (m *Machines) SetMode(host int, mode power.Mode) {
	m.read(&m.hosts[host])
	m.hosts[host].mode = mode
}

// Close returns a host's usage once all work has ended.
func (m *Machines) Close(host int) events.HostUsage {
	h := &m.hosts[host]
	for i := 0; h.cpu != nil && i < len(h.cpu.domains); i++ {
		m.endStay(&h.cpu.domains[i])
	}
	m.meter.Release()
	usage := events.HostUsage{Host: host, Usage: m.meter.Close(host, h.reading()), Used: h.used}
	if h.vms != nil {
		usage.UnmetTime = h.vms.unmetTime
	}
	return usage
}
