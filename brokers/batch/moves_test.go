package batch_test

import (
	"fmt"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// BenchmarkMoves counts how often conservative backfilling must change the start of a reservation, from one turn to the
// next, on a bag that overruns. That is the rule's own work, however it is done.
func BenchmarkMoves(b *testing.B) {
	const scenario = `
noise: 0.3
platform: {hosts: [{name: a, count: 8, speed: 1Gf}, {name: b, count: 8, speed: 2Gf}, {name: c, count: 8, speed: 3Gf}, {name: d, count: 8, speed: 4Gf}]}
workload: {use: bag, tasks: %d}`
	for _, tasks := range []int{200, 2000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			moves := 0
			for b.Loop() {
				broker, before := build(b, "conservative", 0), map[brokers.Task]float64{}
				runtest.Run(b, fmt.Sprintf(scenario, tasks), brokers.Func(func(view *brokers.View) error {
					err := broker.Decide(view)
					after := batch.Promises(broker)
					for task, start := range after {
						if old, had := before[task]; had && old != start {
							moves++
						}
					}
					before = after
					return err
				}))
			}
			b.ReportMetric(float64(moves)/float64(b.N), "moves/op")
		})
	}
}
