package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/units"
)

type sweepFlags struct {
	sweep.Options
	shard, timeout, on string
	dryRun             bool
	slurm              slurmFlags
}

func (a *app) sweepCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sweep [SCENARIO] --out DIR [-- SBATCH_FLAGS]",
		Short: "Make every run of a scenario; run again, it resumes",
		Long: "Make every combination of the scenario's sweep, repeats times. After any kind of stop,\n" +
			"the same command makes the runs that are missing.",
		Example: "  simrun sweep study.yaml --out results\n" +
			"  simrun sweep --workload wien2k --set 'sweep.broker=[heft,cpop]' --set repeats=30 --out results\n" +
			"  simrun sweep study.yaml --out results --on slurm --shards 50 -- --time=30 --partition=short",
	}
	var f sweepFlags
	given, flags := a.scenarioFlags(command), command.Flags()
	flags.StringVar(&f.Out, "out", "", "the `folder` of the result")
	flags.BoolVar(&f.Overwrite, "overwrite", false, "start over if the folder holds another result")
	flags.BoolVar(&f.RetryFailed, "retry-failed", false, "make the runs that failed again, as with a longer --timeout")
	flags.BoolVar(&f.Trace, "trace", false, "keep the detail tables too")
	flags.BoolVar(&f.Decisions, "decisions", false, "keep the detail tables, and that of the brokers' decisions and notes")
	flags.BoolVar(&f.dryRun, "dry-run", false, "check the sweep and count its runs, but make none")
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "runs at once (default: SLURM_CPUS_PER_TASK, or all cores)")
	flags.StringVar(&f.shard, "shard", "", "make only part `I/N`, with I from 0")
	flags.StringVar(&f.timeout, "timeout", "", "fail a run that takes longer than this `time`, such as 30s")
	flags.StringVar(&f.on, "on", "local", "where to run: local or slurm")
	f.slurm.add(command)
	a.programs.addFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if dash := command.ArgsLenAtDash(); dash >= 0 {
			args, f.slurm.sbatch = args[:dash], append(f.slurm.sbatch, args[dash:]...)
		}
		if err := f.check(command, args); err != nil {
			return err
		}
		if a.supervises(command) {
			return a.supervise(command.Context())
		}
		f.Flags = a.programs.words()
		return a.sweep(command.Context(), scenario.Source(given(args)), &f)
	}
	return command
}

func (f *sweepFlags) check(command *cobra.Command, args []string) (err error) {
	changed := command.Flags().Changed
	switch {
	case len(args) > 1:
		return usageErrorf("a sweep has one scenario, but %q follows it", args[1])
	case f.Out == "" && !f.dryRun:
		return usageErrorf("a sweep needs --out DIR")
	case changed("jobs") && f.Jobs < 1:
		return usageErrorf("--jobs must be at least 1")
	case changed("shards") && f.slurm.shards < 1:
		return usageErrorf("--shards must be at least 1")
	case f.on != "local" && f.on != "slurm":
		return usageErrorf("--on is local or slurm, not %q", f.on)
	case f.on == "slurm" && f.shard != "":
		return usageErrorf("--on slurm makes all shards; say how many with --shards")
	case f.on != "slurm" && (changed("shards") || f.slurm.detach || f.slurm.sbatch != nil):
		return usageErrorf("--shards, --detach and sbatch's flags go with --on slurm")
	}
	if f.shard != "" {
		index, count, _ := strings.Cut(f.shard, "/")
		var errIndex, errCount error
		f.Shard.Index, errIndex = strconv.ParseInt(index, 10, 32)
		f.Shard.Count, errCount = strconv.ParseInt(count, 10, 32)
		if errIndex != nil || errCount != nil || f.Shard.Index < 0 || f.Shard.Index >= f.Shard.Count {
			return usageErrorf("--shard is I/N with I from 0 to N-1, such as 0/4, not %q", f.shard)
		}
	}
	if !changed("jobs") && f.on == "local" {
		cpus, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")) // if unset, 0: all cores
		f.Jobs = max(0, cpus)
	}
	if f.on == "slurm" && !f.dryRun {
		if err := f.slurm.parse(); err != nil {
			return err
		}
	}
	f.Program = ownCommand()
	f.Timeout, err = parseTimeout("--timeout", f.timeout)
	return err
}

// parseTimeout takes Go's 1m30s as well as a scenario's 90 or 1.5min.
func parseTimeout(flag, text string) (time.Duration, error) {
	var seconds units.Seconds
	if timeout, err := time.ParseDuration(text); text == "" || err == nil && timeout >= 0 {
		return timeout, nil
	} else if err := seconds.Parse(text); err != nil {
		return 0, usageErrorf("%s: %w", flag, err)
	}
	const century = 100 * 365 * 86400
	return time.Duration(float64(min(seconds, century)) * float64(time.Second)), nil
}

// ownCommand returns how the user can start this program again.
func ownCommand() []string {
	if strings.Contains(os.Args[0], "go-build") { // go run removes or hides its executable
		return []string{"go", "run", mainPackage()}
	}
	return os.Args[:1]
}

func (a *app) sweep(ctx context.Context, source scenario.Source, f *sweepFlags) error {
	bar := newProgress(a.stderr, "run")
	defer bar.clear()
	f.Progress, f.Warn = bar.update, func(warning string) { bar.clear(); a.warn(warning) }
	orders, err := takeOrders(&source, &f.Options)
	if err != nil {
		return err
	}
	f.Watched = a.served != nil
	plan, err := a.newPlan(ctx, source, f.Timeout)
	if err != nil {
		return err
	} else if f.dryRun {
		return a.printPlan(plan, f.Shard)
	}
	job, err := plan.Open(f.Options)
	if err != nil {
		return err
	}
	defer job.Close()
	if !orders.again {
		a.printResuming(job)
	}
	switch {
	case orders.onlyOne:
		return orders.carryOut(ctx, job)
	case f.on == "slurm":
		err = a.sweepOnSlurm(ctx, job, f)
		job.ReportWarnings()
	default:
		err = job.Run(ctx)
	}
	bar.clear()
	if errors.Is(err, sweep.ErrRunaway) {
		return replaceMe
	} else if _, said := errors.AsType[exitStatus](err); said {
		return err
	} else if err != nil {
		return resumable(job, err)
	}
	return a.printTally(job, f)
}

// newPlan holds a sweep of `serve` to the timeout while it is checked too, as a generator may loop.
func (a *app) newPlan(ctx context.Context, source scenario.Source, timeout time.Duration) (*sweep.Plan, error) {
	check := func() (*sweep.Plan, error) { return sweep.NewPlan(a.catalog, source, a.warn) }
	if a.served == nil {
		return check()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("timed out: building the scenario passed the timeout of %v", timeout))
	defer cancel()
	return untilInterrupted(ctx, check)
}

func (a *app) printPlan(plan *sweep.Plan, shard sweep.Shard) error {
	sizes, lacking, axes := plan.Sizes(), plan.Lacking(), []plannedAxis{}
	for i, swept := range plan.Axes() {
		axes = append(axes, plannedAxis{swept.Path, swept.Name, sizes[i], lacking[swept.Path]})
	}
	runs, repeats := shard.Size(plan.Runs), sizes[len(axes)]
	if a.json {
		return a.printJSON(dryRunAnswer{runs, axes, repeats})
	}
	s := newSheet(a.stdout)
	s.row(strings.ReplaceAll(text.Count(runs, "run"), ",", "")) // bare digits, for scripts
	for _, swept := range axes {
		values := text.Count(swept.Values, "value")
		if swept.Lacking != nil {
			values += "; not for " + strings.Join(swept.Lacking, ", ")
		}
		s.row("  "+swept.Path, values)
	}
	s.row("  repeats", text.Count(repeats, ""))
	if shard.Count > 0 {
		s.rowf("  shard", "%d/%d of %s", shard.Index, shard.Count, text.Count(plan.Runs, "run"))
	}
	return s.flush()
}

func (a *app) printTally(job *sweep.Job, f *sweepFlags) (err error) {
	tally := job.Tally()
	a.printFailures(job, true)
	summary := fmt.Sprintf("%s in %s", text.Count(tally.Finished, "run"), text.Printable(f.Out))
	if tally.Failed > 0 {
		summary += fmt.Sprintf("; %s failed (see the columns error and command)", text.Count(tally.Failed, ""))
	}
	if a.json {
		err = a.printJSON(experiment.SweepResult{Runs: job.Total(), Finished: tally.Finished, Failed: tally.Failed})
	} else {
		_, err = fmt.Fprintln(a.stdout, summary)
	}
	if err == nil && tally.Failed > 0 {
		return exitStatus(1)
	}
	return err
}
