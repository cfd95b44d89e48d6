package engine_test

import (
	"fmt"
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// awaitingB has 1 s of work for VM a, queued behind tasks that need VM b, which is the last to look for room.
func awaitingB(hosts, others, b string) string {
	return fmt.Sprintf(`
platform: {hosts: [{name: h, cores: 4, memory: 4, %s}]}
workload:
  vms: [%s, {name: b, %s}]
  tasks: [{id: p, work: 1Gf, host: b}, {id: c, work: 1Gf, host: a, after: [p]}, {id: w, work: 1Gf, nodes: 2}, {id: x, work: 1Gf, host: a}]`,
		hosts, others, b)
}

func TestWakeUpsDoNotPutOffGivingUpAVM(t *testing.T) {
	for name, scenario := range map[string]string{
		"one host":           awaitingB("count: 1", "{name: a, memory: 3}", "memory: 3"),
		"no GPU left":        awaitingB("resources: {gpu: 1}", "{name: a, resources: {gpu: 1}}", "resources: {gpu: 1}"),
		"none can move":      awaitingB("count: 2", "{name: a, memory: 3}, {name: o, memory: 3}", "memory: 2"),
		"no move helps":      awaitingB("count: 3", "{name: a, memory: 3}, {name: o, count: 2, memory: 3}, {name: s, memory: 1}", "memory: 2"),
		"too little overall": awaitingB("count: 2", "{name: a, memory: 1}, {name: o, count: 6, memory: 1}", "memory: 2"),
	} {
		t.Run(name, func(t *testing.T) {
			want := runtest.Run(t, scenario, runtest.BuiltIn(t, "first-fit")).Makespan
			if want > 3 {
				t.Fatalf("without wake-ups, the makespan is %v", want)
			}
			expect(t, "the makespan", runtest.Run(t, scenario, runtest.BuiltIn(t, "consolidate")).Makespan, want)
		})
	}
}

func TestAVMWaitsForTheRoundThatMakesRoom(t *testing.T) {
	const scenario = `
platform: {bandwidth: inf, hosts: [{name: g, cores: 4, memory: 4}, {name: h, cores: 4, memory: 4}]}
workload:
  vms: [{name: a, memory: 2, host: g}, {name: o, memory: 2, host: h}, {name: b, memory: 3}]
  tasks: [{id: p, work: 1Gf, host: b}]`
	expect(t, "the makespan", runtest.Run(t, scenario, runtest.BuiltIn(t, "consolidate")).Makespan, 301)
}

// A migration to the other site would make room, but consolidate makes none.
func TestConsolidateStopsItsRoundsWhenTheyMakeNoRoom(t *testing.T) {
	const scenario = `
platform: {hosts: [{name: g, cores: 4, memory: 4, site: east}, {name: h, cores: 4, memory: 4, site: west}]}
workload:
  vms: [{name: a, memory: 2, host: g}, {name: o, memory: 2, host: h}, {name: b, memory: 3}]
  tasks: [{id: p, work: 1Gf, host: b}, {id: c, work: 1Gf, host: a, after: [p]}, {id: w, work: 1Gf, nodes: 3}, {id: x, work: 1Gf, host: a}]`
	expect(t, "the makespan", runtest.Run(t, scenario, runtest.BuiltIn(t, "consolidate")).Makespan, 31*300+1)
}
