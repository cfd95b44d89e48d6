package studies

import (
	_ "embed"
	"fmt"
)

//go:embed adaptive.yaml
var adaptiveScenario string

// adaptive is decided by its Ethernet. Each of five hosts needs a whole matrix, and the slow ones, served first,
// compute while the others are served. Besides, the paper's 70/30 rule gives a slow host 15% of the work, where an
// even split gives it 16.7%. No claim reads proportional-split, which takes under half the time by leaving out the
// hosts that are not worth a matrix.
//
// At 100 Mbit/s, which we tried afterwards, adaptive-split loses by 11% and 3% at n = 100 and 200. It wins by 3% at
// 300, and by 9% at 1,000. Six workers are still best.
func adaptive() Study {
	return Study{
		Name:    "adaptive",
		Summary: "A matrix product split evenly, or by a probe of each host, among six unequal PCs.",
		Source:  `Cho and Kim, "Adaptive Broadcasting Method on a Heterogeneous NOW"`,
		Caveats: []string{
			"The paper's text has no times. The mix and speeds of the PCs, the probe, the costs of a worker and the sizes above 200 are our assumptions.",
			"It does not say how the fast and the slow hosts share their parts, so the claims on size are judged for an even split and for one by speed.",
		},
		scenario: adaptiveScenario,
		metrics:  []string{"makespan"},
		claims:   adaptiveClaims,
	}
}

func adaptiveClaims(runs byPart) (claims []Claim) {
	for _, broker := range []string{"adaptive-split", "adaptive-split:within=speed"} {
		at := func(n int) pairs {
			return runs["size"].where("workload_n", fmt.Sprint(n)).pair("makespan", "broker", broker, "equal-split")
		}
		atEach := func(claim string, d direction, sizes ...int) Claim {
			var parts []Claim
			for _, n := range sizes {
				parts = append(parts, leads(fmt.Sprint("n ", n, ", by"), at(n), d))
			}
			return allOf(broker+claim, parts)
		}
		claims = append(claims,
			atEach(" loses to equal-split on small products", higher, 100, 200),
			atEach(" wins on larger ones", lower, 300, 400, 500, 750, 1000),
			leadGrows(broker+" gains from n 300 to 1000", at(300), at(1000)),
		)
	}
	const hosts, best = 6, 3
	against := func(claim string, workers ...int) Claim {
		var parts []Claim
		for _, other := range workers {
			parts = append(parts, leads(fmt.Sprint(hosts*other, " workers, by"), runs["workers"].pair("makespan", "workload_workers", fmt.Sprint(best), fmt.Sprint(other)), lower))
		}
		return allOf(claim, parts)
	}
	return append(claims,
		against("18 workers beat fewer", 1, 2),
		against("18 workers beat more", 4, 5, 6).notTested("each host has one core, and a further worker only adds messages to the busy Ethernet"),
	)
}
