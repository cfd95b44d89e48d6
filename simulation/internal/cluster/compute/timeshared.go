package compute

import "github.com/gridloom/gridloom/internal/resource/fluid"

// timeSharing is what runs on a time-shared host.
type timeSharing struct {
	pool  fluid.Pool[*Execution]
	timed []*Execution // what is not in the pool

	changed bool
}

func (m *Machines) newTimeSharing() *timeSharing {
	s := new(timeSharing)
	s.pool.Init(m.kernel, m.finish)
	return s
}

// pools reports whether work that the host leads joins its pool.
func (h *host) pools(request *Request) bool {
	return h.shared != nil && len(request.Shares) == 1 && request.Phases == nil && h.Scaling.Latency == 0
}

func (m *Machines) joinPool(e *Execution, h *host) {
	e.length = e.owner.Seconds(h.index)
	h.shared.pool.Add(e, &e.member, e.length, m.started)
	if e.timing != nil && e.walltime > 0 {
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
	s.changed = false
	if h.cpu != nil {
		rate /= h.cpu.domains[0].stretch()
	}
	s.pool.SetRate(rate)
	s.pool.Rearm()
	if s.pool.Len() > 0 {
		m.foreseeLater(s.pool.First())
	}
	for _, e := range s.timed {
		m.retimeSoon(e)
	}
}
