// Package grid has the brokers that stand between users and sites.
//
//   - two-level picks a site for each job, whose own broker runs it.
//   - auction has the sites bid for each job.
//   - dbc buys time within a deadline and a budget.
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
package grid

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.Define("two-level", "Hands each job to a site, whose own broker runs it.", newTwoLevel).
			Detailing(twoLevelDetails).Refusing(entities.DistinctHosts),
		brokers.Define("auction", "Has sites bid for each job, and hands it to the winner's own broker.", newAuction).
			Detailing(auctionDetails).Refusing(entities.DistinctHosts),
		brokers.Define("dbc", "Buys time within a deadline and a budget.", newDBC).Detailing(dbcDetails),
	}
}
