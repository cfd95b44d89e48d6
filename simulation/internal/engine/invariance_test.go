package engine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// These tests need no oracle: each changes a scenario in a way whose effect is known.

type pricedHost struct{ cores, speed, price int }

// A priced scenario is workflows that arrive over time, on hosts with prices.
type priced struct {
	broker, tasks string
	hosts         []pricedHost
}

func drawPriced(t *rapid.T) (s priced) {
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(t, "number") }
	s.broker = rapid.SampledFrom([]string{"heft", "mct", "min-min", "round-robin", "olb", "easy", "hdbs", "heft:adapt=replan"}).Draw(t, "broker")
	for range between(1, 4) {
		s.hosts = append(s.hosts, pricedHost{between(1, 3), between(1, 3), 3600 * between(0, 3)})
	}
	for task := range between(1, 15) {
		after := ""
		if task > 0 && between(0, 2) > 0 {
			after = fmt.Sprintf("{t%d: %d}", between(0, task-1), between(0, 8))
		}
		s.tasks += fmt.Sprintf("  - {id: t%d, work: %d, submit: %d, after: [%s]}\n", task, between(1, 12), 3*between(0, min(task, 2)), after)
	}
	return s
}

// run adds entries to the hosts and keys to the workload, and more keys at the top.
func (s priced) run(t *testing.T, hosts, workload, top string) runtest.Outcome {
	text := "platform:\n  bandwidth: 2\n  hosts:\n"
	for i, h := range s.hosts {
		text += fmt.Sprintf("  - {name: h%d, cores: %d, speed: %d, price: %d}\n", i, h.cores, h.speed, h.price)
	}
	return runtest.Run(t, text+hosts+"workload:\n"+workload+"  tasks:\n"+s.tasks+top, runtest.BuiltIn(t, s.broker))
}

func costOf(o runtest.Outcome) float64 {
	if o.Cost == nil {
		return 0
	}
	return *o.Cost
}

// checkSameTimes allows for rounding, and for a VM in place of its host.
func checkSameTimes(t *rapid.T, got, want runtest.Outcome) {
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, b) }
	slots := got.Slots()
	for task, wanted := range want.Slots() {
		for i, w := range wanted {
			if len(slots[task]) != len(wanted) || strings.TrimPrefix(slots[task][i].Host, "v") != w.Host || !near(slots[task][i].Start, w.Start) || !near(slots[task][i].Finish, w.Finish) {
				t.Fatalf("task %s runs as %v, want %v", task, slots[task], wanted)
			}
		}
	}
	if !near(got.Makespan, want.Makespan) || !near(costOf(got), costOf(want)) {
		t.Fatalf("the makespan is %v and the cost %v, want %v and %v", got.Makespan, costOf(got), want.Makespan, costOf(want))
	}
}

func TestAFailureOfAnIdleHostChangesNothing(t *testing.T) {
	const idle = "  - {name: idle, users: [nobody]}\n"
	proptest.Check(t, 60, func(r *rapid.T) {
		s := drawPriced(r)
		s.broker = strings.Replace(s.broker, "replan", "pass", 1) // which would rank the jobs anew at each change of a host
		data := rapid.SampledFrom([]string{"unreachable", "lost", "kept"}).Draw(r, "data")
		checkSameTimes(r, s.run(t, idle, "", "failures: [{host: idle, mtbf: 2, repair: 1}]\nrecovery: {data: "+data+"}"), s.run(t, idle, "", ""))
	})
}

// None of the brokers looks at prices.
func TestACostNeverFallsWhenAPriceRises(t *testing.T) {
	proptest.Check(t, 60, func(r *rapid.T) {
		s := drawPriced(r)
		top := rapid.SampledFrom([]string{"", "failures: [{host: h0, at: 4, repair: 2}]\nrecovery: {data: lost}"}).Draw(r, "failures")
		before := costOf(s.run(t, "", "", top))
		s.hosts[rapid.IntRange(0, len(s.hosts)-1).Draw(r, "dearer")].price += 1800
		if after := costOf(s.run(t, "", "", top)); after < before {
			r.Fatalf("the cost falls from %v to %v", before, after)
		}
	})
}

func TestAVMOfItsHostsSizeChangesNoTimeAndNoCost(t *testing.T) {
	proptest.Check(t, 60, func(r *rapid.T) {
		s, vms := drawPriced(r), "  vms:\n"
		for i, h := range s.hosts {
			vms += fmt.Sprintf("  - {name: vh%d, cores: %d, speed: %d}\n", i, h.cores, h.speed)
		}
		checkSameTimes(r, s.run(t, "", vms, ""), s.run(t, "", "", ""))
	})
}
