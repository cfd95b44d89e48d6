package compute

import (
	"github.com/gridloom/gridloom/internal/fluid"
	"github.com/gridloom/gridloom/internal/prefetch"
)

// timeSharing is what runs on a time-shared host.
type timeSharing struct {
	pool  fluid.Pool[*member]
	timed []*Execution // what is not in the pool

	changed bool
}

// A member is work in a pool. If nothing but being served in full can end it, and its host's
// speed is fixed, it needs no execution, and takes a quarter of the memory.
type member struct {
	execution *Execution // if it has one, the rest is not set

	owner         Owner
	host          *host
	cores         int
	memory, start float64
}

func (m *Machines) newTimeSharing() *timeSharing {
	s := new(timeSharing)
	s.pool.Init(m.kernel, m.leavePool)
	return s
}

// pools reports whether work that the host leads joins its pool.
func (h *host) pools(request *Request) bool {
	return h.shared != nil && len(request.Shares) == 1 && request.Phases == nil && h.Scaling.Latency == 0
}

// startBare starts work as a member without an execution, if it can, and reports whether it did.
func (m *Machines) startBare(request *Request, owner Owner) bool {
	share := request.Shares[0]
	h := &m.hosts[share.Host]
	if !h.pools(request) || h.cpu != nil || m.Interruptible || request.Walltime > 0 {
		return false
	}
	w := m.members.Take()
	*w = member{owner: owner, host: m.load(share.Host, share.Cores, request.Memory), cores: share.Cores, memory: request.Memory, start: m.kernel.Now()}
	h.shared.pool.Expect(1 + request.Followers)
	h.shared.pool.Add(w, nil, owner.Seconds(share.Host), m.started)
	return true
}

func (m *Machines) joinPool(e *Execution, h *host) {
	if e.inPool == nil {
		e.inPool = &member{execution: e}
	}
	e.length = e.owner.Seconds(h.index)
	h.shared.pool.Add(e.inPool, &e.member, e.length, m.started)
	if e.walltime > 0 {
		e.killed = e.exceeds(e.length, e.start)
		e.timer.After(e.walltime)
	}
}

func (m *Machines) leavePool(w *member) {
	if e := w.execution; e != nil {
		e.foresee()
		e.finish()
		return
	}
	if m.OnEnding != nil {
		m.OnEnding(w.owner, w.host.index)
	}
	m.load(w.host.index, -w.cores, -w.memory)
	w.owner.Ended(Outcome{Start: w.start})
	w.owner = nil
	m.members.GiveBack(w)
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
		prefetch.Value(s.pool.First())
	}
	for _, e := range s.timed {
		m.retimeSoon(e)
	}
}
