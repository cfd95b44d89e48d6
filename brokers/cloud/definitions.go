// Package cloud has the brokers for virtual machines, and the parts from which to make your own.
//
//   - Placing VMs for good: first-fit, best-fit and worst-fit.
//   - Migrating them: consolidate.
//   - Renting them: autoscale, ic-pcp and uniform-progress.
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
//
// # Rules of your own
//
// [Place] and [Consolidate] do the bookkeeping, and leave the policy to three kinds of rule:
// a [Placement], an [OverloadTest] and a [Selection]. Each is a function, which sees a host as
// a [Carrier] and a machine as a [VM].
package cloud

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.Define("first-fit", "Puts each VM on the first host with room, and switches empty hosts off.", Fit(FirstFit)).
			Detailing(fitDetails),
		brokers.Define("best-fit", "Like first-fit, on the host that is left with least CPU to spare.", Fit(BestFit)).
			Detailing("See first-fit for what room means."),
		brokers.Define("worst-fit", "Like first-fit, on the host that is left with most CPU to spare.", Fit(WorstFit)).
			Detailing("See first-fit for what room means."),
		brokers.Define("consolidate", "Migrates VMs off overloaded hosts, and empties those with little to do.",
			func(p ConsolidateParams, env *brokers.Env) (brokers.Broker, error) {
				return Consolidate(p, Rules{}, env)
			}).Detailing(consolidateDetails),
		brokers.Define("autoscale", "Rents and releases VMs under another broker, by queue or by load.", newAutoscale).
			Detailing(autoscaleDetails),
		brokers.Define("ic-pcp", "Plans each workflow on the cheapest rented VMs that meet its deadline.",
			func(c icpcp, _ *brokers.Env) (brokers.Broker, error) { return c, nil }).
			Detailing(icpcpDetails).Refusing(entities.MultiCore | entities.DistinctHosts),
		brokers.Define("uniform-progress", "Meets deadlines on spot VMs, and on demand where it falls behind.", newUniformProgress).
			Detailing(uniformProgressDetails).Refusing(entities.Dependencies | entities.MultiHost | entities.DistinctHosts),
	}
}
