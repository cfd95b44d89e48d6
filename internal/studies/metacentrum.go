package studies

import _ "embed"

//go:embed metacentrum.yaml
var metaCentrumScenario string

func metaCentrum() Study {
	return Study{
		Name:    "metacentrum",
		Summary: "Particle swarms against hill climbing and round robin, on three bags of tasks and the Czech grid.",
		Source:  `Krnáč, "Algoritmy vyvažovania záťaže v gridovom prostredí" (Load balancing algorithms in a grid), 2013`,
		Caveats: []string{
			"The thesis has charts of these runs and no figures, so the claims are its comparisons.",
			"Each core is a machine. Our hill climbing moves tasks as well as swapping them, and our swarm has the inertia of the thesis's appendix.",
			"The sizes of the uneven bag's tiny and large tasks are our reading.",
		},
		scenario: metaCentrumScenario,
		metrics:  []string{"makespan", "cost"},
		claims:   metaCentrumClaims,
	}
}

// The tolerances were set before any result was seen. Do not fit them to one.
const (
	metaCentrumTiePoints    = 10 // the thesis says "almost equal", of a chart
	metaCentrumExactPercent = 1e-7
)

func metaCentrumClaims(runs byPart) (claims []Claim) {
	const roundRobin, climb, small, large = "round-robin", "hill-climb", "PSO-1", "PSO-2"
	brokers := map[string]string{
		roundRobin: roundRobin, climb: climb,
		small: "pso:particles=10,iterations=300", large: "pso:particles=100,iterations=500",
	}
	makespans := func(bag, first, second string) pairs {
		return runs[bag].pair("makespan", "broker", brokers[first], brokers[second])
	}
	beats := func(bag, first, second string) Claim {
		return leads(bag+": "+first+" below "+second+" by", makespans(bag, first, second), lower)
	}
	ties := func(first, second string) Claim {
		return nearPercentage(first+" below "+second+" by", 0, makespans("uneven", first, second).lead(lower), metaCentrumTiePoints)
	}
	for _, bag := range []string{"random", "even", "uneven"} {
		claims = append(claims, beats(bag, climb, roundRobin), beats(bag, small, roundRobin), beats(bag, large, roundRobin))
	}
	claims = append(claims,
		beats("random", large, small), beats("even", large, small),
		beats("even", small, climb), beats("even", large, climb),
		allOf("uneven: the three searches tie", []Claim{ties(climb, small), ties(climb, large), ties(large, small)}),
	)
	const day = 24 * 60 * 60
	example := func(broker string, days, euros float64) Claim {
		run := runs["clusters"].where("broker", broker)
		return allOf("three clusters under "+broker, []Claim{
			nearFigure("makespan, in seconds", days*day, run.sample("makespan").Mean(), metaCentrumExactPercent),
			nearFigure("cost, in euros", euros, run.sample("cost").Mean(), metaCentrumExactPercent),
		})
	}
	return append(claims, example(roundRobin, 10, 960), example("mct", 6, 864))
}
