package studies

import _ "embed"

//go:embed psohc.yaml
var psoHCScenario string

// psoHC assumes exponential times on 3 nodes, and Poisson arrivals. The budget of 10⁶ moves a plan is spent within
// the first generation for 140 jobs on 24 nodes.
//
// The thesis's text and one legend suggest that its "wait" runs until a job's end. By mean_turnaround, the three
// gains over the strict queue are 23.0%, 8.9% and 13.3%, and the same claims hold.
//
// The thesis's mean makespan for large-static is under 7 minutes, and ours is over 100. Either its jobs shared nodes,
// or its unit is wrong. In that part pso-hc takes 6,842 s, the strict queue 6,667 s and the loose one 6,070 s. An
// altered study with pso-hc:initial=earliest gave 6,385 s.
func psoHC() Study {
	return Study{
		Name:    "pso-hc",
		Summary: "A particle swarm with hill climbing against a FIFO queue, on two clusters.",
		Source:  `Krnáč, "Algoritmy vyvažovania záťaže v gridovom prostredí" (Load balancing algorithms in a grid), 2013`,
		Caveats: []string{
			"The thesis ran each series once, on real clusters under Torque. Its jobs are lost, and ours are drawn.",
			"The pace of arrivals, the widths and spread of times on 3 nodes, and the share of jobs that name those nodes are our assumptions.",
			"Torque's queue is not strict by default, and the thesis does not say how it was set. Each claim is judged against both.",
		},
		scenario: psoHCScenario,
		metrics:  []string{"makespan", "mean_wait", "max_wait"},
		claims: func(runs byPart) []Claim {
			return append(psoHCClaims(runs, "loose", "fcfs:strict=false"), psoHCClaims(runs, "strict", "fcfs")...)
		},
	}
}

// The tolerance was set before any result was seen. Do not fit it to one.
const psoHCPoints = 5

func psoHCClaims(runs byPart, label, baseline string) []Claim {
	compared := func(part, metric, side string) (string, pairs) {
		return label + ", " + part + ": " + metric + " " + side + " by", runs[part].pair(metric, "broker", "pso-hc", baseline)
	}
	lowerBy := func(part, metric string, percent float64) Claim {
		claim, p := compared(part, metric, "lower")
		return nearPercentage(claim, percent, p.lead(lower), psoHCPoints)
	}
	differs := func(part, metric, side string, d direction) Claim {
		claim, p := compared(part, metric, side)
		return leads(claim, p, d)
	}
	return []Claim{
		lowerBy("small-static", "makespan", 10),
		differs("small-dynamic", "makespan", "lower", lower),
		differs("small-dynamic", "mean_wait", "lower", lower),
		differs("small-dynamic", "max_wait", "higher", higher),
		lowerBy("small-named", "makespan", 15),
		lowerBy("small-named", "mean_wait", 100-68),
		lowerBy("large-static", "makespan", -5),
		lowerBy("large-dynamic", "makespan", 0),
		lowerBy("large-named", "makespan", 2),
		lowerBy("large-named", "mean_wait", 16),
	}
}
