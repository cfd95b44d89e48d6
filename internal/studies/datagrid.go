package studies

import (
	_ "embed"
	"fmt"
)

//go:embed datagrid.yaml
var dataGridScenario string

// dataGrid takes the policy economic for OptorSim's economic rule with Zipf's law. Jobs come as fast as in OptorSim's
// own example, so the runs warn of a growing queue.
func dataGrid() Study {
	return Study{
		Name:    "data-grid",
		Summary: "Five ways to pick a site, crossed with five replication policies, on the CMS grid.",
		Source: `Nicholson, Cameron, Doyle, Millar and Stockinger, "Dynamic data replication in LCG 2008"; Ranganathan and Foster, ` +
			`"Decoupling computation and data scheduling in distributed data-intensive applications", HPDC 2002; and our runs of OptorSim`,
		Caveats: []string{
			`A claim that begins with "OptorSim" has a figure that we measured on that simulator, as the mean of two or three runs. It is not published.`,
			`One that begins with "published" is from a paper's abstract, and was found on another grid. One that begins with "ours" is from no other source.`,
			"A job here asks for all its files at once, and none of them is evicted while it runs. In OptorSim it reads them one after another.",
			"Queues have no limit, all seven sites take every kind of job, and least-loaded stands for OptorSim's shortest queue.",
		},
		scenario: dataGridScenario,
		metrics:  []string{"mean_response_time"},
		claims:   dataGridClaims,
	}
}

// The tolerances were set before any result was seen. OptorSim's runs with replication differ from each other by more than the second.
const (
	uncachedPercent = 25
	cachedPercent   = 50
	asGoodPoints    = 10
)

func dataGridClaims(runs byPart) (claims []Claim) {
	const metric, pick, policy = "mean_response_time", "broker_pick", "replication"
	const lfu, economic = "lfu:window=1000", "economic:window=1000"
	testbed, zipf := runs["testbed"], runs["zipf"]
	optorSim := []struct {
		pick                     string
		none, lru, lfu, economic float64
	}{
		{"random", 45_000, 18_700, 15_300, 11_900},
		{"least-loaded", 41_900, 14_700, 14_500, 11_800},
		{"access-cost", 29_600, 4600, 4400, 6200},
		{"queue-access-cost", 28_900, 3900, 5800, 4900},
	}
	var uncached, cached, gains, zipfGains, asGood []Claim
	for _, row := range optorSim {
		figure := func(label, rule string, theirs, percent float64) Claim {
			c := nearFigure(label, theirs, testbed.where(pick, row.pick).where(policy, rule).sample(metric).Mean(), percent)
			c.Rule = fmt.Sprintf("ours is within %g%% of the figure that we measured on OptorSim", percent)
			return c
		}
		uncached = append(uncached, figure(row.pick, "none", row.none, uncachedPercent))
		cached = append(cached, figure(row.pick+", lru", "lru", row.lru, cachedPercent), figure(row.pick+", lfu", lfu, row.lfu, cachedPercent),
			figure(row.pick+", economic", economic, row.economic, cachedPercent))
		gains = append(gains, leads(row.pick+", by", testbed.where(pick, row.pick).pair(metric, policy, "lru", "none"), lower))
		zipfGains = append(zipfGains, leads(row.pick+", by", zipf.where(pick, row.pick).pair(metric, policy, "lru", "none"), lower))
		asGood = append(asGood, nearPercentage(row.pick+", economic ahead by", 0, zipf.where(pick, row.pick).pair(metric, policy, economic, lfu).lead(lower), asGoodPoints))
	}
	beats := func(claim string, runs selection, rule, first, second string) Claim {
		return leads(claim, runs.where(policy, rule).pair(metric, pick, first, second), lower)
	}
	return []Claim{
		allOf("OptorSim: mean job time without replication", uncached),
		allOf("OptorSim: mean job time with it", cached),
		allOf("OptorSim: lru beats none", gains),
		beats("OptorSim: with lru, access-cost beats random by", testbed, "lru", "access-cost", "random"),
		beats("OptorSim: with lru, queue-access-cost beats least-loaded by", testbed, "lru", "queue-access-cost", "least-loaded"),
		allOf("published: under Zipf's law, lru beats none", zipfGains),
		allOf("published: there, lfu does as well as economic", asGood),
		beats("published: there, with pushes, data beats least-loaded by", zipf, "popular", "data", "least-loaded"),
		leads("ours: there, with data, popular beats lru by", zipf.where(pick, "data").pair(metric, policy, "popular", "lru"), lower),
	}
}
