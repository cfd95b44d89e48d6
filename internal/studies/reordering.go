package studies

import _ "embed"

//go:embed reordering.yaml
var reorderingScenario string

// reordering has free transfers inside a cluster. Both baselines ignore costs, so their mean does not change with the
// variance, while gr and dcr gain from every cheap link. Costs from 10 to 30, as the paper states them, have a
// variance of at most 100.
func reordering() Study {
	return Study{
		Name:    "reordering",
		Summary: "GR and DCR against two other placements of blocks, on clusters with random costs.",
		Source:  `Chen, Hsu and Chiu, "Data Distribution Methods for Communication Localization in Multi-Clusters with Heterogeneous Network", 2009`,
		Caveats: []string{
			"The paper's costs are from 10 to 30, with variances that no such numbers can have. Ours are gamma distributed, with the mean 20 and its variances.",
		},
		scenario: reorderingScenario,
		metrics:  []string{"transfer_time"},
		claims:   reorderingClaims,
	}
}

// The tolerance was set before any result was seen. Do not fit it to one.
const reorderingPoints = 5

func reorderingClaims(runs byPart) (claims []Claim) {
	for _, grid := range []struct {
		part                    string
		at150, at450, replacing float64
	}{{"8-clusters", 33, 36, 6}, {"16-clusters", 26, 29, 11}} {
		all := runs[grid.part]
		for _, broker := range []string{"gr", "dcr"} {
			below := func(baseline string, runs selection) pairs {
				return runs.pair("transfer_time", "broker", broker, baseline)
			}
			saves := func(what string, published float64, p pairs) Claim {
				return nearPercentage(grid.part+": "+broker+" saves against "+what, published, p.lead(lower), reorderingPoints)
			}
			claims = append(claims,
				allOf(grid.part+": "+broker+" costs less than both baselines", []Claim{
					leads("than in-order, by", below("in-order", all), lower), leads("than node-replacement, by", below("node-replacement", all), lower),
				}),
				saves("in-order, at variance 150", grid.at150, below("in-order", all.where("platform_variance", "150"))),
				saves("in-order, at variance 450", grid.at450, below("in-order", all.where("platform_variance", "450"))),
				saves("node-replacement", grid.replacing, below("node-replacement", all)),
			)
		}
	}
	return claims
}
