// Package bag has the brokers made for independent tasks. They serve workflows too.
//
//   - Online: round-robin, random and olb.
//   - Greedy planners: met, mct, min-min, max-min, sufferage and qos-min-min.
//   - Planners that improve on qos-min-min: mor and ror.
//   - Searches: hill-climb, pso and ga.
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
package bag

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.Define("round-robin", "Gives each task, on arrival, to the next eligible host.", newRoundRobin).
			Detailing(roundRobinDetails),
		brokers.Define("random", "Gives each task, on arrival, to the host of a random eligible core.", newRandom).
			Detailing(randomDetails),
		brokers.Define("olb", "Gives each ready task in turn to the first host that has room.",
			func(struct{}, *brokers.Env) (brokers.Broker, error) { return new(olb), nil }).Detailing(olbDetails),
		brokers.DefinePlanner("met", "Places each task in turn where it takes least time.", met{}).Detailing(metDetails),
		brokers.DefinePlanner("mct", "Places each task in turn where it finishes first.", mct{}).Detailing(mctDetails),
		brokers.DefinePlanner("min-min", "Places the task that can finish soonest, again and again.", minMin{}).
			Detailing(minMinDetails),
		brokers.DefinePlanner("max-min", "Places the task whose soonest finish is latest, again and again.", maxMin{}).
			Detailing(maxMinDetails).Refusing(entities.DistinctHosts),
		brokers.DefinePlanner("sufferage", "Places the task that would lose most on its second-best machine.", sufferage{}).
			Detailing(sufferageDetails).Refusing(entities.DistinctHosts),
		brokers.DefinePlanner("qos-min-min", "Min-Min over the tasks with needs, and then over the rest.", qosMinMin{}).
			Detailing(qosMinMinDetails),
		brokers.DefinePlannerType[mor]("mor", "After qos-min-min, moves tasks off the machine that ends last.").
			Detailing(morDetails).Refusing(entities.DistinctHosts),
		brokers.DefinePlannerType[ror]("ror", "After qos-min-min, empties machines without ending later.").
			Detailing(rorDetails).Refusing(entities.DistinctHosts),
		brokers.Define("hill-climb", "From a random mapping, takes the best move or swap until none helps.", newHillClimb).
			Detailing(hillClimbDetails).Refusing(entities.DistinctHosts),
		brokers.Define("pso", "Searches mappings with a particle swarm.", newPSO).
			Detailing(psoDetails).Refusing(entities.DistinctHosts),
		brokers.Define("ga", "Breeds mappings, starting from that of min-min.", newGA).
			Detailing(gaDetails).Refusing(entities.DistinctHosts),
	}
}
