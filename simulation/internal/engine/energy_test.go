package engine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/power"
)

// timed is a broker that gives every task to the first host, and does each action at its time.
func timed(actions map[float64]func(*brokers.View)) brokers.Broker {
	return brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			view.Assign(task, view.Host(0))
		}
		for time := range actions {
			if view.Now() == 0 && time > 0 {
				view.WakeAt(time)
			}
		}
		if act := actions[view.Now()]; act != nil {
			act(view)
		}
		return nil
	})
}

func expect(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-12*want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestAStateChangeDoesNotRebillThePast(t *testing.T) {
	const text = `
platform: {hosts: [{name: worker, speed: 1}, {name: h, power: {idle: 100, busy: 200}, off: {watts: 5}}]}
workload: {tasks: [{id: t, work: 30}]}`
	switchOff, look := func(v *brokers.View) { v.Switch(v.Host(1), power.Off) }, func(*brokers.View) {}
	for _, actions := range []map[float64]func(*brokers.View){{10: switchOff}, {3: look, 10: switchOff, 17.3: look, 29: switchOff}} {
		expect(t, "energy", *runtest.Run(t, text, timed(actions)).Energy, 100*10+5*20)
	}
}

func TestAHostAsleepHasNoSpeedAndStillDraws(t *testing.T) {
	o := runtest.Run(t, `
platform: {hosts: [{name: worker, speed: 1}, {name: h, power: {idle: 100, busy: 200}, sleep: {watts: 9}}]}
workload: {tasks: [{id: t, work: 10}]}`, timed(map[float64]func(*brokers.View){0: func(v *brokers.View) { v.Switch(v.Host(1), power.Asleep) }}))
	expect(t, "energy", *o.Energy, 90)
}

func TestAFrequencyChangesInMidTask(t *testing.T) {
	slowDown := timed(map[float64]func(*brokers.View){4: func(v *brokers.View) { v.SetPState(v.Host(0), 1) }})
	for keys, want := range map[string][2]float64{
		"sharing: space":                     {16, 200*4 + 120*12},
		"sharing: time":                      {16, 200*4 + 120*12},
		"governor: userspace":                {16, 200*4 + 120*12},
		"governor: performance":              {10, 2000},
		"switch_latency: 1":                  {17, 200*4 + 120*13},
		"switch_latency: 1\n  sharing: time": {17, 200*4 + 120*13},
	} {
		o := runtest.Run(t, `
platform:
  `+keys+`
  hosts: [{name: h, pstates: [{speed: 1000MIPS, idle: 0, busy: 200}, {speed: 500MIPS, idle: 0, busy: 120}]}]
workload: {tasks: [{id: t, work: 10000MI}]}`, slowDown)
		expect(t, keys+": the makespan", o.Makespan, want[0])
		expect(t, keys+": the energy", *o.Energy, want[1])
	}
}

func TestPhasesByCoreAndByPackage(t *testing.T) {
	// a asks for the slow state for the first half of its work, and b for none.
	broker := brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			var manner brokers.Manner
			if task.Name() == "a" {
				manner.Phases = []brokers.Phase{{PState: 1, Share: 0.5}, {PState: 0, Share: 0.5}}
			}
			view.AssignWith(task, view.Host(0), manner)
		}
		return nil
	})
	for keys, want := range map[string][2]float64{
		// Each core draws half of the host's figures. a's is slow for 10 s and fast for 5; b's is busy for 2 and idle for 13.
		"frequency: core": {15, 20*10 + 50*5 + 50*2 + 10*13},
		// Both are fast until b ends at 2, slow for a's other 6 flop, and fast for 5 s.
		"frequency: package": {13, 100*2 + 24*6 + 60*5},
		"sharing: time":      {13, 100*2 + 24*6 + 60*5},
	} {
		o := runtest.Run(t, `
platform:
  `+keys+`
  hosts: [{name: h, cores: 2, pstates: [{speed: 2, idle: 20, busy: 100}, {speed: 1, idle: 8, busy: 40}]}]
workload: {tasks: [{id: a, work: 20}, {id: b, work: 4}]}`, broker)
		expect(t, keys+": the makespan", o.Makespan, want[0])
		expect(t, keys+": the energy", *o.Energy, want[1])
	}
}

func TestTasksThatFollowEachOtherInOneStateSwitchOnce(t *testing.T) {
	o := runtest.Plan(t, `
platform: {switch_latency: 1, hosts: [{name: h, pstates: [{speed: 2}, {speed: 1}]}]}
workload: {tasks: [{id: t, count: 3, work: 10}]}`, func(p *brokers.Problem) (brokers.Plan, error) {
		schedule := p.NewSchedule()
		for task := range p.NumTasks() {
			schedule.Book(schedule.OnIn(task, 0, brokers.InPState(1)))
		}
		return schedule.Plan()
	})
	expect(t, "the planned makespan", *o.PlannedMakespan, 30)
	expect(t, "the makespan", o.Makespan, 31)
}

func TestNeitherIdleNorBusyHostsCauseEvents(t *testing.T) {
	// Only whole seconds are added, so each task starts and ends at the same point of a period.
	events := func(governor string, hosts int, seconds float64) int64 {
		return runtest.Run(t, fmt.Sprintf(`
platform: {governor: %s, hosts: [{name: h, count: %d, cores: 2, cpu: pentium-m}]}
workload: {tasks: [{id: t, work: %g}, {id: late, work: 1.002e9, submit: %g}]}`, governor, hosts, 7e6+seconds*1.4e9, 2*seconds+0.002), runtest.BuiltIn(t, "round-robin")).Events
	}
	for _, governor := range []string{"ondemand", "conservative"} {
		if few, many := events(governor, 2, 1), events(governor, 500, 7200); few != many {
			t.Errorf("%s: %d events for two hosts and three seconds, but %d for 500 hosts and four hours", governor, few, many)
		}
	}
}

func TestIllegalDecisionsOnPower(t *testing.T) {
	const text = `
platform: {hosts: [{name: h, cpu: pentium-m, off: {}}]}
workload: {tasks: [{id: t, work: 10Gf}]}`
	withPhases := func(phases ...brokers.Phase) brokers.Broker {
		return brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				view.AssignWith(task, view.Host(0), brokers.Manner{Phases: phases})
			}
			return nil
		})
	}
	atOnce := func(act func(*brokers.View)) brokers.Broker { return timed(map[float64]func(*brokers.View){0: act}) }
	for want, broker := range map[string]brokers.Broker{
		`host "h" to off, but that has tasks`:     atOnce(func(v *brokers.View) { v.Switch(v.Host(0), power.Off) }),
		`to asleep, which is no state`:            atOnce(func(v *brokers.View) { v.Switch(v.Host(0), power.Asleep) }),
		`to P-state 5, but that has only 0 to 4`:  atOnce(func(v *brokers.View) { v.SetPState(v.Host(0), 5) }),
		`task "t" asks for P-state 7`:             withPhases(brokers.InPState(7)...),
		`phases of task "t" add up to 0.5, not 1`: withPhases(brokers.Phase{Share: 0.5}),
	} {
		if _, err := runtest.Try(t, text, broker); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// onceReady places tasks only when their parents are done, so their inputs stay in the stores until then.
var onceReady = timed(nil)

func TestRunsThatCannotEndSayWhy(t *testing.T) {
	for want, text := range map[string]string{
		`datum "b->c" of 100 B finds no room in store "s"`: `
platform: {hosts: [{name: h}], stores: [{name: s, capacity: 150}]}
workload:
  tasks: [{id: a, work: 1}, {id: b, work: 1, after: [a]}, {id: c, work: 1, after: {b: 100}}, {id: d, work: 1, after: {a: 100, c: 1}}]`,
		`task "t" waits on host "h", but needs hosts that are down`: `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: t, work: 10}]}
failures: [{host: h, at: 5}]`,
	} {
		if _, err := runtest.Try(t, text, onceReady); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAStuckRunNamesTheCauseBeforeThoseBehindIt(t *testing.T) {
	_, err := runtest.Try(t, `
platform: {hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: behind, count: 6, work: 1, after: [wide]}, {id: wide, work: 9, nodes: 2}]}
failures: [{host: h1, at: 5}]`, brokers.Planning(runtest.Planner(t, "heft")))
	if err == nil || !strings.Contains(err.Error(), `: task "wide" waits on host "h1", but needs hosts that are down; task "behind1"`) {
		t.Errorf("got %v", err)
	}
}

// If the child went back to the site alone, it would be planned ahead of its parent on the only core left.
func TestAJobOfTwoBrokersReturnsToOne(t *testing.T) {
	var local *brokers.Local
	top := brokers.Func(func(view *brokers.View) error {
		if local == nil {
			local = view.Delegate(0, brokers.Planning(runtest.Planner(t, "heft")))
			for task := range view.Ready() {
				view.Assign(task, view.Host(1))
			}
			view.WakeAt(2)
		}
		for task := range view.Unplaced() {
			if view.Now() != 1 {
				local.Hand(task)
			}
		}
		return nil
	})
	if _, err := runtest.Try(t, `
platform: {hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: parent, work: 5}, {id: child, work: 1, after: [parent]}]}
failures: [{host: h2, at: 1}]`, top); err != nil {
		t.Error(err)
	}
}

func TestFailuresDoNotKeepAnIdleBrokersRunAlive(t *testing.T) {
	_, err := runtest.Try(t, `
platform: {hosts: [{name: h, count: 50}]}
workload: {tasks: [{id: t, work: 10, submit: 1}]}
failures: [{host: h1, at: 0, repair: 2}, {mtbf: 1, repair: 1}]`, brokers.Func(func(*brokers.View) error { return nil }))
	if err == nil || !strings.Contains(err.Error(), "can make no progress") {
		t.Errorf("got %v", err)
	}
}
