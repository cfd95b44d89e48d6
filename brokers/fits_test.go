package brokers_test

import (
	"testing"

	"github.com/gridloom/gridloom/experiment"
)

// The sum of 0.1 and 0.2 is rounded to more than 0.3. On paper both tasks fit, and end together.
func TestBrokersFitWhatTheEngineFits(t *testing.T) {
	const text = `
platform: {hosts: [{name: h, cores: 2, speed: 1, memory: 0.3GiB}]}
workload: {tasks: [{id: a, work: 1, memory: 0.1GiB}, {id: b, work: 1, memory: 0.2GiB}]}`
	for _, broker := range []string{"heft", "min-min", "refine:evaluations=10", "olb", "easy", "conservative", "pso-hc:evaluations=100"} {
		result, err := experiment.Run(t.Context(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if planned := result.PlannedMakespan; result.Makespan != 1 || planned != nil && *planned != 1 {
			t.Errorf("%s takes %v s, or plans for another time than 1 s", broker, result.Makespan)
		}
	}
}
