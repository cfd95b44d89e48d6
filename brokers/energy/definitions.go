// Package energy has the brokers that save energy.
//
//   - By their choice of stores: heft-mecp and cpop-mecp.
//   - By slowing cores down: mmf-dvfs, max-min-energy and ecs.
//   - Their online baseline: lad.
//   - Carbon, by shifting work in time and among sites: carbon-aware.
//
// They take a core to draw its share of its host's idle or busy watts. That is what
// the meter counts, unless a host of several cores has a curve that is not straight.
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
package energy

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/carbon"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.DefinePlannerType[heftMECP]("heft-mecp", "Like heft, with each output on the store where it takes least energy.").
			Detailing(heftMECPDetails),
		brokers.DefinePlannerType[cpopMECP]("cpop-mecp", "Like heft-mecp, with the critical path on the host and store of least energy.").
			Detailing(cpopMECPDetails),
		brokers.Define("mmf-dvfs", "Slows each task of another's plan down to fill its slack.", newMMF).Detailing(mmfDetails),
		brokers.Define("max-min-energy", "Like max-min, but by total energy, over hosts and P-states.", newMaxMinEnergy).
			Detailing(maxMinEnergyDetails),
		brokers.Define("ecs", "Chooses host and P-state together, by energy and finish time.", newECS).Detailing(ecsDetails),
		brokers.Define("lad", "Gives each ready task to the least loaded host.",
			func(struct{}, *brokers.Env) (brokers.Broker, error) { return new(lad), nil }).Detailing(ladDetails),
		brokers.Define("carbon-aware", "Runs each task when and where the forecast carbon is least.", carbon.New).
			Detailing(carbon.Details),
	}
}
