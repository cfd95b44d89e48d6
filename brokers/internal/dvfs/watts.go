// Package dvfs has what the energy brokers and refine share: which P-states a planner may
// choose, what they cost in energy, and the slowing down of a plan into its slack.
// It uses only the public API.
package dvfs

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// Tunable reports whether a planner can choose a task's P-state on a host and know
// what follows. It cannot where the governor decides, the states have no watts, or
// the cores share one frequency; nor for a task of several hosts, or with a walltime,
// which slowing could make it exceed.
func Tunable(task brokers.Task, host brokers.Host) bool {
	return host.Scalable() && !host.SharedFrequency() && Metered(host) &&
		!task.MultiHost() && math.IsInf(task.Walltime(), 1)
}

// Metered reports whether a host has watts.
func Metered(host brokers.Host) bool { return host.PState(0).Power != nil }

// busyWatts returns the draw of one working core.
func busyWatts(host brokers.Host, state int) float64 {
	if !Metered(host) {
		return 0
	}
	return host.PState(state).Power.Busy() / float64(host.Cores())
}

// IdleWatts returns, by host, the least that one core may draw if it has no work.
func IdleWatts(p *brokers.Problem, rest Rest) []float64 {
	watts := make([]float64, p.NumHosts())
	for i, state := range rest.States(p) {
		host := p.Host(i)
		if !Metered(host) {
			continue
		}
		watts[i] = host.PState(state).Power.Idle
		for _, mode := range []power.Mode{power.Off, power.Asleep} {
			if r, has := host.Rest(mode); has && r.After != nil {
				watts[i] = min(watts[i], r.Watts)
			}
		}
		watts[i] /= float64(host.Cores())
	}
	return watts
}

// A Placing is a task on a host, whose P-states are yet to be chosen.
type Placing struct {
	Problem    *brokers.Problem
	Task, Host int
	Baseline   float64 // the watts of a core that do not count as the task's
}

// Cores returns how many the task takes, on all its hosts.
func (x Placing) Cores() float64 {
	return float64(x.Problem.Task(x.Task).Cores() * x.Problem.Task(x.Task).Nodes())
}

func (x Placing) timeIn(state int) float64 {
	return x.Problem.TimeIn(x.Task, x.Host, brokers.InPState(state))
}

// Stalls returns the most that switches can cost: one into each phase, and one back.
func (x Placing) Stalls(phases int) float64 {
	if phases == 0 {
		return 0
	}
	return float64(float64(phases+1) * x.Problem.Host(x.Host).SwitchLatency())
}

// span returns for how long the task keeps its cores from other work, at most.
func (x Placing) span(phases []brokers.Phase) float64 {
	return x.Problem.TimeIn(x.Task, x.Host, phases) + x.Stalls(len(phases))
}

// Energy returns the joules of each of the task's cores above the baseline, with a
// switch into each phase.
func (x Placing) Energy(phases []brokers.Phase) float64 {
	host := x.Problem.Host(x.Host)
	if phases == nil {
		return float64((busyWatts(host, host.RestingPState()) - x.Baseline) * x.Problem.Time(x.Task, x.Host))
	}
	joules := 0.0
	for _, phase := range phases {
		watts := busyWatts(host, phase.PState) - x.Baseline
		joules += float64(watts*phase.Share*x.timeIn(phase.PState)) + float64(max(0, watts)*host.SwitchLatency())
	}
	return joules
}

// Fits reports whether the task is off its cores within a window of so many seconds.
func (x Placing) Fits(phases []brokers.Phase, window float64) bool {
	return x.span(phases) <= window*(1+rounding)
}

// Saves reports whether some phases take less energy than others.
func (x Placing) Saves(phases, over []brokers.Phase) bool {
	return brokers.Rounded(x.Energy(phases)) < brokers.Rounded(x.Energy(over))
}

// Dormant returns the figures of the rest that a host is in or is entering, if a task would
// wake it and it would then stay on.
func Dormant(host brokers.Host) (rest power.Rest, dormant bool) {
	for _, mode := range []power.Mode{power.Off, power.Asleep} {
		if r, has := host.Rest(mode); has && r.After != nil {
			return rest, false
		}
	}
	switch host.Mode() {
	case power.Off, power.ShuttingDown:
		rest, dormant = host.Rest(power.Off)
	case power.Asleep, power.FallingAsleep:
		rest, dormant = host.Rest(power.Asleep)
	}
	return rest, dormant && Metered(host)
}
