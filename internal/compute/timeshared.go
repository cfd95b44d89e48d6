package compute

import (
	"github.com/gridloom/gridloom/internal/fluid"
	"github.com/gridloom/gridloom/internal/pq"
	"github.com/gridloom/gridloom/internal/prefetch"
)

// timeSharing is what runs on a time-shared host.
type timeSharing struct {
	pool  fluid.Pool[*Execution]
	timed []*Execution // what is not in the pool

	paced, pacedAsOf float64 // the integral of the host's pace, and up to when
	changed          bool
}

func (m *Machines) newTimeSharing() *timeSharing {
	s := new(timeSharing)
	s.pool.Init(m.kernel, func(e *Execution) {
		e.foresee()
		e.finish()
	})
	return s
}

// CoreClock is a clock that runs at the share of a core that work on the host gets for each that it asks for.
func (m *Machines) CoreClock(host int) float64 {
	h := &m.hosts[host]
	if h.shared == nil {
		return m.kernel.Now()
	}
	return h.shared.paced + float64(h.pace()*(m.kernel.Now()-h.shared.pacedAsOf))
}

func (m *Machines) joinPool(e *Execution, h *host) {
	e.length = e.owner.Seconds(h.index)
	var member *pq.Handle // keeping it up to date is a cache miss at each step through the pool's heap
	if m.Interruptible || e.walltime > 0 {
		member = &e.member
	}
	h.shared.pool.Add(e, member, e.length, m.started)
	if e.walltime > 0 {
		e.killed = e.exceeds(e.length, e.start)
		e.timer.After(e.walltime)
	}
}

// reshare has setPace called before the clock moves on.
func (m *Machines) reshare(h *host) {
	if !h.shared.changed {
		h.shared.changed, m.changedHosts = true, append(m.changedHosts, h)
		m.rates.Request()
	}
}

func (m *Machines) setPace(h *host) {
	s, rate := h.shared, h.pace()
	if s.changed = false; h.cpu != nil {
		rate /= h.cpu.domains[0].stretch()
	}
	s.pool.SetRate(rate)
	if s.pool.Rearm(); s.pool.Len() > 0 {
		prefetch.Value(s.pool.First())
	}
	for _, e := range s.timed {
		m.retimeSoon(e)
	}
}
