package broadcast

import (
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/experiment"
)

func TestConforms(t *testing.T) { brokertest.Config{Scenarios: 50}.Check(t, broker) }

// The last of 15 hosts is three levels down, and the second receiver on each.
func TestFifteenHostsTakeSixSends(t *testing.T) {
	scenario := experiment.Scenario{Platform: "clusters:sizes=15,within=1", Workload: "broadcast:bytes=1", Network: "exclusive", Broker: "tree"}
	run, err := experiment.Run(t.Context(), scenario, experiment.Options{Brokers: []brokers.Definition{broker}})
	if err != nil || run.Makespan != 6 || *run.PlannedMakespan != 6 {
		t.Errorf("got %v, %v; want 6, as planned", run.Makespan, err)
	}
}
