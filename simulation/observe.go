package simulation

import (
	"fmt"
	"math"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/simulation/internal/engine"
	"github.com/gridloom/gridloom/traces"
)

// Observe adds an observer, which is told of what happens from now on. If it panics, the run fails.
func (s *Simulation) Observe(observer events.Observer) {
	s.engine.Observe(observer.Recovering(s.blame("an observer")))
}

// blame returns what fails the run for a panic in a user's code.
func (s *Simulation) blame(who string) func(cause any) {
	return func(cause any) {
		s.engine.Fail(fmt.Errorf("%s panicked%s, at time %v: %v", who, engine.PanicSite(), s.Now(), cause))
	}
}

// A gauge is a user's metric in one run.
type gauge struct {
	name   string
	figure events.Figure
}

func (s *Simulation) measure(m events.Metric) {
	s.guard(m.Name, func() {
		var on events.Observer
		s.gauges = append(s.gauges, gauge{m.Name, m.Measure(&on, s.engine.State().Platform())})
		s.engine.Observe(on.Recovering(s.blame("metric " + m.Name)))
	})
}

// readGauges returns the figures that apply, or nil.
func (s *Simulation) readGauges(builtIn traces.Metrics) (figures map[string]float64) {
	for _, g := range s.gauges {
		s.guard(g.name, func() {
			if x := g.figure(builtIn); !math.IsNaN(x) && !math.IsInf(x, 0) {
				if figures == nil {
					figures = map[string]float64{}
				}
				figures[g.name] = x
			}
		})
	}
	return figures
}

func (s *Simulation) guard(metric string, call func()) {
	defer func() {
		if cause := recover(); cause != nil {
			s.blame("metric " + metric)(cause)
		}
	}()
	call()
}
