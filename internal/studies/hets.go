package studies

import (
	_ "embed"
	"fmt"
)

//go:embed hets.yaml
var hetsScenario string

// hets has the paper's CCR: the total time of the edges over that of the tasks. The paper's schedules give the order
// of the transfers on every channel, which is why we take transfers to compete. Its text has HETS 8% below HEFT,
// dividing by 2.39; the claim has 1 − 2.39/2.57, or 7%.
//
// Our lead is 28.5% booked and 11.4% unbooked. It is 6.98% without contention, in a sweep with --network ideal --set
// 'sweep.broker.book_links=[false]'.
//
// Where no rewrite pays, hets is HEFT, as its dynamic priority never changes the order. So the two tie on about a
// fifth of the graphs, against the published 0.8%. On the graphs of bench/refine.yaml, its lead in mean SLR is 2.1%
// without copies, 5.6% without merging parents, 6.9% without merging branches, and 7.2% without merging chains.
func hets() Study {
	return Study{
		Name:    "hets",
		Summary: "HETS against HEFT, CPOP, LDBS, HDBS and LMT on 24,000 random workflows.",
		Source:  `"Планирование вычислений в гетерогенных кластерных системах" (Scheduling in heterogeneous cluster systems)`,
		Caveats: []string{
			"The paper's topology is lost. Ours is 8 single-core hosts as a 2×4 mesh, whose links and ports carry one transfer at a time.",
			"The paper's schedules order the transfers of each channel, as those do whose links are booked. The unbooked ones meet contention that they did not plan for.",
			"Planning times are of our code on this machine, and vary from run to run.",
		},
		scenario: hetsScenario,
		metrics:  []string{"makespan", "slr", "speedup", "plan_seconds"},
		claims: func(runs byPart) (claims []Claim) {
			countRivalsBeaten(runs[only].table)
			for _, half := range [][2]string{{"booked", "true"}, {"unbooked", "false"}} {
				for _, c := range hetsClaims(runs[only].where("broker_book_links", half[1])) {
					c.Claim = half[0] + ": " + c.Claim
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
	for i, slr := range []float64{2.39, 2.57, 2.68, 2.87, 3.09, 3.48} {
		claims = append(claims, nearFigure("mean SLR of "+hetsBrokers[i], slr, runs.where("broker", hetsBrokers[i]).sample("slr").Mean(), hetsSLRPercent))
	}
	claims = append(claims,
		inOrder("order by SLR", runs, "slr", lower, hetsBrokers),
		inOrder("order by speedup", runs, "speedup", higher, hetsBrokers),
		nearPercentage("SLR of hets below heft by", 7, runs.pair("slr", "broker", "hets", "heft").lead(lower), hetsGainPoints),
	)
	claims = append(claims, hetsTableClaims(runs)...)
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
