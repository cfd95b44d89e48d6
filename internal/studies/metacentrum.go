package studies

import (
	_ "embed"
	"slices"
)

//go:embed metacentrum.yaml
var metaCentrumScenario string

// metaCentrum also runs plain hill-climb, which moves tasks too. Its mean makespans are 45.2, 9.97 and 4.43 s on the
// random, even and uneven bags. Those of the larger swarm are 145, 35.2 and 11.7 s, and the lower bounds 28.2, 5.67
// and 2.82 s.
//
// For the planning times, use --jobs 1 on a quiet machine. On a busy AMD EPYC of 2 cores, hill climbing took 5% to
// 21% as long as PSO-1, depending on the bag.
func metaCentrum() Study {
	return Study{
		Name:    "metacentrum",
		Summary: "Particle swarms against hill climbing and round robin, on the Czech grid.",
		Source:  `Krnáč, "Algoritmy vyvažovania záťaže v gridovom prostredí" (Load balancing algorithms in a grid), 2013`,
		Caveats: []string{
			"The thesis has charts of the makespans and no figures, so the claims are its comparisons.",
			"Its planning times are of another program and machine, so the claims are their order and ratios. Ours differ from run to run.",
			"Each core is a machine. Hill climbing only swaps, as in the thesis, and the swarm has the inertia of its appendix.",
			"The sizes of the uneven bag's tiny and large tasks are our reading.",
		},
		scenario: metaCentrumScenario,
		metrics:  []string{"makespan", "cost", "plan_seconds"},
		claims:   metaCentrumClaims,
	}
}

// The tolerances were set before any result was seen. Do not fit them to one.
const (
	metaCentrumTiePoints    = 10 // the thesis says "almost equal", of a chart
	metaCentrumExactPercent = 1e-7
)

// A contender is one of the thesis's schedulers.
type contender struct{ name, broker string }

func metaCentrumContenders() (roundRobin, climb, small, large contender) {
	return contender{"round-robin", "round-robin"}, contender{"hill-climb", "hill-climb:swap_only=true"},
		contender{"PSO-1", "pso:particles=10,iterations=300"}, contender{"PSO-2", "pso:particles=100,iterations=500"}
}

// below names the claim that one contender has less of a metric than another, and pairs their runs.
func (c contender) below(other contender, runs selection, metric string) (string, pairs) {
	return c.name + " below " + other.name + " by", runs.pair(metric, "broker", c.broker, other.broker)
}

func metaCentrumClaims(runs byPart) []Claim {
	return slices.Concat(metaCentrumMakespans(runs), metaCentrumPlanning(runs), metaCentrumExample(runs["clusters"]))
}

// metaCentrumMakespans is section 7.1.2.
func metaCentrumMakespans(runs byPart) (claims []Claim) {
	roundRobin, climb, small, large := metaCentrumContenders()
	beats := func(bag string, first, second contender) Claim {
		claim, p := first.below(second, runs[bag], "makespan")
		return leads(bag+": "+claim, p, lower)
	}
	ties := func(first, second contender) Claim {
		claim, p := first.below(second, runs["uneven"], "makespan")
		return nearPercentage(claim, 0, p.lead(lower), metaCentrumTiePoints)
	}
	for _, bag := range []string{"random", "even", "uneven"} {
		claims = append(claims, beats(bag, climb, roundRobin), beats(bag, small, roundRobin), beats(bag, large, roundRobin))
	}
	return append(claims,
		beats("random", large, small), beats("even", large, small),
		beats("even", small, climb), beats("even", large, climb),
		allOf("uneven: the three searches tie", []Claim{ties(climb, small), ties(climb, large), ties(large, small)}),
	)
}

// metaCentrumPlanning is section 7.1.1. On every bag round robin takes no time, hill climbing
// 20 to 30 ms, PSO-1 about 200 and PSO-2 over 1,000.
func metaCentrumPlanning(runs byPart) []Claim {
	roundRobin, climb, small, large := metaCentrumContenders()
	onEachBag := func(claim string, first, second contender, judge func(label string, p pairs) Claim) Claim {
		var parts []Claim
		for _, bag := range []string{"random", "even", "uneven"} {
			label, p := first.below(second, runs[bag], "plan_seconds")
			parts = append(parts, judge(bag+": "+label, p))
		}
		return allOf("planning time: "+claim, parts).timed()
	}
	sooner := func(label string, p pairs) Claim { return leads(label, p, lower) }
	soonerBy := func(least, most float64) func(string, pairs) Claim {
		return func(label string, p pairs) Claim { return inRange(label, least, most, p.lead(lower), "%") }
	}
	return []Claim{
		onEachBag("round-robin is quicker than hill-climb", roundRobin, climb, sooner).notTested("round robin judges no mapping at all"),
		onEachBag("hill-climb is quicker than PSO-1", climb, small, sooner),
		onEachBag("it takes 10% to 15% as long", climb, small, soonerBy(85, 90)),
		onEachBag("PSO-2 takes over 5 times as long as PSO-1", small, large, soonerBy(80, 100)).notTested("PSO-2 is set to judge 17 times as many mappings"),
	}
}

func metaCentrumExample(runs selection) []Claim {
	const day = 24 * 60 * 60
	example := func(broker string, days, euros float64) Claim {
		run := runs.where("broker", broker)
		return allOf("three clusters under "+broker, []Claim{
			nearFigure("makespan, in seconds", days*day, run.sample("makespan").Mean(), metaCentrumExactPercent),
			nearFigure("cost, in euros", euros, run.sample("cost").Mean(), metaCentrumExactPercent),
		})
	}
	return []Claim{example("round-robin", 10, 960), example("mct", 6, 864)}
}
