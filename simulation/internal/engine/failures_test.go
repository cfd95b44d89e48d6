package engine_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

// Host b fails and is repaired about every 2 s, so 1,000 of those pass by about time 1,000.
func TestOnlyATaskThatNeedsALostHostStopsARunThatFailuresKeepAlive(t *testing.T) {
	for outage, isStuck := range map[string]bool{"{host: a, at: 1}": true, "{host: a, at: 1, repair: 5000}, {host: c, at: 1}": false} {
		text := "platform: {hosts: [{name: a, speed: 1}, {name: b}, {name: c}]}\nworkload: {tasks: [{id: t, work: 2, host: a}]}\n" +
			"failures: [{host: b, mtbf: 1, repair: 1}, " + outage + "]"
		base, last := runtest.BuiltIn(t, "olb"), 0.0
		outcome, err := runtest.Try(t, text, brokers.Func(func(view *brokers.View) error {
			last = view.Now()
			view.WakeAt(last + 1)
			return base.Decide(view)
		}))
		switch {
		case isStuck && (err == nil || !strings.Contains(err.Error(), "needs hosts that are down") || last > 1500):
			t.Errorf("with %s it ends at %v with the error %v", outage, last, err)
		case !isStuck && (err != nil || outcome.Makespan != 1+5000+2):
			t.Errorf("with %s the makespan is %v, and the error %v", outage, outcome.Makespan, err)
		}
	}
}

// The input takes from 1 to 11. Host c is down for good by 3, when another of its failures is repaired.
func TestARepairThatBringsNoHostUpTakesNoPlanBack(t *testing.T) {
	o := runtest.Run(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}, {name: c}]}
workload: {tasks: [{id: p, work: 1, host: a}, {id: r, work: 1, host: b, after: {p: 10}}]}
failures: [{host: c, at: 2}, {host: c, at: 2, repair: 1}]
recovery: {replan_on_repair: true}`, runtest.BuiltIn(t, "heft"))
	if o.Makespan != 12 || o.BytesMoved != 10 {
		t.Errorf("the makespan is %v, with the transfers %+v", o.Makespan, o.Detail.Transfers)
	}
}

// The output of p is made on a, and reaches b at 2. It is made again only when that last copy is lost, at 6.
func TestAnOutputIsMadeAgainWhenItsLastCopyIsLost(t *testing.T) {
	o := runtest.Run(t, `
platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}, {name: c, speed: 1}]}
workload:
  tasks:
    - {id: p, work: 1, host: a}
    - {id: slow, work: 10, host: c}
    - {id: early, work: 1, host: b, after: {p: {out: 1}}}
    - {id: late, work: 1, host: c, after: [{p: {out: 1}}, slow]}
failures: [{host: a, at: 4, repair: 1}, {host: b, at: 6, repair: 1}]
recovery: {data: lost}`, runtest.BuiltIn(t, "olb"))
	if got, want := o.Slots()["p"], []runtest.Slot{{Host: "a", Start: 0, Finish: 1}, {Host: "a", Start: 6, Finish: 7}}; !slices.Equal(got, want) {
		t.Errorf("p runs as %v, want %v", got, want)
	}
}

// The input takes from 1 to 11. Task r loses its place at 5, and gets the same lead again.
func TestATransferGoesOnIfItsReaderKeepsItsHost(t *testing.T) {
	const platform = "platform: {bandwidth: 1, hosts: [{name: a, speed: 1}, {name: b, speed: 1}, {name: c, speed: 1}]}\n"
	for name, c := range map[string]struct{ hosts, failure string }{
		"a repair takes plans back":        {"host: b", "failures: [{host: c, at: 4, repair: 1}]\nrecovery: {replan_on_repair: true}"},
		"a host other than the lead fails": {"nodes: 2, hosts: [b, c]", "failures: [{host: c, at: 5, repair: 1}]"},
	} {
		workload := "workload: {tasks: [{id: p, work: 1, host: a}, {id: r, work: 1, " + c.hosts + ", after: {p: 10}}]}\n"
		if o := runtest.Run(t, platform+workload+c.failure, runtest.BuiltIn(t, "heft")); o.Makespan != 12 || o.BytesMoved != 10 {
			t.Errorf("%s: the makespan is %v, with the transfers %+v", name, o.Makespan, o.Detail.Transfers)
		}
	}
}

// Host a is up for 8 s of each 9, and the file takes 10 s. Its 1,001st failure is at 9,008.
func TestAHostThatKeepsCuttingATransferOffStopsTheRun(t *testing.T) {
	_, err := runtest.Try(t, `
platform: {bandwidth: 1, hosts: [{name: a}, {name: home}]}
workload: {tasks: [{id: t, work: 1, host: a, stage_in: [{file: f, bytes: 10, home: home}]}]}
failures: [{host: a, mtbf: 8, repair: 1, shape: inf, repair_shape: inf}]`, runtest.BuiltIn(t, "heft"))
	if want := `at time 9008: hosts fail too often, and host "a" has cut`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %s", err, want)
	}
}

// The file takes the 8 s for which the host is up, so it has just come whenever the host fails.
func TestAHostThatKeepsLosingItsDataStopsTheRun(t *testing.T) {
	thorough.Only(t, "waits for 100,000 failures")
	_, err := runtest.Try(t, `
platform: {bandwidth: 1, hosts: [{name: a}, {name: home}]}
workload: {tasks: [{id: t, work: 1, host: a, stage_in: [{file: f, bytes: 8, home: home}]}]}
recovery: {data: lost}
failures: [{host: a, mtbf: 8, repair: 1, shape: inf, repair_shape: inf}]`, runtest.BuiltIn(t, "round-robin"))
	if err == nil || !strings.Contains(err.Error(), "hosts fail too often, and lose data") {
		t.Errorf("the error is %v", err)
	}
}

// The host is up for 8 s at a time, and a launch takes 10 s.
func TestAHostThatKeepsFailingDuringDispatchStopsTheRun(t *testing.T) {
	_, err := runtest.Try(t, `
platform: {hosts: [{name: a}]}
workload: {tasks: [{id: t, work: 1}]}
dispatch: {delay: 10}
failures: [{host: a, mtbf: 8, repair: 1, shape: inf, repair_shape: inf}]`, runtest.BuiltIn(t, "fcfs"))
	if err == nil || !strings.Contains(err.Error(), "before dispatch was over") {
		t.Errorf("the error is %v", err)
	}
}

// Task a has the GPU of g until 100. The plan for b is taken back at 5, and the new one must wait for that GPU too.
func TestANewPlanCountsTheResourcesOfRunningTasks(t *testing.T) {
	o := runtest.Run(t, `
platform: {hosts: [{name: g, cores: 4, speed: 2, resources: {gpu: 1}}, {name: h, speed: 1, resources: {gpu: 1}}, {name: z}]}
workload:
  tasks:
    - {id: a, work: 200, resources: {gpu: 1}}
    - {id: b, work: 300, resources: {gpu: 1}, submit: 1}
    - {id: c, work: 20, resources: {gpu: 1}, submit: 2}
failures: [{host: z, at: 3, repair: 2}]
recovery: {replan_on_repair: true}`, runtest.BuiltIn(t, "mct"))
	last := o.Detail.Tasks[len(o.Detail.Tasks)-1]
	if last.Task != "b" || *last.PlannedStart != 100 || *last.PlannedFinish != 250 {
		t.Errorf("task %s is planned from %v to %v", last.Task, *last.PlannedStart, *last.PlannedFinish)
	}
}

// Host near is down for good when p arrives, so p runs on far, and writes to a store that near does not reach.
func TestAPlanNamesTheRouteThatAnEarlierOutputLacks(t *testing.T) {
	_, err := runtest.Try(t, `
platform:
  hosts: [{name: far}, {name: near}]
  stores: [{name: d1, bandwidth_to: {far: 2}}, {name: d2, bandwidth_to: {near: 2}}]
workload:
  tasks:
    - {id: p, work: 3Gf, submit: 9}
    - {id: r, work: 1Gf, after: {p: 3}, stage_in: [{file: f, bytes: 4, home: d2}]}
failures: [{host: near, at: 8}, {each: host, at: 2, repair: 5}]`, runtest.BuiltIn(t, "ic-pcp"))
	if want := `no route from store "d1" to host "near"`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want %s", err, want)
	}
}
