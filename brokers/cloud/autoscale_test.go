package cloud_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func counting(turns *int, broker brokers.Broker) brokers.Broker {
	return brokers.Func(func(view *brokers.View) error {
		*turns++
		return broker.Decide(view)
	})
}

func TestAutoscaleLetsAStuckRunStop(t *testing.T) {
	const scenario = `
platform: {hosts: [{name: gpu, tags: [gpu]}, {name: vm, rental: {price: 1}}]}
workload: {tasks: [{id: a, work: 5Gf, needs: [gpu]}]}
failures: [{host: gpu, at: 1}]`
	for _, base := range []string{"easy", "heft", "round-robin", "two-level"} {
		turns := 0
		_, err := runtest.Try(t, scenario, counting(&turns, runtest.BuiltIn(t, "autoscale:base="+base)))
		if err == nil || !strings.Contains(err.Error(), "needs hosts that are down") || turns > 100 {
			t.Errorf("over %s it takes %d turns to end with: %v", base, turns, err)
		}
	}
}

func TestAutoscaleMatchesOneThatTakesEveryLook(t *testing.T) {
	var turns [2]int
	proptest.Check(t, 150, func(rt *rapid.T) {
		pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(rt, "") }
		number := func(least, most int) int { return rapid.IntRange(least, most).Draw(rt, "") }
		scenario := fmt.Sprintf(`
platform:
  hosts:
  - {name: own, site: %s}
  - {name: vm, count: 4, site: a, cores: 2, rental: {price: 1, billing: %s, boot: %s}}
  - {name: gpu, site: a, tags: [gpu], rental: {price: 2, billing: 7}}
failures: [{host: %s, at: %d, repair: %d}]
workload:
  tasks:
  - {id: a, work: 9Gf, submit: %s}
  - {id: b, work: 5Gf, needs: [gpu], after: [a], submit: %d}
`, pick("a", "b"), pick("0", "3", "25"), pick("0", "11"), pick("own", "vm1", "gpu"), number(0, 40), number(1, 40), pick("0", "0.1"), number(0, 50))
		for i := range number(0, 5) {
			scenario += fmt.Sprintf("  - {id: t%d_, count: %d, work: %dGf, submit: %d}\n", i, number(2, 5), number(1, 30), number(1, 90))
		}
		spec := fmt.Sprintf("autoscale:base=%s,by=%s,period=%s,min=%d,max=%d",
			pick("easy", "heft", "olb", "two-level", "two-level:period=4"), pick("queue", "load"), pick("0.3", "1", "2"), number(0, 1), number(1, 5))
		plain := runtest.Run(t, scenario, counting(&turns[0], cloud.Sleepless(runtest.BuiltIn(t, spec))))
		fast := runtest.Run(t, scenario, counting(&turns[1], runtest.BuiltIn(t, spec)))
		if diff := cmp.Diff(plain.Detail, fast.Detail); diff != "" {
			rt.Fatalf("%s differs (-plain +fast):\n%s\n%s", spec, diff, scenario)
		}
	})
	if turns[1] >= turns[0] {
		t.Errorf("it has skipped no look: %d turns against %d", turns[1], turns[0])
	}
}

func TestTaskThatNeedsNoSpareFindsNoneAmongAllHosts(t *testing.T) {
	var skipped, needed int
	proptest.Check(t, 50, func(rt *rapid.T) {
		pick := func(values ...string) string { return rapid.SampledFrom(values).Draw(rt, "") }
		scenario := `
platform:
  hosts:
  - {name: fast, count: 2, speed: 4Gf, tags: [gpu], rental: {price: 9, billing: 0}}
  - {name: vm, count: 3, cores: 2, rental: {price: 1, billing: 0, boot: 2}}
failures: [{host: vm1, at: 4, repair: 9}]
workload:
  tasks:
`
		for i := range 8 {
			scenario += fmt.Sprintf("  - {id: t%d_, work: 8Gf, submit: %s, %s}\n", i, pick("0", "3", "5", "20"),
				pick("", "needs: [gpu]", "nodes: 2", "cores: 2", "cores: 3, spread: true", "walltime: 3", "count: 2, distinct: true"))
		}
		broker := runtest.BuiltIn(t, "autoscale:period=2")
		runtest.Run(t, scenario, brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				lead, isNeeded := cloud.FirstSpareFor(view, task)
				switch isSkipped := cloud.NeedsNoSpare(task); {
				case isSkipped && isNeeded:
					rt.Fatalf("at %v a task needs %s\n%s", view.Now(), lead.Name(), scenario)
				case isSkipped:
					skipped++
				case isNeeded:
					needed++
				}
			}
			return broker.Decide(view)
		}))
	})
	if skipped == 0 || needed == 0 {
		t.Errorf("%d tasks were skipped, and %d needed a spare host", skipped, needed)
	}
}
