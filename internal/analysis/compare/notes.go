package compare

import (
	"slices"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/traces"
)

// A note is what a run that failed, or has warnings, says in words.
type note struct {
	index, variant int32
	failure        *Failure
	warnings       []traces.Warning
}

func (s *Sweep) addNote(run *traces.Run, r row) {
	n := note{index: r.index, variant: r.variant, warnings: run.Warnings}
	if r.failed {
		n.failure = &Failure{Broker: s.roster.variants[r.variant].name, RunID: run.RunID, Error: null.OrZero(run.Error), Command: null.OrZero(run.Command)}
	}
	if last := len(s.notes) - 1; last >= 0 && slices.Equal(s.notes[last].warnings, n.warnings) { // as is common, so keep them once
		n.warnings = s.notes[last].warnings
	}
	if r.failed || len(n.warnings) > 0 {
		s.notes = append(s.notes, n)
	}
}

func (s *Sweep) runWarnings() traces.WarningSummary {
	summary := traces.WarningSummary{}
	for _, n := range s.notes {
		summary.Add(s.runIDs[n.index], n.warnings)
	}
	return summary
}

// firstFailures returns that of each broker that has one, in sweep order.
func (s *Sweep) firstFailures() []Failure {
	failures, first := []Failure{}, make([]*Failure, len(s.roster.variants))
	for _, n := range s.notes {
		if first[n.variant] == nil {
			first[n.variant] = n.failure
		}
	}
	for _, failure := range first {
		if failure != nil {
			failures = append(failures, *failure)
		}
	}
	return failures
}
