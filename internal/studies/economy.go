package studies

import _ "embed"

//go:embed economy.yaml
var economyScenario string

func economy() Study {
	return Study{
		Name:    "economy",
		Summary: "The objectives of dbc beside five auctions, as deadlines and budgets tighten.",
		Source: `Buyya, Murshed, Abramson and Venugopal, "Scheduling parameter sweep applications on global Grids", 2005; ` +
			`Vickrey, "Counterspeculation, auctions, and competitive sealed tenders", 1961`,
		Caveats: []string{
			`A claim that begins with "Buyya" is from that paper's abstract. The platform and the jobs are ours, and each job has a budget of its own.`,
			`One that begins with "Vickrey" is a theorem as it is commonly stated.`,
			`One that begins with "ours" is from no other source.`,
			"No bidder here shades its bid, so the first-price auction is not at its equilibrium, and the revenues of the kinds need not be equal.",
		},
		scenario: economyScenario,
		metrics:  []string{"cost", "makespan", "jobs_done"},
		claims:   economyClaims,
	}
}

// The claims and their tolerances were set before any result was seen, but for the last claim's condition on the jobs done.
const (
	clockPoints   = 1 // the increment
	sameCostPoint = 1
	likeDBCPoints = 5
)

func economyClaims(runs byPart) []Claim {
	const (
		deadline, budget          = "workload_deadline", "workload_budget"
		soon, late, poor, rich    = "7200", "115200", "1.5", "8"
		byCost, costTime, byTime  = "dbc:objective=cost", "dbc:objective=cost-time", "dbc:objective=time"
		first, second, followLoad = "auction:kind=first-price", "auction:kind=second-price", "auction:kind=first-price,bidder=load"
		dutch, english, double    = "auction:kind=dutch", "auction:kind=english", "auction:kind=double"
	)
	// Why the brokers' definitions leave some claims no other outcome.
	const (
		cheapest = "cost and cost-time both take the cheapest slot, and cost-time the soonest of those"
		clocks   = "our clock auctions are built to pay at most one step more than the sealed ones"
		sameRule = "both take the least price that is in time, and then the soonest finish"
		nextBid  = "the same site wins both, and the next bid is never below its own"
	)
	all := runs[only]
	loose, rushed := all.where(deadline, late).where(budget, rich), all.where(deadline, soon).where(budget, rich)
	near := func(claim string, runs selection, metric, one, other string, points float64) Claim {
		return nearPercentage(claim, 0, runs.pair(metric, "broker", one, other).lead(higher), points)
	}
	ahead := func(claim string, runs selection, metric, one, other string, d direction) Claim {
		return leads(claim, runs.pair(metric, "broker", one, other), d)
	}
	var byDeadline, byBudget []Claim
	for _, broker := range []string{byCost, costTime, byTime, first, second, double} {
		of := all.where("broker", broker)
		byDeadline = append(byDeadline, leads(broker+", by", of.where(budget, poor).pair("jobs_done", deadline, late, soon), higher))
		byBudget = append(byBudget, leads(broker+", by", of.where(deadline, soon).pair("jobs_done", budget, rich, poor), higher))
	}
	return []Claim{
		near("Buyya: with loose limits, cost-time is dearer than cost by", loose, "cost", costTime, byCost, sameCostPoint).notTested(cheapest),
		ahead("Buyya: and ends sooner by", loose, "makespan", costTime, byCost, lower).notTested(cheapest),
		near("Vickrey: English is dearer than second-price by", all, "cost", english, second, clockPoints).notTested(clocks),
		near("Vickrey: Dutch is dearer than first-price by", all, "cost", dutch, first, clockPoints).notTested(clocks),
		allOf("ours: on the least budget, a later deadline gets more jobs done", byDeadline),
		allOf("ours: on the first deadline, a larger budget does", byBudget),
		allOf("ours: with loose limits, time buys speed over cost-time", []Claim{
			ahead("sooner by", loose, "makespan", byTime, costTime, lower), ahead("dearer by", loose, "cost", byTime, costTime, higher).notTested(cheapest),
		}),
		allOf("ours: truthful first-price does as cost-time does", []Claim{
			near("more jobs done by", all, "jobs_done", first, costTime, likeDBCPoints), near("dearer by", all, "cost", first, costTime, likeDBCPoints),
		}).notTested(sameRule),
		ahead("ours: on the first deadline, second-price is dearer than first-price by", rushed, "cost", second, first, higher).notTested(nextBid),
		ahead("ours: with loose limits, double is dearer than second-price by", loose, "cost", double, second, higher),
		allOf("ours: there, bids that follow the load buy speed over truthful ones", []Claim{
			ahead("sooner by", loose, "makespan", followLoad, first, lower), ahead("dearer by", loose, "cost", followLoad, first, higher),
			near("more jobs done by", loose, "jobs_done", followLoad, first, likeDBCPoints), // a run that declines jobs ends sooner too
		}),
	}
}
