package studies

import (
	_ "embed"
	"fmt"
)

//go:embed redistribution.yaml
var redistributionScenario string

func redistribution() Study {
	return Study{
		Name:    "redistribution",
		Summary: "SDSH against TPDR, on random recuts of an array over 8 to 128 hosts.",
		Source:  `Chen et al., "A Compound Scheduling Strategy for Irregular Array Redistribution in Cluster Based Parallel System", 2010`,
		Caveats: []string{
			"The paper's bounds on a piece cannot add up to its array. Our pieces are uniform, and then scaled so that they do.",
			"Our TPDR follows a summary, and the paper does not say how SDSH packs its steps.",
		},
		scenario: redistributionScenario,
		metrics:  []string{"makespan"},
		claims:   redistributionClaims,
	}
}

// The tolerance, in points or percent, was set before any result was seen. Do not fit it to one.
const redistributionTolerance = 5

func redistributionClaims(runs byPart) []Claim {
	all := runs[only]
	both := all.pair("makespan", "broker", "sdsh", "tpdr")
	var leading []Claim
	costs := map[string][]Claim{}
	for _, row := range []struct { // figure 7, for one case
		hosts      int
		sdsh, tpdr float64
	}{{8, 6733.580, 7953.932}, {16, 5733.523, 6983.753}, {32, 3564.076, 4354.899}, {64, 2412.444, 2781.670}, {128, 1282.008, 1520.884}} {
		label, some := fmt.Sprint(row.hosts, " hosts"), all.where("platform_total", fmt.Sprint(row.hosts))
		leading = append(leading, leads(label+", by", some.pair("makespan", "broker", "sdsh", "tpdr"), lower))
		for broker, published := range map[string]float64{"sdsh": row.sdsh, "tpdr": row.tpdr} {
			costs[broker] = append(costs[broker], nearFigure(label, published, some.where("broker", broker).sample("makespan").Mean(), redistributionTolerance))
		}
	}
	return []Claim{
		allOf("sdsh costs less than tpdr", leading),
		nearPercentage("sdsh saves in all", 15, both.lead(lower), redistributionTolerance),
		nearTally("sdsh is better/equal/worse", [3]int{4526, 132, 342}, both, redistributionTolerance),
		allOf("mean cost of sdsh", costs["sdsh"]),
		allOf("mean cost of tpdr", costs["tpdr"]),
	}
}
