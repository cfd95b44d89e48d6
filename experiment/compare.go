package experiment

import (
	"io"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/traces"
)

// CompareOptions are the choices of [Compare]. The zero value compares makespans, or mean response
// times if jobs arrive over time, with those of the sweep's first broker.
type CompareOptions struct {
	Metric   string   // a figure of the runs table, such as "energy"
	Baseline string   // a broker, as the comparison names it
	By       []string // swept paths or their columns, "seed", "repeat", "user" or "kind"; each combination is a group
	Pareto   []string // none, or the two metrics of a Pareto front

	// Higher is better for speedup, efficiency, utilization, tasks_done, demand_served, jobs_done, job_deadlines_met,
	// throughput and fairness, and lower for every other metric, unless it is named here.
	Maximize, Minimize []string

	// Where keeps only some runs. Each is PATH=VALUE, for "broker", a swept path, "seed" or "repeat". A run must have
	// one of the values given for each path. A broker that lacks a swept parameter stays beside each of its values.
	Where []string
}

// A Comparison is brokers side by side on one metric. An instance is what they
// have in common: the seed, the repeat and every swept value that is not the
// broker's. The instances of one seed and repeat are one draw, which is the unit
// of every test and interval. A figure that the runs do not define is nil.
type Comparison struct {
	Metric string // the one asked for, or else the default for this result

	// Warnings say which runs failed, are missing or may mislead. Read them
	// before the figures.
	Warnings []string
	// RunWarnings sum up the runs' own warnings by kind. Warnings has them as text.
	RunWarnings traces.WarningSummary

	Overall ComparedGroup
	Groups  []ComparedGroup // in sweep order; none without By

	result *compare.Result
}

// A ComparedGroup is the comparison of all runs, of one group of them, or of one user's or kind's jobs.
type ComparedGroup struct {
	Values   []traces.Cell    // of the By columns; none overall
	Baseline string           // empty if it has no run in the group
	Brokers  []ComparedBroker // in sweep order
}

// A ComparedBroker is how a broker did in a group.
type ComparedBroker struct {
	Name         string // with its swept parameters, as "name:key=value"
	Runs, Failed int

	// On the instances where all brokers have a value, but for any that never has one.
	Metric   Estimate
	MeanRank *float64 // 1 is best

	// The broker minus the baseline, on the instances where both have a value.
	// The baseline's own are zero or nil.
	Difference Estimate
	Percent    *float64 // of the baseline's mean
	P, PHolm   *float64 // of Wilcoxon's signed-rank test, before and after Holm's correction; nil for one draw
	Effect     *float64 // the rank-biserial correlation, from -1 (always lower) to 1
	Verdict    string   // "better", "worse", "equal", "mixed" or "unclear"

	// The instances on which it is better than, equal to and worse than each of the
	// group's brokers, in their order. They are nil beyond 100 brokers.
	Better, Equal, Worse []int

	// Its means of the two Pareto metrics, and whether no other broker's beat them.
	Pareto  [2]Estimate
	OnFront bool
}

// An Estimate is a mean over N draws, and its 95% Student t interval.
type Estimate struct {
	N         int
	Mean      *float64 // nil without a value
	Low, High *float64 // nil with fewer than two draws
}

// Compare sets the brokers of the result in dir side by side, as `simrun compare`
// does. Failed and missing runs are no error: the comparison reports them.
func Compare(dir string, options CompareOptions) (*Comparison, error) {
	opened, err := traces.Open(dir)
	if err != nil {
		return nil, err
	}
	result, err := compare.Folder(opened, compare.Options(options))
	if err != nil {
		return nil, err
	}
	c := &Comparison{Metric: result.Metric.Name, Warnings: result.Warnings, RunWarnings: result.RunWarnings, Overall: comparedGroup(result.Overall), result: result}
	for _, group := range result.Groups {
		c.Groups = append(c.Groups, comparedGroup(group))
	}
	return c, nil
}

// Write writes all that [Compare] found, with its warnings, as "text", "markdown",
// "csv", "latex" or "json".
func (c *Comparison) Write(w io.Writer, format string) error { return c.result.Write(w, format) }

func comparedGroup(g compare.Group) ComparedGroup {
	group := ComparedGroup{Values: g.Values, Baseline: g.Baseline, Brokers: make([]ComparedBroker, len(g.Brokers))}
	for i, b := range g.Brokers {
		broker := ComparedBroker{Name: b.Name, Runs: b.Runs, Failed: b.Failed, Metric: Estimate(b.Shared), MeanRank: b.MeanRank}
		if d := b.Difference; d != nil {
			broker.Difference, broker.Percent = Estimate(d.Estimate), d.Percent
			broker.P, broker.PHolm, broker.Effect = d.P, d.PHolm, d.Effect
			broker.Verdict = string(d.Verdict)
		}
		for _, tally := range b.Versus {
			broker.Better = append(broker.Better, tally.Better)
			broker.Equal = append(broker.Equal, tally.Equal)
			broker.Worse = append(broker.Worse, tally.Worse)
		}
		if p := b.Pareto; p != nil {
			broker.Pareto = [2]Estimate{Estimate(p.Means[0]), Estimate(p.Means[1])}
			broker.OnFront = p.OnFront != nil && *p.OnFront
		}
		group.Brokers[i] = broker
	}
	return group
}
