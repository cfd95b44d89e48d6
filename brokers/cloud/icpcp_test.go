package cloud_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func rentedDAG(tasks, seed int, billing float64, broker string) experiment.Scenario {
	return experiment.Scenario{Broker: broker, Text: fmt.Sprintf(`
seed: %d
network: ideal
platform:
  bandwidth: 10MBps
  hosts:
    - {name: slow, count: %d, speed: 1Gf, rental: {price: 1, billing: %v, boot: 30}}
    - {name: fast, count: %[2]d, speed: 3Gf, rental: {price: 5, billing: %v, boot: 30}}
workload: wien2k:n=%d`, seed, 2*tasks+5, billing, tasks)}
}

// With enough VMs of the fastest type, a new one for each path is always in time. So any deadline
// from the critical path on those can be met, and must be.
func TestICPCPMeetsEveryDeadlineThatItCan(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		n, seed := rapid.IntRange(1, 6).Draw(r, "n"), rapid.IntRange(1, 1000).Draw(r, "seed")
		billing := rapid.SampledFrom([]float64{0, 60, 3600}).Draw(r, "billing")
		run := func(broker string) experiment.Result {
			result, err := experiment.Run(t.Context(), rentedDAG(n, seed, billing, broker), experiment.Options{})
			if err != nil {
				r.Fatal(err)
			}
			return result
		}
		deadline := run("ic-pcp:deadline_factor=1").Makespan * rapid.Float64Range(1.5, 6).Draw(r, "slack")
		got := run(fmt.Sprint("ic-pcp:deadline=", deadline))
		if got.Makespan > deadline*(1+1e-9) || math.Abs(got.Makespan-*got.PlannedMakespan) > 1e-9*deadline {
			r.Errorf("it planned %v and took %v, with the deadline %v", *got.PlannedMakespan, got.Makespan, deadline)
		}
	})
}

// Few VMs and tight deadlines have places taken back.
func TestICPCPRetimesAsItsPlainTwin(t *testing.T) {
	proptest.Check(t, 60, func(r *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
		text := fmt.Sprintf(`
seed: %d
network: ideal
platform:
  bandwidth: 10MBps
  hosts:
    - {name: slow, count: %d, cores: 2, rental: {price: 1, billing: 600, boot: 30}}
    - {name: fast, count: %d, speed: 3Gf, rental: {price: 5, billing: 600}}
workload: random-dag:tasks=%d`, between(1, 1000), between(1, 6), between(1, 6), between(5, 60))
		planner := cloud.ICPCP{DeadlineFactor: float64(between(2, 12)) / 2}
		if diff := cmp.Diff(runtest.Plan(t, text, planner.PlanPlainly).Slots(), runtest.Plan(t, text, planner.Plan).Slots()); diff != "" {
			r.Fatalf("the schedules differ (-plain +fast):\n%s\n%s", diff, text)
		}
	})
}

// Tasks and edges that take no time make relatives end together.
func TestICPCPListsPlacesAsItsPlainTwin(t *testing.T) {
	proptest.Check(t, 100, func(r *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
		var text strings.Builder
		fmt.Fprintf(&text, "network: ideal\nplatform: {bandwidth: 1, hosts: [{name: h, count: %d, cores: 2, speed: 1, rental: {price: 1, billing: 5}}]}\nworkload:\n  tasks:\n  - {id: t0, work: 1}\n", between(1, 3))
		tasks := []int{0}
		for task := range between(2, 40) {
			parents := fmt.Sprintf("t%d: %d", between(0, task/2), between(0, 1))
			if task > 0 && between(0, 1) == 1 {
				parents += fmt.Sprintf(", t%d: 0", between(task/2+1, task))
			}
			fmt.Fprintf(&text, "  - {id: t%d, work: %d, deadline: %d, after: {%s}}\n", task+1, between(0, 3), between(1, 30), parents)
			tasks = append(tasks, task+1)
		}
		order := rapid.Permutation(tasks).Draw(r, "order")
		runtest.Plan(t, text.String(), func(p *brokers.Problem) (brokers.Plan, error) {
			plan, err := cloud.ICPCP{}.PlanChecked(p, order)
			if err != nil {
				r.Fatalf("%v\n%s", err, text.String())
			}
			return plan, nil
		})
	})
}

// The plain twin times all tasks after each change.
func BenchmarkICPCP(b *testing.B) {
	planner := cloud.ICPCP{DeadlineFactor: 2}
	for name, plan := range map[string]func(*brokers.Problem) (brokers.Plan, error){"incremental": planner.Plan, "plain": planner.PlanPlainly} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				runtest.Plan(b, rentedDAG(500, 1, 3600, "").Text, plan)
			}
		})
	}
}
