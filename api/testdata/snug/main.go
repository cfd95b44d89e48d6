// Command snug is simrun with one more placement of VMs.
package snug

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

var broker = brokers.Define("snug", "Puts each VM where the load comes nearest a target.", newBroker)

func Main() { cli.Main(broker) }

type params struct {
	cloud.PlaceParams
	Target float64 `default:"0.7" min:"0" max:"1" doc:"the load to aim for"`
}

func newBroker(p params, env *brokers.Env) (brokers.Broker, error) {
	// Of the hosts with room, that of the lowest score gets the VM.
	score := func(vm *cloud.VM, host *cloud.Carrier) float64 {
		return math.Abs((host.Demand()+vm.DemandOn(host))/host.Capacity() - p.Target)
	}
	return cloud.Place(p.PlaceParams, score, env)
}
