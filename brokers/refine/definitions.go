// Package refine has Gridloom's own planner, refine, which improves the plans of others by local search,
// for makespan, energy, cost or a mix of them.
//
// A scenario asks for it by name, and a broker of your own gets it from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list refine` has its rule, limits and parameters.
//
// # Under contention
//
// On the fair and exclusive networks, HEFT with links booked joins the starts, as do variants of it that avoid
// transfers. The second search has as many evaluations as the first. It takes the best plan that books links,
// unsimulated, on VMs, and when it plans again and inputs come from tasks that are already placed. With adapt=replan,
// what is left of its last plan joins the starts.
//
// Once jobs have arrived at two different times it is on a stream. The charge for core time and link time then grows
// with the rate of arrivals so far.
//
// # Energy and cost
//
// Where energy counts it also starts from max-min, heft-mecp, cpop-mecp and ecs. It counts hosts and stores as the
// meter does, until the plan ends, with the waking of a host and two switches for each task that it slows. It takes the
// governors ondemand and conservative for the fastest state. With wide tasks, scarce memory or reservations, hosts with
// a switch latency are slowed only at the end.
//
// Where there is rent, it also starts from all tasks on one host of each rented type. In a mix, a figure of the first
// start that is 0 is replaced by that of its work on the dearest host. A start may copy tasks, so a bound factor of 1
// can be shorter than HEFT's plan.
package refine

import (
	"github.com/gridloom/gridloom/brokers"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.Define("refine", "Improves the best plan of several others by local search.", newRefiner).
			Detailing(refineDetails),
	}
}
