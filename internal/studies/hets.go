package studies

import (
	_ "embed"
	"fmt"
)

//go:embed hets.yaml
var hetsScenario string

func hets() Study {
	return Study{
		Name:    "hets",
		Summary: "HETS against HEFT, CPOP, LDBS, HDBS and LMT on 24,000 random workflows.",
		Source:  `"Планирование вычислений в гетерогенных кластерных системах" (Scheduling in heterogeneous cluster systems)`,
		Caveats: []string{
			"The paper's topology is lost. Ours are 8 single-core hosts, fully connected and as a 2×4 mesh.",
			"On the ideal network without latency a hop costs nothing, so the two give the same schedules.",
			"Planning times are of our code on this machine, and vary from run to run.",
		},
		scenario: hetsScenario,
		metrics:  []string{"makespan", "slr", "speedup", "plan_seconds"},
		claims: func(runs byPart) (claims []Claim) {
			for _, topology := range []string{"complete", "mesh"} {
				for _, c := range hetsClaims(runs[only].where("platform_topology", topology)) {
					c.Claim = topology + ": " + c.Claim
					claims = append(claims, c)
				}
			}
			return claims
		},
	}
}

// The tolerances were set before any result was seen. Do not fit them to one.
const (
	hetsSLRPercent  = 5 // less than the gain that the paper claims
	hetsGainPoints  = 2
	hetsTallyPoints = 5
)

func hetsClaims(runs selection) (claims []Claim) {
	published := []struct {
		broker string
		slr    float64
		tally  [3]int // graphs on which HETS is better, equal and worse
	}{
		{"hets", 2.39, [3]int{}},
		{"heft", 2.57, [3]int{20657, 197, 3146}},
		{"cpop", 2.68, [3]int{22153, 378, 1469}},
		{"ldbs", 2.87, [3]int{21092, 575, 2333}},
		{"hdbs", 3.09, [3]int{21671, 684, 1645}},
		{"lmt", 3.48, [3]int{23776, 114, 110}},
	}
	var bestFirst []string
	for _, p := range published {
		bestFirst = append(bestFirst, p.broker)
		claims = append(claims, nearFigure("mean SLR of "+p.broker, p.slr, runs.where("broker", p.broker).sample("slr").Mean(), hetsSLRPercent))
	}
	claims = append(claims,
		inOrder("order by SLR", runs, "slr", lower, bestFirst),
		inOrder("order by speedup", runs, "speedup", higher, bestFirst),
		nearPercentage("SLR of hets below heft by", 7, runs.pair("slr", "broker", "hets", "heft").lead(lower), hetsGainPoints),
	)
	for _, rival := range published[1:] {
		claims = append(claims, nearTally("hets against "+rival.broker, rival.tally, runs.pair("makespan", "broker", "hets", rival.broker), hetsTallyPoints))
	}
	claims = append(claims, hetsCrossover(runs)...)
	return append(claims, inOrder("order by planning time", runs, "plan_seconds", lower, []string{"heft", "cpop", "hets", "lmt", "ldbs", "hdbs"}).timed())
}

// hetsCrossover claims that LDBS has a lower SLR than HETS from a CCR of 8, and only there.
func hetsCrossover(runs selection) []Claim {
	var heavy, light []Claim
	for _, ccr := range runs.levels("workload_ccr") {
		leadAt := func(first, second string) Claim {
			p := runs.where("workload_ccr", ccr.String()).pair("slr", "broker", first, second)
			return leads(fmt.Sprintf("CCR %v: %s below %s by", ccr, first, second), p, lower)
		}
		if ccr.Number >= 8 {
			heavy = append(heavy, leadAt("ldbs", "hets"))
		} else {
			light = append(light, leadAt("hets", "ldbs"))
		}
	}
	return []Claim{allOf("ldbs beats hets at CCR ≥ 8", heavy), allOf("hets beats ldbs at CCR < 8", light)}
}
