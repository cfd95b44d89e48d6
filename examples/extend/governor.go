package main

import (
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

var smooth = define.Governor("smooth", "The slowest state that covers a moving mean of the load.",
	func(p smoothPolicy) (power.Policy, units.Seconds, error) { return p, p.Period, nil })

type smoothPolicy struct {
	Period units.Seconds `default:"100ms" doc:"between samples"`
	Weight float64       `default:"0.5" min:"0.01" max:"1" doc:"of the last period in the mean"`
}

func (p smoothPolicy) Next(load float64, now power.Setting, states []power.PState) power.Setting {
	next := power.Setting{State: len(states) - 1, Memory: now.Memory + p.Weight*(load-now.Memory)}
	if next.Memory < 1e-3 { // so that idle cores soon need no samples
		next.Memory = 0
	}
	for states[next.State].Speed < next.Memory*states[0].Speed && next.State > 0 {
		next.State--
	}
	return next
}
