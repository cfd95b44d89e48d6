package dag_test

import (
	"fmt"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/dag"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// atStart shows a broker a random graph, and then has HEFT run it.
func atStart(t testing.TB, tasks, hosts int, look func(plan func())) {
	scenario := fmt.Sprintf("network: ideal\nplatform: {hosts: [{name: h, count: %d}], bandwidth: 1Gbps}\nworkload: {use: random-dag, tasks: %d}", hosts, tasks)
	runtest.Run(t, scenario, brokers.Func(func(view *brokers.View) error {
		if view.Now() == 0 && view.Problem().NumTasks() > 0 {
			look(func() {
				if _, err := (dag.HEFT{}).Plan(view.Problem()); err != nil {
					t.Fatal(err)
				}
			})
		}
		return brokers.Planning(dag.HEFT{}).Decide(view)
	}))
}

func TestHEFTDoesNotAllocateForEachTask(t *testing.T) {
	atStart(t, 100, 8, func(plan func()) {
		if got := testing.AllocsPerRun(3, plan); got > 60 {
			t.Errorf("%v allocations for 100 tasks", got)
		}
	})
}

func BenchmarkHEFT(b *testing.B) {
	for _, size := range [][2]int{{100, 8}, {10_000, 32}, {10_000, 1000}} {
		b.Run(fmt.Sprintf("%d tasks on %d hosts", size[0], size[1]), func(b *testing.B) {
			atStart(b, size[0], size[1], func(plan func()) {
				b.ReportAllocs()
				for b.Loop() {
					plan()
				}
			})
		})
	}
}
