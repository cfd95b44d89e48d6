package cloud_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// The safety net's promise: a task that could meet its deadline on demand, with two changeovers to spare, meets it whatever the spot VM does.
func TestUniformProgressMeetsEveryDeadlineThatItCan(t *testing.T) {
	proptest.Check(t, 200, func(r *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "number") }
		available, at := fmt.Sprint("0: ", between(0, 1)), 0
		for range between(1, 8) {
			at += between(1, 30)
			available += fmt.Sprint(", ", at, ": ", between(0, 1))
		}
		work, boot, cost := between(1, 100), between(0, 3), between(0, 3)
		text := fmt.Sprintf(`
broker: {use: uniform-progress, greedy: %v, period: %d}
preemption: {cost: %d, progress: %s}
platform:
  hosts:
    - {name: spot, speed: %d, rental: {price: 1, billing: 0, boot: %d, notice: %d, available: {%s, every: %d}}}
    - {name: demand, speed: 2, rental: {price: 3, billing: %d, boot: %d}}
workload: {tasks: [{id: t, work: %d, deadline: %d}]}`,
			between(0, 1) == 1, between(1, 10), cost, rapid.SampledFrom([]string{"kept", "lost"}).Draw(r, "progress"),
			between(1, 3), between(0, boot), between(0, 3), available, at+5, between(0, 5), boot, 2*work, work+2*(boot+cost)+between(0, 100))
		result, err := experiment.Run(t.Context(), experiment.Scenario{Text: text}, experiment.Options{Warn: func(string) {}})
		if err != nil || *result.DeadlinesMissed > 0 {
			r.Fatalf("it ends at %v: %v\n%s", result.Makespan, err, text)
		}
	})
}
