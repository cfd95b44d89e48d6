package batch_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// What a task has kept can show that it is shorter than its estimate said. It must not take its place back for that.
func TestOnlyArrivalsPreempt(t *testing.T) {
	const text = `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 3Gf}]}
workload: {use: bag, tasks: 200, distribution: exponential, work: 4Gf, interval: 1.5}
noise: 1
preemption: {cost: 0.1}`
	for _, broker := range []string{"srpt", "priority:order=shortest,preempt=true"} {
		o := runtest.Run(t, text, runtest.BuiltIn(t, broker))
		if *o.Preemptions == 0 {
			t.Errorf("%s preempts nothing", broker)
		}
		for task, slots := range o.Slots() {
			for _, slot := range slots {
				if slot.Start == slot.Finish {
					t.Errorf("%s starts and stops %s at %v", broker, task, slot.Start)
				}
			}
		}
	}
}
