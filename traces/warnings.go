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
	Lack    string      `json:"lack,omitempty"` // for which tasks or VMs were rejected, such as "memory"
	Message string      `json:"message"`        // for people; its wording may change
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
	WarningFiles     WarningKind = "files"     // shared files were lost for good
	WarningBandwidth WarningKind = "bandwidth" // data moved in no time
	WarningInput     WarningKind = "input"     // a reader or generator left something out, or assumed it

	WarningUnfinished WarningKind = "unfinished" // the run was stopped, and its means leave out what had not ended
	WarningWarmup     WarningKind = "warmup"     // no job came after the warm-up
	WarningUnstable   WarningKind = "unstable"   // work piled up for as long as jobs arrived, so the means depend on the run's length
)

// A WarningCount tells how many runs have a warning of one kind and lack. Of [WarningInput], each message has its own.
type WarningCount struct {
	Kind    WarningKind `json:"kind"`
	Lack    string      `json:"lack,omitempty"`
	Runs    int64       `json:"runs"`
	RunID   int64       `json:"run_id"`  // the lowest of them
	Example string      `json:"example"` // that run's first such message
}

// String returns the count as one line for people.
func (c WarningCount) String() string {
	runs := ""
	if c.Runs > 1 {
		runs = text.Count(c.Runs, "run") + ", such as "
	}
	return fmt.Sprintf("%s, in %srun %d: %s", c.Kind, runs, c.RunID, c.Example)
}

// compare is 0 for a warning that is counted here.
func (c WarningCount) compare(w Warning) int {
	if c.Kind == WarningInput && w.Kind == WarningInput {
		return cmp.Compare(c.Example, w.Message)
	}
	return cmp.Or(cmp.Compare(c.Kind, w.Kind), cmp.Compare(c.Lack, w.Lack))
}

// A WarningSummary sums up the warnings of many runs, in order of kind and lack. The zero value is empty.
type WarningSummary []WarningCount

// Add counts the warnings of a run. The order of the runs makes no difference.
func (s *WarningSummary) Add(runID int64, warnings []Warning) {
	for n, w := range warnings {
		first := WarningCount{Kind: w.Kind, Lack: w.Lack, Example: w.Message}
		if slices.ContainsFunc(warnings[:n], func(earlier Warning) bool { return first.compare(earlier) == 0 }) {
			continue
		}
		i, found := slices.BinarySearchFunc(*s, w, WarningCount.compare)
		if !found {
			*s = slices.Insert(*s, i, first)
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
