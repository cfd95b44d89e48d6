// Package comm has the brokers that schedule communication.
//
//   - Placing blocks near their readers: in-order, node-replacement, gr, dcr and hungarian.
//   - Ordering the messages of a redistribution: tpdr and sdsh.
//   - Broadcasting: flat, binomial, pipeline, fnf, fef, ecef, lookahead and labs.
//   - Splitting divisible work: equal-split, adaptive-split and proportional-split.
//
// Each applies its method to the part of a workload that it is about, and places all other
// tasks as heft does. For a broadcast of your own, see [brokers.Broadcaster].
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
//
// # Special cases
//
//   - A block's cost on a host is the summed time of its data to and from the tasks that have or name a host. Hosts
//     that are down are left out while enough are up.
//   - The steps of a redistribution keep only its own messages apart, not those of later jobs. The correction of costs
//     in the paper of sdsh is the platform clusters, with within 1, between 5 and local 0.125.
//   - A host that is down is left out of a broadcast's tree, and gets the message after its repair. If a sender fails,
//     those that it was to serve take the message from any host that has it.
//   - The splitting brokers leave out hosts that are down. Where its sends share a link, the master serves the host
//     with the longest work first.
//
// For one job without stores or failures, the planned makespan holds on the ideal network. That of a broadcast also
// holds on the exclusive one, that of a split on all three, and that of a redistribution on all three if no two pairs
// of hosts share a link.
package comm

import (
	"github.com/gridloom/gridloom/brokers"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.DefinePlanner("in-order", "Gives the b-th block the b-th host.", inOrder{}).Detailing(inOrderDetails),
		brokers.DefinePlanner("node-replacement", "Gives each block a host of the site that gets most of its pieces.", nodeReplacement{}).
			Detailing(nodeReplacementDetails),
		brokers.DefinePlanner("gr", "Pairs blocks and hosts by rising cost of their transfers.", gr{}).Detailing(grDetails),
		brokers.DefinePlanner("dcr", "Has each site claim its cheapest blocks, and places the rest like gr.", dcr{}).
			Detailing(dcrDetails),
		brokers.DefinePlanner("hungarian", "Places blocks so that their transfers take least time in all.", hungarian{}).
			Detailing(hungarianDetails),
		brokers.DefinePlanner("tpdr", "Sends messages in the fewest steps, grouped by size.", tpdr{}).Detailing(tpdrDetails),
		brokers.DefinePlanner("sdsh", "Sends messages in steps grouped by time, with local copies in their own.", sdsh{}).
			Detailing(sdshDetails),
		brokers.DefinePlanner("flat", "Broadcasts from the root to each host in turn.", brokers.Broadcaster{Sends: flat}).
			Detailing(flatDetails),
		brokers.DefinePlanner("binomial", "Broadcasts down a binomial tree.", brokers.Broadcaster{Sends: binomial}).
			Detailing(binomialDetails),
		brokers.DefinePlannerType[pipeline]("pipeline", "Broadcasts along a chain, in segments.").Detailing(pipelineDetails),
		brokers.DefinePlanner("fnf", "Broadcasts to the fastest senders first.", brokers.Broadcaster{Sends: fnf}).
			Detailing(fnfDetails),
		brokers.DefinePlanner("fef", "Broadcasts by the quickest send to a new host, again and again.", brokers.Broadcaster{Sends: fef}).
			Detailing(fefDetails),
		brokers.DefinePlanner("ecef", "Broadcasts by the send that would end first, again and again.", brokers.Broadcaster{Sends: ecef}).
			Detailing(ecefDetails),
		brokers.DefinePlanner("lookahead", "Like ecef, but counts the receiver's quickest onward send.", brokers.Broadcaster{Sends: lookahead}).
			Detailing(lookaheadDetails),
		brokers.DefinePlanner("labs", "Broadcasts to one fast host at each switch, and then inside the switches.", brokers.Broadcaster{Sends: labs}).
			Detailing(labsDetails),
		brokers.Define("equal-split", "Gives every host the same share of a divisible task.",
			func(struct{}, *brokers.Env) (brokers.Broker, error) { return equalSplit{}, nil }).Detailing(equalSplitDetails),
		brokers.Define("adaptive-split", "Times a probe on each host, and gives the fastest more of a divisible task.", newAdaptiveSplit).
			Detailing(adaptiveSplitDetails),
		brokers.Define("proportional-split", "Splits a divisible task so that all hosts end together, transfers counted.",
			func(struct{}, *brokers.Env) (brokers.Broker, error) { return proportionalSplit{}, nil }).
			Detailing(proportionalSplitDetails),
	}
}
