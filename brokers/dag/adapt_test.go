package dag_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/sim"
)

func wantStarts(t *testing.T, text, task string, byBroker map[string]float64) {
	t.Helper()
	for broker, want := range byBroker {
		if got := runtest.Run(t, text, runtest.BuiltIn(t, broker)).Slots()[task][0].Start; got != want {
			t.Errorf("under %s, %s starts at %v, want %v", broker, task, got, want)
		}
	}
}

// Host h waits until 10 for the parent of c, which then runs until 11. The task late is ready at 2.
const idleHost = `
platform: {hosts: [{name: g, speed: 1}, {name: h, speed: 1}]}
workload:
  tasks:
    - {id: p, work: 10, host: g}
    - {id: c, work: 1, host: h, after: [p]}
    - {id: late, work: 3, host: h, submit: 2}`

func TestALaterJobPassesAPlanThatWaits(t *testing.T) {
	for _, name := range []string{"heft", "mct", "hdbs", "ga", "ecs", "mmf-dvfs", "pick-site"} {
		wantStarts(t, idleHost, "late", map[string]float64{name + ":adapt=none": 11, name: 2, name + ":adapt=pass": 2})
	}
}

func TestOnlyAPlanThatIsKeptHasAPlannedMakespan(t *testing.T) {
	if planned := runtest.Run(t, idleHost, runtest.BuiltIn(t, "heft:adapt=none")).PlannedMakespan; planned == nil || *planned != 14 {
		t.Errorf("plans in order expect %v, want 14", planned)
	}
	if planned := runtest.Run(t, idleHost, runtest.BuiltIn(t, "heft")).PlannedMakespan; planned != nil {
		t.Errorf("plans that pass expect %v, want nothing", *planned)
	}
}

// The task small has the least rank, and is too long for the gap of 2 s before c.
func TestAStaticPlanKeepsItsOrderUnlessAsked(t *testing.T) {
	const text = `
platform: {hosts: [{name: g, speed: 1}, {name: h, speed: 1}]}
workload: {tasks: [{id: p, work: 2, host: g}, {id: c, work: 5, host: h, after: [p]}, {id: small, work: 3, host: h}]}`
	wantStarts(t, text, "small", map[string]float64{"heft": 7, "heft:adapt=none": 7, "heft:adapt=replan": 7, "heft:adapt=pass": 0})
}

// The task a is planned for the first core and c for the second, where it waits until 10. The plan for late puts it behind a.
func TestATaskThatPassesTakesAnyIdleCore(t *testing.T) {
	const text = `
platform: {hosts: [{name: g, speed: 1}, {name: h, speed: 1, cores: 2, sharing: %s}]}
workload:
  tasks:
    - {id: p, work: 10, host: g}
    - {id: a, work: 12, host: h}
    - {id: c, work: 9, host: h, after: [p]}
    - {id: late, work: 3, host: h, submit: 2}
    - {id: later, work: 1, host: h, submit: 3}`
	for _, sharing := range []string{"space", "time"} { // a plan shares no core
		wantStarts(t, fmt.Sprintf(text, sharing), "late", map[string]float64{"heft": 2})
		wantStarts(t, fmt.Sprintf(text, sharing), "later", map[string]float64{"heft": 5})
	}
}

// The task wide is ready at 3, and x frees its core at 5. If y took the other, which is idle, wide would wait until 8.
func TestAWideTaskOfTheFirstPlanIsNotPassedOnceItIsReady(t *testing.T) {
	const text = `
platform: {hosts: [{name: g, speed: 1}, {name: h, speed: 1, cores: 2}]}
workload:
  tasks:
    - {id: p, work: 3, host: g}
    - {id: wide, work: 1, cores: 2, host: h, after: [p]}
    - {id: x, work: 4, host: h, submit: 1}
    - {id: y, work: 4, host: h, submit: 4}`
	wantStarts(t, text, "wide", map[string]float64{"heft": 5})
}

// One core runs a until 10. At 6, long has waited 5 s for 20 s of work, short 4 s for 2 s, and new not at all.
func TestReplanOrdersJobsByResponseRatio(t *testing.T) {
	const text = `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: a, work: 10}, {id: long, work: 20, submit: 1}, {id: short, work: 2, submit: 2}, {id: new, work: 1, submit: 6}]}`
	wantStarts(t, text, "short", map[string]float64{"heft": 30, "heft:adapt=replan": 10, "mct:adapt=replan": 10})
	wantStarts(t, text, "new", map[string]float64{"heft": 32, "heft:adapt=replan": 32})
}

// The 4 GB for c take 40 s, and go to b2, which is free at 50 where b1 is at 60. They are there by 42, so c
// starts at 50. If the plan at the arrival of late had them sent anew, the hosts would tie, and c go to b1.
func TestReplanCountsInputsThatHaveBeenSent(t *testing.T) {
	const text = `
platform: {bandwidth: 100MBps, hosts: [{name: b1}, {name: b2}, {name: h, speed: 1Mf}]}
workload:
  tasks:
    - {id: busy1, work: 60Gf, host: b1}
    - {id: busy2, work: 50Gf, host: b2}
    - {id: p, work: 1Mf, submit: 1, host: h}
    - {id: c, work: 10Gf, submit: 1, %s}
    - {id: late, work: 1Mf, submit: %d, host: h}`
	for _, input := range []string{"after: {p: 4GB}", "stage_in: [{file: f, bytes: 4GB, home: h}]"} {
		for _, late := range []int{40, 45} { // under way, and delivered
			for _, broker := range []string{"heft:adapt=replan", "heft:adapt=replan,book_links=true"} {
				if got := runtest.Run(t, fmt.Sprintf(text, input, late), runtest.BuiltIn(t, broker)).Slots()["c"][0].Start; got != 50 {
					t.Errorf("under %s, with %s and an arrival at %d, c starts at %v, want 50", broker, input, late, got)
				}
			}
		}
	}
}

// Of ten tasks of 100 s, b runs five from 0, and a five from its repair at 2.
func TestReplanUsesARepairedHost(t *testing.T) {
	const text = "platform: {hosts: [{name: a}, {name: b}]}\n" +
		"workload: {tasks: [{id: t, count: 10, work: 100Gf}]}\nfailures: [{host: a, at: 1, repair: 1}]"
	last := 0.0
	for _, slots := range runtest.Run(t, text, runtest.BuiltIn(t, "heft:adapt=replan")).Slots() {
		for _, slot := range slots {
			last = max(last, slot.Finish)
		}
	}
	if last != 502 {
		t.Errorf("the last task ends at %v, want 502", last)
	}
}

func TestAdaptIsRefusedWhereItWouldHaveNoEffect(t *testing.T) {
	env := (*brokers.Env)(definition.NewEnv(sim.NewKey(1), nil, func(spec string) (brokers.Broker, error) { return runtest.BuiltIn(t, spec), nil }, nil))
	for _, spec := range []string{"heft:adapt=pass", "ecs:adapt=none"} {
		if _, err := env.Planner(spec); err == nil || !strings.Contains(err.Error(), "give that to the broker that follows them") {
			t.Errorf("as a planner inside another, %s gives the error %v", spec, err)
		}
	}
}

type ownAdapt struct {
	brokers.PlannerFunc
	Adapt int `default:"7"`
}

func TestAPlannersOwnParameterNamedAdaptStays(t *testing.T) {
	entry, err := definition.NewEntry(brokers.DefinePlannerType[ownAdapt]("own", ""), true)
	if err != nil || len(entry.Params().Fields) != 1 || entry.Params().Field("adapt").Default != "7" {
		t.Errorf("its parameters are %+v, with the error %v", entry.Params(), err)
	}
}
