// Package dag has the planners for workflows.
//
//   - By list: heft, cpop, peft, dls and lmt.
//   - With copies of tasks: ldbs, hdbs and hets.
//   - For a grid: pick-site gives each whole job to one site.
//
// A scenario asks for one by name, and a broker of your own gets one from [brokers.Env.Broker] or
// [brokers.Env.Planner]. `simrun list NAME` has its rule, source, limits and parameters.
// The comment in each algorithm's file has its ties and cost.
package dag

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
)

// Brokers returns the definitions of this family, which every simrun has built in.
func Brokers() []brokers.Definition {
	return []brokers.Definition{
		brokers.DefinePlannerType[heft]("heft", "Places tasks by falling b-level, each where it finishes first.").
			Detailing(heftDetails),
		brokers.DefinePlannerType[cpop]("cpop", "Like heft, but keeps the critical path on its best host.").
			Detailing(cpopDetails),
		brokers.DefinePlannerType[peft]("peft", "Like heft, but looks ahead through an optimistic cost table.").
			Detailing(peftDetails),
		brokers.DefinePlannerType[dls]("dls", "Places the ready task and host of highest dynamic level.").Detailing(dlsDetails),
		brokers.DefinePlannerType[lmt]("lmt", "Places level by level, each task where it and its inputs take least time.").
			Detailing(lmtDetails).Refusing(entities.DistinctHosts),
		brokers.DefinePlannerType[ldbs]("ldbs", "Places level by level, soonest first, with copies of parents.").
			Detailing(ldbsDetails),
		brokers.DefinePlannerType[hdbs]("hdbs", "Places the critical path first, with copies of ancestors.").
			Detailing(hdbsDetails),
		brokers.DefinePlannerType[hets]("hets", "Copies and merges tasks, and then places them like heft.").
			Detailing(hetsDetails),
		brokers.Define("pick-site", "Gives each whole job to the site whose plan is best.", newPickSite).
			Detailing(pickSiteDetails),
	}
}
