package compute

import (
	"cmp"

	"github.com/gridloom/gridloom/internal/tick"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// A sampler is the ondemand governor of one domain. It samples at whole multiples of
// its period, but leaves out the samples that could change nothing: while the domain
// is busy in the fastest state, or idle in the slowest.
type sampler struct {
	timer   *sim.Timer
	busy    bool
	begin   float64 // of the period that the timer ends
	asOf    float64
	busyFor float64 // from begin to asOf
}

func (s *sampler) advance(now float64) {
	if s.busy {
		s.busyFor += now - s.asOf
	}
	s.asOf = now
}

// watch notes whether a domain has work.
func (m *Machines) watch(d *domain) {
	if d.sampler == nil {
		d.sampler = &sampler{timer: m.kernel.NewBackgroundTimer(func() { m.sample(d) })}
	}
	s, busy := d.sampler, len(d.running) > 0 || d.host.shared != nil && d.host.demand > 0
	if busy == s.busy {
		return
	}
	if !s.timer.Pending() {
		m.beginPeriod(d)
	}
	s.advance(m.kernel.Now())
	s.busy = busy
}

// beginPeriod sets the timer for the end of the period that the clock is in.
func (m *Machines) beginPeriod(d *domain) {
	s, now, period := d.sampler, m.kernel.Now(), cmp.Or(d.host.Scaling.Period, power.DefaultPeriod)
	n, next := tick.Around(now, period)
	s.begin = min(n*period, now)
	s.asOf, s.busyFor = s.begin, 0
	s.timer.At(next)
}

func (m *Machines) sample(d *domain) {
	s, now, states := d.sampler, m.kernel.Now(), len(d.host.PStates)
	s.advance(now)
	m.switchTo(d, d.host.Scaling.Next(d.state, states, s.busyFor/(now-s.begin)))
	if steady := s.busy && d.state == 0 || !s.busy && d.state == states-1; !steady {
		m.beginPeriod(d)
	}
}
