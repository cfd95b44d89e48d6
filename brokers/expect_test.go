package brokers_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func TestExpectTimesRelaysBarriersAndStores(t *testing.T) {
	const tasks = "\nworkload: {tasks: [{id: a, work: 1Gf}, {id: b, work: 2Gf, after: {a: 4}}]}"
	const platform = "platform: {hosts: [{name: h, count: 3}], bandwidth: 2"
	runOn := func(task, host int) brokers.Step {
		return brokers.Step{Run: &brokers.Run{Task: task, Cores: []brokers.Core{{Host: host}}}}
	}
	// 1 s of work, two hops of 2 s, and 2 s of work.
	for text, relayed := range map[string]bool{platform + "}" + tasks: true, platform + ", stores: [{name: disk}]}" + tasks: false} {
		o := runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
			plan, datum := brokers.Plan{runOn(0, 0), {After: []int{0}}}, slices.Collect(p.Task(1).Inputs())[0]
			if relayed {
				plan = append(plan, brokers.Step{Move: &brokers.Move{Datum: datum, To: 1}, After: []int{1}}, brokers.Step{Move: &brokers.Move{Datum: datum, From: 1, To: 2}})
			}
			plan = append(plan, runOn(1, 2))
			return plan, p.Forecast(plan)
		})
		if o.Makespan != 7 || *o.PlannedMakespan != 7 {
			t.Errorf("it takes %v, and %v was planned; want 7\n%s", o.Makespan, *o.PlannedMakespan, text)
		}
	}
}

func TestWrongSendsAreExplained(t *testing.T) {
	for want, sends := range map[string][]brokers.Send{
		`no send reaches host "p0"`:                     {{From: 0, To: 1}},
		`from host "p2", which no earlier send reaches`: {{From: 1, To: 2}, {From: 0, To: 1}},
		`to host "p2", which has the datum already`:     {{From: 0, To: 1}, {From: 0, To: 1}},
		"has only 0 to 2":                               {{From: 0, To: 3}},
	} {
		broker := brokers.DefinePlanner("wrong", "", brokers.Broadcaster{Sends: func(*brokers.Broadcast) []brokers.Send { return sends }})
		scenario := experiment.Scenario{Platform: "clusters:sizes=3", Workload: "broadcast:root=p1", Broker: "wrong"}
		if _, err := experiment.Run(t.Context(), scenario, experiment.Options{Brokers: []brokers.Definition{broker}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// When the plan is voided, the first segment to p1 is under way, and its second waits for one to p2.
// That to p2 must go with its whole, or p2 would get it again from the next plan.
func TestAFailureDropsAllOrNoSegmentsOfADatum(t *testing.T) {
	const text = "platform: clusters:sizes=3,within=1\nworkload: broadcast:bytes=2\nfailures: [{host: p2, at: 0.5, repair: 1}]"
	flat := func(*brokers.Broadcast) []brokers.Send { return []brokers.Send{{To: 1}, {To: 2}} }
	if o := runtest.Run(t, text, brokers.Planning(brokers.Broadcaster{Sends: flat, Segments: 2})); o.BytesMoved != 4 {
		t.Errorf("%v bytes moved, want 2 to each host", o.BytesMoved)
	}
}
