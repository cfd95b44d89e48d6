package experiment

import (
	"context"
	"errors"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/store"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/traces"
)

// Options are the choices of [Run]. The zero value keeps only the summary.
type Options struct {
	Brokers     []brokers.Definition // beside the built-in ones
	Definitions []define.Definition  // likewise: generators and all else that package define names

	Out       string         // a folder to write the tables to
	Overwrite bool           // replace a result that is there
	Detail    *traces.Detail // receives the detail tables, in place of Out
	Decisions bool           // add the decisions table to either

	// RunID picks one run of the scenario's sweep. Without it the sweep is left aside.
	RunID *int64

	Progress func(ended, total int) // in tasks and transfers; total is 0 if unknown
	Warn     func(warning string)   // by default, to standard error
}

// A Result is the row of one run, and the size of its platform, without the workload's VMs.
type Result struct {
	traces.Run
	Hosts, Cores int
}

// Run simulates a scenario once. If it fails, nothing is written.
func Run(ctx context.Context, s Scenario, options Options) (Result, error) {
	if options.Out != "" && options.Detail != nil {
		return Result{}, errors.New("give Out or Detail, not both; traces.Open reads what Out has")
	}
	warn := orStandardError(options.Warn)
	resolver, document, err := load(s, slices.Concat(options.Brokers, options.Definitions), warn)
	if err != nil {
		return Result{}, err
	}
	point, err := pick(resolver, document, options.RunID, warn)
	if err != nil {
		return Result{}, err
	}
	t, err := trial.New(resolver, point)
	if err != nil {
		return Result{}, err
	}
	defer t.Close()
	var rows *traces.Sink
	var out *store.Single
	keep := func() bool { return true }
	switch {
	case options.Detail != nil && options.Decisions:
		rows = options.Detail.SinkWithDecisions()
	case options.Detail != nil:
		rows = options.Detail.Sink()
	case options.Out != "":
		manifest, err := resolver.Manifest(point.Document, options.Out)
		if err != nil {
			return Result{}, err
		}
		manifest.Decisions = options.Decisions
		if out, err = store.NewSingle(options.Out, manifest, resolver.Content, options.Overwrite); err != nil {
			return Result{}, err
		}
		defer out.Close()
		// A user's broker may never notice the context, and the program may exit without waiting for it.
		rows, keep = out.Sink(), context.AfterFunc(ctx, out.Abandon)
		defer keep()
	}
	run, err := t.Run(ctx, rows, reportProgress(t.Setup, options.Progress))
	if !keep() {
		err = context.Cause(ctx)
	} else if err == nil && out != nil {
		err = out.Publish(run)
	}
	if err != nil {
		return Result{}, err
	}
	for _, warning := range run.Warnings {
		if warning.Kind != traces.WarningInput { // those were told as they came
			warn(warning.Message)
		}
	}
	result := Result{Run: run}
	for _, host := range t.Setup.Platform.Hosts() {
		if host.VM == nil {
			result.Hosts, result.Cores = result.Hosts+1, result.Cores+host.Cores
		}
	}
	return result, nil
}

// reportProgress returns an observer that tells, now and then, how many tasks and listed transfers have ended.
func reportProgress(setup *scenario.Setup, report func(ended, total int)) events.Observer {
	if report == nil {
		return events.Observer{}
	}
	const endsPerReport = 256
	ended, total := 0, setup.Workload.Tasks+len(setup.Workload.Transfers)
	if setup.Until > 0 {
		total = 0
	}
	count := func() {
		if ended%endsPerReport == 0 {
			report(ended, total)
		}
		ended++
	}
	observer := events.Observer{
		TaskEnded: func(e events.TaskEnded) {
			if !e.Again && e.Cause != traces.CauseUntil {
				count()
			}
		},
	}
	if len(setup.Workload.Transfers) > 0 {
		observer.TransferEnded = func(e events.Transfer) {
			if e.Cargo == events.Traffic && !e.Cancelled {
				count()
			}
		}
	}
	return observer
}

// pick returns the run to make, as a scenario of its own: run 0, without axes.
func pick(resolver *scenario.Resolver, document scenario.Document, runID *int64, warn func(string)) (scenario.Point, error) {
	whole, err := resolver.Expand(document)
	if err != nil {
		return scenario.Point{}, err
	}
	if runID != nil {
		point, err := whole.Point(*runID)
		if err != nil {
			return point, err
		}
		document = point.Document
	} else if whole.Runs > 1 || len(whole.Axes()) > 0 {
		warn("the scenario's sweep and repeats are left aside; use `sweep` for all its runs, or --run N for one")
	}
	return resolver.Single(document)
}
