// Consolidate compares the built-in consolidation with one that has rules of its own.
package consolidate

import (
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/experiment"
)

type params struct {
	cloud.ConsolidateParams
	Peak float64 `default:"0.9" doc:"the highest load of the last samples that a host may have had"`
}

// newCautious replaces two of the three rules; the placement stays as place= says.
func newCautious(p params, env *brokers.Env) (brokers.Broker, error) {
	return cloud.Consolidate(p.ConsolidateParams, cloud.Rules{
		Overload: func(host *cloud.Carrier) bool { return slices.Max(append(host.History(), host.Load())) > p.Peak },
		Select: func(host *cloud.Carrier, movable []*cloud.VM) (busiest *cloud.VM) {
			for _, vm := range movable {
				if busiest == nil || vm.DemandOn(host) > busiest.DemandOn(host) {
					busiest = vm
				}
			}
			return busiest
		},
	}, env)
}

func fewestVMs(_ *cloud.VM, host *cloud.Carrier) float64 { return float64(len(host.VMs())) }

func Main() {
	options := experiment.Options{Brokers: []brokers.Definition{ // or give them to cli.Main
		brokers.Define("spread", "Puts each VM on the host that has fewest.", cloud.Fit(fewestVMs)),
		brokers.Define("cautious", "Consolidates by recent peaks.", newCautious),
	}}
	for _, broker := range []string{"spread", "consolidate", "cautious"} {
		scenario := experiment.Scenario{Platform: "planetlab-hosts:count=80,overcommit_memory=true", Workload: "planetlab-like:count=100", Broker: broker}
		result, err := experiment.Run(context.Background(), scenario, options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%-11s %5.1f kWh, %4d migrations, overloaded %.2f%% of the time\n", broker, *result.Energy/3.6e6, *result.Migrations, 100**result.SLATAH)
	}
}
