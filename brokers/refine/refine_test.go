package refine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/refine"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/traces"
)

func TestIncrementalTimingMatchesTheWholeAndTheEngine(t *testing.T) {
	proptest.Check(t, 200, func(r *rapid.T) {
		o := runtest.Plan(t, runtest.DrawProblem(r).Scenario(), func(p *brokers.Problem) (brokers.Plan, error) {
			return refine.CheckTiming(r, p, runtest.Planner(t, "hdbs"))
		})
		if *o.PlannedMakespan != o.Makespan {
			r.Fatalf("planned %v, simulated %v", *o.PlannedMakespan, o.Makespan)
		}
	})
}

func TestQuickRentAndStagingMatchThePlanAndTheEngine(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(r, "number") }
		text := fmt.Sprintf(`network: ideal
platform:
  bandwidth: 1
  hosts:
    - {name: own, speed: 1}
    - {name: vm, count: 2, cores: 2, speed: 2, rental: {price: 3600, billing: %d, boot: %d}}
workload:
  tasks:
    - {id: t0, work: 3}
`, 2*upTo(3), upTo(2))
		for task := range 1 + upTo(6) {
			text += fmt.Sprintf("    - {id: t%d, work: %d, after: {t%d: %d}, stage_out: [{file: f%[1]d, bytes: %[5]d, home: own}]}\n", task+1, 1+upTo(8), upTo(task), upTo(4), upTo(9))
		}
		rent := 0.0
		o := runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
			plan, err := refine.CheckTiming(r, p, runtest.Planner(t, "heft"))
			if err == nil && len(plan) > p.NumTasks() { // which copy stages out is not planned
				plan, err = runtest.Planner(t, "heft").Plan(p)
			}
			rent = p.Rent(plan)
			return plan, err
		})
		if *o.PlannedMakespan != o.Makespan || math.Abs(rent-*o.Cost) > 1e-9 {
			r.Fatalf("planned %v s for %v, simulated %v s for %v\n%s", *o.PlannedMakespan, rent, o.Makespan, *o.Cost, text)
		}
	})
}

func result(t *testing.T, s experiment.Scenario, broker string) traces.Metrics {
	s.Broker = broker
	run, err := experiment.Run(t.Context(), s, experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run.Metrics
}

func makespan(t *testing.T, s experiment.Scenario, broker string) float64 {
	return result(t, s, broker).Makespan
}

func TestNeverWorseThanItsStarts(t *testing.T) {
	proptest.Check(t, 60, func(r *rapid.T) {
		s := experiment.Scenario{Text: runtest.DrawProblem(r).Scenario(), Network: rapid.SampledFrom([]string{"ideal", "fair", "exclusive"}).Draw(r, "network")}
		broker := "refine:evaluations=300" + rapid.SampledFrom([]string{"", "", ",simulate=true,simulations=20"}).Draw(r, "more")
		refined := makespan(t, s, broker)
		for _, start := range strings.Fields("heft cpop peft min-min hets hdbs heft:book_links=true") {
			if s.Network == "ideal" && strings.Contains(start, "book_links") {
				continue
			}
			if other := makespan(t, s, start); refined > other*(1+1e-12) {
				r.Fatalf("%s gives %v on %s, and %s %v", broker, refined, s.Network, start, other)
			}
		}
	})
}

func TestAnObjectiveNeedsItsFigures(t *testing.T) {
	for objective, want := range map[string]string{"energy": "no host has power", "cost": "no host has a price"} {
		_, err := experiment.Run(t.Context(), experiment.Scenario{Workload: "wien2k:n=1", Broker: "refine:objective=" + objective}, experiment.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkTiming(b *testing.B) {
	const scenario = "network: ideal\nplatform: {hosts: [{name: h, count: 8}], bandwidth: 1Gbps}\nworkload: random-dag"
	for _, name := range []string{"timer", "sequence"} {
		b.Run(name, func(b *testing.B) {
			runtest.Plan(b, scenario, func(p *brokers.Problem) (brokers.Plan, error) {
				plan, err := runtest.Planner(b, "heft").Plan(p)
				if err == nil {
					refine.BenchTiming(b, p, plan, name == "sequence")
				}
				return plan, err
			})
		})
	}
}
