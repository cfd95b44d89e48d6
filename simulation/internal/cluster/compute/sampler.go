package compute

import (
	"slices"

	"github.com/gridloom/gridloom/internal/base/tick"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// A sampler measures the load of one domain for its governor's policy. It samples at
// whole multiples of its period, but leaves out the samples that could change nothing:
// while no core starts or stops, and the policy keeps its setting at that load.
type sampler struct {
	timer   *sim.Timer
	setting power.Setting
	begin   float64 // of the period that the timer ends
	asOf    float64

	// For each core of a package; otherwise one for the whole domain.
	busy    []bool
	busyFor []float64 // from begin to asOf
}

func (m *Machines) newSampler(d *domain) *sampler {
	cores := 1
	if d.core == allCores && d.host.shared == nil && d.host.OneFrequency() {
		cores = d.host.Cores
	}
	idle, fault := d.host.Scaling.Idle(d.host.PStates)
	if fault != nil {
		m.fail(fault)
	} else if idle.State != d.state {
		m.fail(&power.GovernorError{Governor: d.host.Scaling.PolicyName(), Fault: "keeps idle cores above the slowest P-state, so call Settle on the host's Scaling"})
	}
	return &sampler{
		timer:   m.kernel.NewBackgroundTimer(func() { m.sample(d) }),
		setting: idle,
		busy:    make([]bool, cores), busyFor: make([]float64, cores),
	}
}

func (s *sampler) advance(now float64) {
	for core, busy := range s.busy {
		if busy {
			s.busyFor[core] += now - s.asOf
		}
	}
	s.asOf = now
}

// hasWork reports whether one of the sampler's cores is busy, or polls.
func (d *domain) hasWork(core int) bool {
	switch {
	case d.host.pollers > 0:
		return true
	case d.host.shared != nil:
		return d.host.demand.Cores > 0
	case len(d.sampler.busy) > 1:
		return d.host.taken.has(core)
	default:
		return len(d.running) > 0
	}
}

// watch notes which of a domain's cores have work.
func (m *Machines) watch(d *domain) {
	if d.sampler == nil {
		d.sampler = m.newSampler(d)
	}
	s, now := d.sampler, m.kernel.Now()
	for core, busy := range s.busy {
		if d.hasWork(core) == busy {
			continue
		}
		if !s.timer.Pending() {
			m.beginPeriod(d)
		}
		if s.asOf < now {
			s.advance(now)
		}
		s.busy[core] = !busy
	}
}

// beginPeriod sets the timer for the end of the period that the clock is in.
func (m *Machines) beginPeriod(d *domain) {
	s, now, period := d.sampler, m.kernel.Now(), d.host.Scaling.Period
	n, next := tick.Around(now, period)
	s.begin = min(n*period, now)
	s.asOf = s.begin
	clear(s.busyFor)
	s.timer.At(next)
}

func (m *Machines) sample(d *domain) {
	s, now, governor, states := d.sampler, m.kernel.Now(), &d.host.Scaling, d.host.PStates
	s.advance(now)
	next, fault := governor.Next(min(1, slices.Max(s.busyFor)/(now-s.begin)), s.setting, states)
	if fault != nil {
		m.fail(fault)
		return
	}
	s.setting = next
	m.switchTo(d, s.setting.State)

	steadyLoad := 0.0
	if slices.Contains(s.busy, true) {
		steadyLoad = 1
	}
	if steady, fault := governor.Next(steadyLoad, s.setting, states); fault != nil {
		m.fail(fault)
	} else if steady != s.setting {
		m.beginPeriod(d)
	}
}
