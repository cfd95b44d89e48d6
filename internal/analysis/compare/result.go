// Package compare sets the brokers of a result side by side: it pairs their runs,
// groups them, and writes the tables.
//
// An instance is what brokers have in common: the seed, the repeat and every swept
// value that is not the broker's. The instances of one seed and repeat share their
// random numbers, and are one draw: the unit of every test and interval. A figure
// that the runs do not define is nil.
package compare

import (
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/traces"
)

// A Result is a comparison. Its JSON is the format "json".
type Result struct {
	Metric      Metric                `json:"metric"`
	Pareto      []Metric              `json:"pareto"` // none or two
	By          []string              `json:"by"`     // columns of the runs table, user or kind
	Where       []string              `json:"where"`  // the conditions that its runs meet
	Runs        int                   `json:"runs"`
	Missing     int                   `json:"missing"` // runs that the whole sweep has yet to make
	Failures    []Failure             `json:"failures"`
	Warnings    []string              `json:"warnings"`     // all that is left out or may mislead
	RunWarnings traces.WarningSummary `json:"run_warnings"` // the runs' own, which Warnings has as text
	Overall     Group                 `json:"overall"`
	Groups      []Group               `json:"groups"` // in sweep order
}

// A Failure is the first of a broker's failed runs.
type Failure struct {
	Broker  string `json:"broker"`
	RunID   int64  `json:"run_id"`
	Error   string `json:"error"`
	Command string `json:"command"`
}

// A Group is the comparison of all runs, or of those that agree in the By columns.
type Group struct {
	Values    []traces.Cell `json:"values"`    // of the By columns; none overall
	Instances int           `json:"instances"` // that have a run
	Draws     int           `json:"draws"`     // likewise

	// Shared counts the instances on which all brokers have a value, leaving aside
	// those that have none at all.
	Shared int `json:"shared"`

	Baseline string   `json:"baseline"` // empty if it has no run in the group
	Brokers  []Broker `json:"brokers"`  // that have a run, in sweep order

	where     []string
	isPartial bool
}

// A Broker is how one broker, with its swept parameters, did in a group.
type Broker struct {
	Name string `json:"broker"`
	Counts
	Shared     stats.Estimate `json:"shared"`           // on the shared instances
	Own        stats.Estimate `json:"own"`              // on all on which it has a value
	MeanRank   *float64       `json:"mean_rank"`        // on the shared instances; 1 is best
	Difference *Difference    `json:"difference"`       // nil for the baseline, or without one
	Versus     []Tally        `json:"versus"`           // by the group's brokers; none if they are too many
	Pareto     *Point         `json:"pareto"`           // nil unless asked for
	Losses     []Loss         `json:"losses,omitempty"` // to the broker with the best mean, and to the baseline
}

// Counts say what became of a broker's runs.
type Counts struct {
	Runs       int `json:"runs"`
	Failed     int `json:"failed"`
	Null       int `json:"null"`       // ended without a finite value
	Unpaired   int `json:"unpaired"`   // have a value, on an instance that is not shared
	Unfinished int `json:"unfinished"` // ended with tasks not done; by user or kind, with jobs of the group not done
	Unstable   int `json:"unstable"`   // their queue grew for as long as jobs arrived
	Copies     int `json:"copies"`     // only repeat the result of another draw, as all its draws agree
}

// valued returns the number of runs that have a value.
func (c Counts) valued() int { return c.Runs - c.Failed - c.Null }

// A Difference is a broker minus the baseline, on the instances where both have a value.
type Difference struct {
	stats.Estimate
	Percent *float64 `json:"percent"` // of the baseline's mean on those instances
	P       *float64 `json:"p"`       // of Wilcoxon's signed-rank test on the draws' means; nil for one draw
	PHolm   *float64 `json:"p_holm"`
	Exact   bool     `json:"exact"`  // P is not the normal approximation
	Effect  *float64 `json:"effect"` // rank-biserial; positive if the broker's values are higher
	Verdict Verdict  `json:"verdict"`
}

// A Verdict is what a Difference shows, at the 5% level.
type Verdict string

// The verdicts.
const (
	Better  Verdict = "better"
	Worse   Verdict = "worse"
	Mixed   Verdict = "mixed"   // significant, but the mean and the ranks point different ways
	Equal   Verdict = "equal"   // in every pair
	Unclear Verdict = "unclear" // not significant, or not tested
)

// A Tally counts the instances on which a broker is better than, equal to and worse
// than another. Against itself all are 0.
type Tally struct {
	Better int `json:"better"`
	Equal  int `json:"equal"`
	Worse  int `json:"worse"`
}

// A Point is a broker's means of the two Pareto metrics, on the instances where
// all brokers that ever have both metrics have them.
type Point struct {
	Means     [2]stats.Estimate `json:"means"`
	OnFront   *bool             `json:"on_front"` // nil without means
	Instances int               `json:"instances"`
}
