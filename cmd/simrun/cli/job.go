package cli

import (
	"fmt"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/sweep"
)

// What sweep and reproduce both say about the runs that they make.

func (a *app) printResuming(job *sweep.Job) {
	if before := job.Tally().Finished; before > 0 {
		fmt.Fprintf(a.stderr, "resuming: %s of %s are finished\n", text.Count(before, ""), text.Count(job.Total(), "run"))
	}
}

func (a *app) printFailures(job *sweep.Job, withCommands bool) {
	for _, failure := range job.Tally().FirstFailures {
		fmt.Fprintf(a.stderr, "run %d failed: %s\n", failure.RunID, printableLines(failure.Error))
		if withCommands {
			fmt.Fprintf(a.stderr, "  repeat it with: %s\n", text.Printable(failure.Command))
		}
	}
}

// resumable adds to the cause of a stop that nothing finished is lost.
func resumable(job *sweep.Job, cause error) error {
	return fmt.Errorf("%w; %s of %s are kept, and the same command makes the rest", cause, text.Count(job.Tally().Finished, ""), text.Count(job.Total(), "run"))
}
