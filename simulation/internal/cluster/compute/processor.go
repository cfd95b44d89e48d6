package compute

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// A processor is the speed of a host that has several P-states or a background load, or is a VM.
type processor struct {
	domains         []domain  // one, or one for each core
	whole           [1]domain // the one
	divisible       bool      // it has one for now
	sampled, loaded bool
	census          []census // by P-state, if there are several domains
	resting         int      // the state of cores for which no work asks another

	background float64 // how many times as long the owner's load, or a VM's host, makes work take
	loadTimer  *sim.Timer
}

type census struct{ cores, busy int }

// A domain is cores with one P-state. It settles on a state once an instant is over, so
// work that follows at once in the same state costs no switch.
type domain struct {
	host         *host
	core         int // on the host, or allCores
	state        int
	slowness     float64 // of that state
	curve        *power.Curve
	since, ready float64      // when the last switch began and ends
	running      []*Execution // unless the host is time-shared
	phased       int          // executions here that ask for a state
	changed      bool
	sampler      *sampler // under a sampling governor, once there has been work
}

const allCores = -1

func newProcessor(h *host) *processor {
	if len(h.PStates) < 2 && h.BackgroundLoad == nil && h.VM == nil {
		return nil
	}
	p := &processor{resting: h.FirstPState(), background: 1, sampled: h.Scaling.Governor == power.Sampling, loaded: h.BackgroundLoad != nil}
	p.whole[0] = domain{host: h, core: allCores}
	p.domains = p.whole[:]
	p.domains[0].enter(p.resting)
	governor := h.Scaling.Governor
	p.divisible = len(h.PStates) > 1 && !h.OneFrequency() && governor != power.Performance && governor != power.Powersave
	return p
}

func (d *domain) enter(state int) {
	d.state, d.slowness, d.curve = state, d.host.Stretch(state), d.host.PState(state).Power
}

// divide gives each core a domain of its own. That is put off until their states can
// come to differ, as on most hosts they never do.
func (m *Machines) divide(h *host) {
	p, whole := h.cpu, &h.cpu.whole[0]
	p.divisible, p.domains, p.census = false, slices.Repeat([]domain{*whole}, h.Cores), make([]census, len(h.PStates))
	for core := range p.domains {
		d := &p.domains[core]
		d.core, d.running, d.changed = core, nil, false
		if whole.changed {
			m.reconsider(d)
		}
	}
	p.census[whole.state].cores = h.Cores
	for _, e := range whole.running {
		m.eachShare(e, func(on *host, _ entities.Share, cores []int) {
			if on == h {
				m.domainsOf(h, cores, func(d *domain) { d.running = append(d.running, e) })
				p.census[whole.state].busy += len(cores)
			}
		})
	}
	whole.running, whole.changed = nil, false
}

// domainsOf calls visit for the domains of some cores of a host, numbered platform-wide.
func (m *Machines) domainsOf(h *host, cores []int, visit func(*domain)) {
	if len(h.cpu.domains) == 1 {
		visit(&h.cpu.domains[0])
		return
	}
	for _, core := range cores {
		visit(&h.cpu.domains[core-m.platform.FirstCore(h.index)])
	}
}

// join enters an execution in the domains of its cores on a host, or with -1 takes it out.
func (m *Machines) join(e *Execution, h *host, cores []int, sign int) {
	if h.cpu.divisible && (e.phases != nil || h.cpu.sampled) {
		m.divide(h)
	}
	m.domainsOf(h, cores, func(d *domain) {
		switch {
		case h.shared != nil:
		case sign > 0:
			d.running = append(d.running, e)
		default:
			i := slices.Index(d.running, e)
			d.running = slices.Delete(d.running, i, i+1)
		}
		if d.core != allCores {
			h.cpu.census[d.state].busy += sign
		}
		if e.phases != nil {
			d.phased += sign
		}
		if d.phased > 0 || d.state != h.cpu.resting || h.cpu.sampled {
			m.reconsider(d)
		}
	})
	if sign > 0 && h.cpu.loaded && (h.cpu.loadTimer == nil || !h.cpu.loadTimer.Pending()) {
		m.followLoad(h)
	}
}

func (m *Machines) reconsider(d *domain) {
	if !d.changed {
		d.changed, m.changedDomains = true, append(m.changedDomains, d)
		m.states.Request()
	}
}

// SetPState sets the state of a host's cores for which no work asks another. The host's
// governor must heed brokers.
func (m *Machines) SetPState(host, state int) {
	if p := m.hosts[host].cpu; p != nil && p.resting != state {
		p.resting = state
		for i := range p.domains {
			m.reconsider(&p.domains[i])
		}
	}
}

func (d *domain) executions() []*Execution {
	if d.host.shared != nil {
		return d.host.shared.timed
	}
	return d.running
}

// wanted returns the fastest state that any of the domain's work asks for.
func (d *domain) wanted() int {
	h := d.host
	if d.phased == 0 || !h.Scaling.Governor.HeedsBroker() {
		return h.cpu.resting
	}
	state := h.NumPStates() - 1
	if h.shared != nil && h.shared.pool.Len() > 0 {
		state = h.cpu.resting
	}
	for _, e := range d.executions() {
		if e.phases == nil {
			state = min(state, h.cpu.resting)
		} else {
			state = min(state, e.phases[0].PState)
		}
	}
	return state
}

func (m *Machines) settle(d *domain) {
	d.changed = false
	if !d.host.cpu.sampled {
		m.switchTo(d, d.wanted())
	} else if len(d.host.PStates) > 1 {
		m.watch(d)
	}
}

func (m *Machines) switchTo(d *domain, state int) {
	if state == d.state {
		return
	}
	h, now := d.host, m.kernel.Now()
	m.read(h)
	m.endStay(d)
	if d.core != allCores {
		from, to := &h.cpu.census[d.state], &h.cpu.census[state]
		from.cores, from.busy, to.cores, to.busy = from.cores-1, from.busy-len(d.running), to.cores+1, to.busy+len(d.running)
	}
	d.enter(state)
	d.since, d.ready = now, now+h.Scaling.Latency
	m.repace(d)
}

// repace has the work of a domain timed again before the clock moves on.
func (m *Machines) repace(d *domain) {
	if d.host.vms != nil {
		m.rebalance(d.host)
	}
	if d.host.shared != nil {
		m.reshare(d.host)
	}
	for _, e := range d.running {
		m.retimeSoon(e)
	}
}

func (m *Machines) endStay(d *domain) {
	if m.observer.PStateSpan == nil || len(d.host.PStates) < 2 {
		return
	}
	cores := 0
	if d.host.cpu.divisible {
		cores = d.host.Cores
	}
	stay, ready := events.PStateSpan{Host: d.host.index, Core: d.core, PState: d.state}, d.ready
	m.meter.Within(d.since, m.kernel.Now(), func(start, finish float64) {
		stay.Start, stay.Ready, stay.Finish = start, min(max(start, ready), finish), finish
		if cores == 0 {
			m.observer.PStateSpan(stay)
		}
		for stay.Core = range cores {
			m.observer.PStateSpan(stay)
		}
	})
}

// followLoad keeps up with the owner's load for as long as there is work.
func (m *Machines) followLoad(h *host) {
	p, now := h.cpu, m.kernel.Now()
	if p.loadTimer == nil {
		p.loadTimer = m.kernel.NewBackgroundTimer(func() {
			if h.demand.Cores > 0 {
				m.followLoad(h)
			}
		})
	}
	p.loadTimer.At(h.BackgroundLoad.Next(now))
	if background := h.Slowdown(now); background != p.background {
		p.background = background
		for i := range p.domains {
			m.repace(&p.domains[i])
		}
	}
}

func (d *domain) stretch() float64 { return float64(d.slowness * d.host.cpu.background) }
