package studies

import (
	_ "embed"
	"fmt"
	"math"
	"regexp"

	"github.com/gridloom/gridloom/internal/base/stats"
)

//go:embed rlscheduler.yaml
var rlSchedulerScenario string

// rlScheduler misses the published WFP3 and UNICEP. With the true wait, the authors' simulator gives 337.34 held and
// 126.50 backfilled for WFP3, and we get 337.34 and 126.44. For UNICEP it gives 381.71 and 103.10, and we get 370.56
// and 98.73. It puts all jobs of one core first, where ours counts those as two cores.
//
// The learner's figure for each window is not published, so no lead of it has an interval. Choosing anew takes plain
// SJF to 47.16, less than a fifth of the learner's figure.
//
// The authors' second log, lublin_256_new2, is no part of the study. On the same windows, held, we get its published
// 7842.47, 787.89 and 698.34 for FCFS, SJF and F1.
func rlScheduler() Study {
	return Study{
		Name:    "rlscheduler",
		Summary: "The queue orders against which RLScheduler's learned policy is measured.",
		Source:  `Zhang et al., "RLScheduler: An Automated HPC Batch Job Scheduler Using Reinforcement Learning", SC20`,
		Caveats: []string{
			"The published figures are those in the authors' repository for lublin_256, and hold for no other log. No learner is run here.",
			"Their WFP3 and UNICEP take a job's wait from a start time that is not set yet. Ours take the true wait, and so miss their figures.",
			"Their simulator takes the events of an instant one by one, which moves some figures with backfilling a little.",
		},
		WithoutData: "These runs are on jobs drawn from Lublin's model, so the exact published figures are not tested; give the log lublin_256.swf with --data.",
		scenario:    rlSchedulerScenario,
		withData:    withWindows,
		metrics:     []string{"mean_bounded_slowdown"},
		claims:      rlSchedulerClaims,
	}
}

var madeUpJobs = regexp.MustCompile(`(?s)# Made up from here.*?# To here\.\n`)

// withWindows takes the windows that the authors' script draws, with its seed, from a log of 10,000 jobs.
func withWindows(scenario, log string) string {
	const firstJobs = "[1981, 2756, 4299, 8850, 3316, 2714, 5228, 7762, 4022, 7085]"
	return madeUpJobs.ReplaceAllLiteralString(scenario, fmt.Sprintf("workload: {use: %q, count: 1024}\nsweep:\n  workload.skip: %s\n", log, firstJobs))
}

// queueOrders have the published names and figures, without and with backfilling. F2 to F4 are only in the authors' code.
var queueOrders = []struct {
	name, order string
	published   []float64
}{
	{"FCFS", "priority", []float64{7273.77, 235.82}},
	{"WFP3", "wfp3", []float64{19753.53, 133.87}},
	{"UNICEP", "unicep", []float64{22274.74, 307.23}},
	{"SJF", "shortest", []float64{277.35, 73.31}},
	{"F1", "f1", []float64{258.37, 75.07}},
	{"F2", "f2", nil}, {"F3", "f3", nil}, {"F4", "f4", nil},
}

func rlSchedulerClaims(runs byPart) (claims []Claim) {
	const learner, learnerWithBackfilling = 254.67, 58.64
	for i, part := range []string{"held", "backfilled"} {
		for _, o := range queueOrders {
			if o.published != nil {
				claims = append(claims, toTwoDecimals(part+": "+o.name, o.published[i], slowdownUnder(runs[part], o.order)))
			}
		}
	}
	anew := learnerLeads("chosen anew", learner, runs["chosen-anew"])
	return append(claims,
		learnerLeads("held", learner, runs["held"]),
		learnerLeads("backfilled", learnerWithBackfilling, runs["backfilled"]),
		anew.setAside("the learner had to hold its choice", func(c Claim) bool { return c.N > 0 }))
}

func slowdownUnder(runs selection, order string) stats.Estimate {
	return runs.where("broker_order", order).sample("mean_bounded_slowdown").Mean()
}

func toTwoDecimals(claim string, published float64, ours stats.Estimate) Claim {
	c := measured(claim, number(published), ours, "")
	c.Rule, c.isExact = "ours rounds to the published figure, at two decimals", true
	c.Holds = ours.Mean != nil && math.Abs(*ours.Mean-published) <= 0.005
	return c
}

// learnerLeads sets the learner's published figure beside ours for each order.
func learnerLeads(setting string, learner float64, runs selection) Claim {
	var parts []Claim
	for _, o := range queueOrders {
		ours := slowdownUnder(runs, o.order)
		c := measured("below "+o.name, number(learner), ours, "")
		c.Rule, c.isExact = "the learner's published figure is below ours for the order", true
		c.Holds = ours.Mean != nil && learner < *ours.Mean
		parts = append(parts, c)
	}
	return allOf(setting+": the learner leads all orders", parts)
}
