package traces

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/base/text"
)

// warningsColumn is the last of the runs table. It holds JSON as text, so that the table stays flat.
const warningsColumn = "warnings"

// A Warning is something to know before trusting the figures of a run.
type Warning struct {
	Kind    WarningKind `json:"kind"`
	Message string      `json:"message"` // for people; its wording may change
}

// A WarningKind is a stable word for what a warning is about.
type WarningKind string

// The kinds of warning.
const (
	WarningKilled    WarningKind = "killed"    // tasks passed their walltime
	WarningRejected  WarningKind = "rejected"  // tasks fitted no hosts, or the broker declined them
	WarningFailed    WarningKind = "failed"    // tasks ran out of retries, or a parent was not done
	WarningBroker    WarningKind = "broker"    // the broker's own
	WarningEnergy    WarningKind = "energy"    // a total of energy, its cost or its carbon leaves devices out
	WarningVMs       WarningKind = "vms"       // VMs waited or were rejected
	WarningBandwidth WarningKind = "bandwidth" // data moved in no time
)

// A WarningCount tells how many runs have a warning of one kind.
type WarningCount struct {
	Kind    WarningKind `json:"kind"`
	Runs    int64       `json:"runs"`
	RunID   int64       `json:"run_id"`  // the lowest of them
	Example string      `json:"example"` // that run's first message of the kind
}

// String returns the count as one line for people.
func (c WarningCount) String() string {
	runs := ""
	if c.Runs > 1 {
		runs = text.Count(c.Runs, "run") + ", such as "
	}
	return fmt.Sprintf("%s, in %srun %d: %s", c.Kind, runs, c.RunID, c.Example)
}

// A WarningSummary sums up the warnings of many runs, in order of kind. The zero value is empty.
type WarningSummary []WarningCount

// Add counts the warnings of a run. The order of the runs makes no difference.
func (s *WarningSummary) Add(runID int64, warnings []Warning) {
	for n, w := range warnings {
		if slices.ContainsFunc(warnings[:n], func(earlier Warning) bool { return earlier.Kind == w.Kind }) {
			continue
		}
		i, found := slices.BinarySearchFunc(*s, w.Kind, func(c WarningCount, kind WarningKind) int { return cmp.Compare(c.Kind, kind) })
		if !found {
			*s = slices.Insert(*s, i, WarningCount{Kind: w.Kind})
		}
		count := &(*s)[i]
		if count.Runs == 0 || runID < count.RunID {
			count.RunID, count.Example = runID, w.Message
		}
		count.Runs++
	}
}

// Warnings sums up the warnings of all finished runs. A result without the column has none.
func (r *Result) Warnings() (summary WarningSummary, err error) {
	for run, err := range r.Runs() {
		if err != nil {
			return nil, err
		}
		summary.Add(run.RunID, run.Warnings)
	}
	return summary, nil
}
