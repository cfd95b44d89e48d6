package verify_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// stay returns the first pstates row of a host that starts then.
func (tr *trace) stay(host string, start float64) *traces.PState {
	return &tr.PStates[slices.IndexFunc(tr.PStates, func(row traces.PState) bool { return row.Host == host && row.Start == start })]
}

func (tr *trace) span(device string, start float64) *traces.Power {
	return &tr.Power[slices.IndexFunc(tr.Power, func(row traces.Power) bool { return row.Device == device && row.Start == start })]
}

// shift moves the boundary between two power rows.
func (tr *trace) shift(device string, from, to float64) {
	for i := range tr.Power {
		if row := &tr.Power[i]; row.Device == device && row.Finish == from {
			row.Finish = to
		} else if row.Device == device && row.Start == from {
			row.Start = to
		}
	}
}

// The first core of x is slow until 1, stands still until 1.25, ends a at 3.75 and steps
// down at 4. Meanwhile x draws 100/2 + 30/2 W. The slow p ends b at 6.
func TestForgedPStates(t *testing.T) {
	const states = "pstates: [{speed: 2, idle: 40, busy: 100}, {speed: 1, idle: 30, busy: 50}]"
	catchAll(t, simulated(t, `
platform:
  hosts:
    - {name: x, cores: 2, `+states+`, governor: ondemand, ondemand: {period: 1, down: step}, switch_latency: 0.25}
    - {name: p, `+states+`, governor: powersave}
    - {name: f, `+states+`, governor: performance}
    - {name: u, cores: 2, `+states+`}
    - {name: plain}
workload: {tasks: [{id: a, work: 6, host: x}, {id: b, work: 6, host: p}]}
`), []forgery{
		{verify.PStates, "no such host with several", func(tr *trace) { tr.stay("p", 0).Host = "plain" }},
		{verify.PStates, "ready NaN", func(tr *trace) { tr.stay("x", 1).Ready = math.NaN() }},
		{verify.PStates, "no P-state 2", func(tr *trace) { tr.stay("p", 0).PState = 2 }},
		{verify.PStates, "no P-state 1 of speed 2", func(tr *trace) { tr.stay("p", 0).Speed = 2 }},
		{verify.PStates, "no core 2", func(tr *trace) { tr.stay("x", 1).Core = new(int32(2)) }},
		{verify.PStates, "should start at 4", func(tr *trace) { tr.stay("x", 4).Start = 4.1 }},
		{verify.PStates, "end at 5, but the run ends at 6", func(tr *trace) { tr.stay("x", 4).Finish = 5 }},
		{verify.PStates, "is ready at 1, but should be at 1.25", func(tr *trace) { tr.stay("x", 1).Ready = 1 }},
		{verify.Governor, "powersave keeps it in 1", func(tr *trace) { tr.stay("p", 0).PState, tr.stay("p", 0).Speed = 0, 2 }},
		{verify.Governor, "performance keeps it in 0", func(tr *trace) { tr.stay("f", 0).PState, tr.stay("f", 0).Speed = 1, 1 }},
		{verify.Governor, "begins in P-state 0", func(tr *trace) { tr.stay("x", 0).PState, tr.stay("x", 0).Speed = 0, 2 }},
		{verify.Governor, "switches at 4.1", func(tr *trace) { tr.stay("x", 1).Finish, tr.stay("x", 4).Start = 4.1, 4.1 }},
		{verify.Governor, "from P-state 0 to 0 at 4, but ondemand finds a load of 0.75", func(tr *trace) {
			last := tr.stay("x", 4)
			tr.stay("x", 1).Finish, last.Start, last.Ready = 5, 5, 5.25
		}},
		{verify.Governor, "from P-state 0 to 1 at 3, but ondemand finds a load of 1", func(tr *trace) { tr.stay("x", 1).Finish, tr.stay("x", 4).Start = 3, 3 }},
		{verify.Governor, "one resting state", func(tr *trace) {
			tr.PStates = append(slices.DeleteFunc(tr.PStates, func(row traces.PState) bool { return row.Host == "u" }),
				traces.PState{Host: "u", Core: new(int32(4)), Finish: 6, Speed: 2}, traces.PState{Host: "u", Core: new(int32(5)), Finish: 6, PState: 1, Speed: 1})
		}},
		{verify.Duration, `"a" needs 3 s at full speed, but gets 2.75 s`, func(tr *trace) { tr.retime("a", 0, 3.5) }},
		{verify.Duration, `"b" needs 3 s at full speed, but gets 1.5 s`, func(tr *trace) { tr.retime("b", 0, 3) }},
		{verify.Energy, `should be "busy" at 65 W, 50 of them working`, func(tr *trace) { tr.span("x", 1).Watts = 70 }},
		{verify.Energy, "at 65 W, 51 of them working", func(tr *trace) { tr.span("x", 1).WorkingWatts++ }},
	})
}

// Ranks poll on x from 0 to 4, when b ends on y. So x is fast from 1 until the sample at 5, and draws
// its busy watts until 4, with no work.
func TestForgedPolling(t *testing.T) {
	stopPolling := func(tr *trace) {
		for job, err := range tr.setup.Workload.Jobs {
			must(t, err)
			job.Tasks()[0].Terms.Polling = nil
		}
	}
	const scenario = `
platform:
  hosts:
    - {name: x, pstates: [{speed: 2, idle: 40, busy: 100}, {speed: 1, idle: 30, busy: 50}], governor: "ondemand:period=1"}
    - {name: y, speed: 1}
workload: {tasks: [{id: b, work: 4, host: y, polling: [x]}, {id: c, work: 1, submit: 9, host: y}]}
`
	catchAll(t, simulated(t, scenario), []forgery{
		{verify.Energy, `should be "idle" at 100 W, 0 of them working`, func(tr *trace) { tr.span("x", 1).Watts = 40 }},
		{verify.Energy, `should be "idle" at 100 W, 0 of them working`, func(tr *trace) { tr.span("x", 1).WorkingWatts = 100 }},
		{verify.Energy, `at 4 should be "idle" at 40 W`, func(tr *trace) { tr.shift("x", 4, 4.5) }},
		{verify.Governor, "from P-state 0 to 1 at 3, but ondemand finds a load of 1", func(tr *trace) { tr.stay("x", 1).Finish, tr.stay("x", 5).Start = 3, 3 }},
		{verify.Governor, "from P-state 1 to 0 at 1, but ondemand finds a load of 0", stopPolling},
	})
}

// h is idle from 1, falls asleep at 3, sleeps from 4, wakes at 10 and runs b from 12 to 13.
func TestForgedModes(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: h, speed: 1, power: {idle: 10, busy: 20}, sleep: {watts: 1, after: 2, enter_time: 1, leave_time: 2, leave_energy: 60}}]}
workload: {tasks: [{id: a, work: 1}, {id: b, work: 1, submit: 10}, {id: zero, work: 0}]}
`), []forgery{
		{verify.Modes, `is "off" at 4, but has no such state`, func(tr *trace) { tr.span("h", 4).State = "off" }},
		{verify.Modes, "is falling-asleep from 3 to 3.5, but that takes 1 s", func(tr *trace) { tr.shift("h", 4, 3.5) }},
		{verify.Modes, "is waking from 8 to 12, but that takes 2 s", func(tr *trace) { tr.shift("h", 10, 8) }},
		{verify.Modes, "is asleep at 3, but skips", func(tr *trace) { tr.span("h", 3).State = "asleep" }},
		{verify.Modes, "is on at 12, but skips", func(tr *trace) { tr.span("h", 10).State = "asleep" }},
		{verify.Modes, "is on at 0, but skips", func(tr *trace) { tr.setup.Platform.Hosts()[0].Sleep.Initially = true }},
		{verify.Modes, "does not match its outages", func(tr *trace) { tr.span("h", 4).State = "failed" }},
		{verify.Modes, `"a" runs from 2.5 to 3.5, but host "h" is falling-asleep`, func(tr *trace) { tr.retime("a", 2.5, 3.5) }},
		{verify.Modes, `"zero" runs from 5 to 5, but host "h" is asleep`, func(tr *trace) { tr.retime("zero", 5, 5) }},
		{verify.Energy, `should be "waking" at 30 W`, func(tr *trace) { tr.span("h", 10).Watts = 10 }},
		{verify.Energy, `should be "asleep" at 1 W, 0 of them working`, func(tr *trace) { tr.span("h", 4).WorkingWatts = 1 }},
	})
}

// At half load h draws 1,500 W, of which 500 are idle. Its owner takes half its speed from
// 1h, so a ends at 3h: 4.5 kWh, at prices of 1, 3 and 1.
func TestForgedCurvesLoadAndTariffs(t *testing.T) {
	catchAll(t, simulated(t, `
platform:
  electricity_price: {0: 1, 1h: 3, every: 2h}
  carbon_intensity: 100
  hosts: [{name: h, cores: 2, speed: 1, power: {watts: [1000, 1500, 3000]}, background_load: {0: 0, 1h: 0.5}}]
workload: {tasks: [{id: a, work: 7200}]}
`), []forgery{
		{verify.Duration, "needs 7200 s at full speed, but gets 5400 s", func(tr *trace) { tr.retime("a", 0, 7200) }},
		{verify.Energy, `should be "busy" at 1500 W, 1000 of them working`, func(tr *trace) { tr.Power[0].Watts = 2000 }},
		{verify.Energy, `"h" has energy_compute 1, but the power table makes it 1.08e+07`, func(tr *trace) { tr.Hosts[0].EnergyCompute = new(1.0) }},
		{verify.Energy, `"h" has energy_idle null, but the power table makes it 5.4e+06`, func(tr *trace) { tr.Hosts[0].EnergyIdle = nil }},
		{verify.Tariffs, `"h" has energy_cost 4.5, but the power table makes it 7.5`, func(tr *trace) { tr.Hosts[0].EnergyCost = new(4.5) }},
		{verify.Tariffs, `"h" has carbon null, but the power table makes it 450`, func(tr *trace) { tr.Hosts[0].Carbon = nil }},
		{verify.Tariffs, "the run has energy_cost 7.4", func(tr *trace) { tr.EnergyCost = new(7.4) }},
		{verify.Tariffs, "the run has carbon 451", func(tr *trace) { tr.Carbon = new(451.0) }},
	})
}
