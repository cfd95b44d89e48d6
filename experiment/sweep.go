package experiment

import (
	"context"
	"slices"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
)

// SweepOptions are the choices of [Sweep]. Only Out is needed.
type SweepOptions struct {
	Brokers     []brokers.Definition // beside the built-in ones
	Definitions []define.Definition  // likewise: generators and all else that package define names

	Out         string // the folder of the result
	Overwrite   bool   // start over if it holds another result
	RetryFailed bool   // make the runs that failed again
	Trace       bool   // keep the detail tables too
	Decisions   bool   // keep those, and the decisions table

	Jobs          int // runs at once; by default, one for each core
	Shard, Shards int // make only the runs whose run_id is Shard modulo Shards

	// Timeout fails a run that takes longer. A broker that never returns keeps a
	// core until the program ends.
	Timeout time.Duration

	// Program is how to start a simrun that knows the definitions, for the command that is
	// recorded with a failed run. In Go, [Options.RunID] repeats any run.
	Program []string

	Progress func(finished, total int64)
	Warn     func(warning string) // by default, to standard error
}

// A SweepResult counts the runs of a sweep or shard, those of earlier calls too.
// The runs themselves are in the folder, for [Compare] and traces.Open.
type SweepResult struct {
	Runs     int64 `json:"runs"`
	Finished int64 `json:"finished"` // Runs, unless it was stopped
	Failed   int64 `json:"failed"`   // of those finished
}

// Sweep makes every run of a scenario that the folder does not have yet. A run
// that fails is recorded, and is no error. If ctx ends, the finished runs are kept.
func Sweep(ctx context.Context, s Scenario, options SweepOptions) (SweepResult, error) {
	if options.Out == "" {
		return SweepResult{}, input.Position{}.Errorf("a sweep needs a folder, Out")
	}
	catalog, err := scenario.NewCatalog(slices.Concat(options.Brokers, options.Definitions))
	if err != nil {
		return SweepResult{}, err
	}
	if options.Program == nil {
		options.Program = []string{"simrun"}
	}
	warn := orStandardError(options.Warn)
	plan, err := sweep.NewPlan(catalog, scenario.Source(s), warn)
	if err != nil {
		return SweepResult{}, err
	}
	job, err := plan.Open(sweep.Options{
		Out: options.Out, Overwrite: options.Overwrite, Trace: options.Trace, Decisions: options.Decisions, Jobs: options.Jobs, Timeout: options.Timeout,
		Shard:   sweep.Shard{Index: int64(options.Shard), Count: int64(options.Shards)},
		Program: options.Program, RetryFailed: options.RetryFailed, Progress: options.Progress, Warn: warn,
	})
	if err != nil {
		return SweepResult{}, err
	}
	defer job.Close()
	err = job.Run(ctx)
	tally := job.Tally()
	return SweepResult{Runs: job.Total(), Finished: tally.Finished, Failed: tally.Failed}, err
}
