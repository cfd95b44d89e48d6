package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/traces"
)

type explainFlags struct {
	against, metric, job, task string
	runs                       []int64
	decisions                  bool
	figure                     explainFigure
}

// An explainedRun is a run to explain: one whose tables are kept, or else one to make.
type explainedRun struct {
	result   *traces.Result // or nil
	row      traces.Run     // in that
	scenario experiment.Scenario
}

func (a *app) explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [SCENARIO | DIR [DIR]]",
		Short: "Say why one broker lost to another, or what a task waited for",
		Long: "Compare two brokers on one instance: their first different decision, and the gap split into its causes.\n" +
			"With --task, tell what became of that task, in one run or in both. A run whose tables were not kept is made again.",
		Example: "  simrun explain scenario.yaml --broker mine --against heft\n  simrun explain results --run 4 --run 7\n" +
			"  simrun explain out other --figure both.pdf\n  simrun explain out --task t3",
		Args: cobra.MaximumNArgs(2),
	}
	var f explainFlags
	given, flags := a.scenarioFlags(command), command.Flags()
	flags.StringVar(&f.against, "against", "", "the other `broker`")
	flags.Int64SliceVar(&f.runs, "run", nil, "a `run_id` of a sweep; give two, or one for the instance on which to take the brokers")
	flags.StringVar(&f.metric, "metric", "", "makespan or mean_response_time (default the second if jobs arrive over time)")
	flags.StringVar(&f.task, "task", "", "tell of the task of this `name`")
	flags.StringVar(&f.job, "job", "", "the `name` of its job, if several have such a task")
	flags.BoolVar(&f.decisions, "decisions", false, "make a run again also if it has its tables, but not its decisions")
	f.figure.addFlags(command)
	a.programs.addFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		chosen, err := f.chosen(args, given(args))
		switch err = cmp.Or(err, f.figure.check(command, f.task, args)); {
		case err != nil:
			return err
		case f.task == "" && f.job != "":
			return usageErrorf("--job goes with --task")
		case f.task != "" && f.metric != "":
			return usageErrorf("--metric is for the gap between two brokers, and not for --task")
		case f.task == "" && len(chosen) < 2:
			return usageErrorf("name what to compare with: --against BROKER, a second --run or a second folder; or name a --task")
		}
		scratch, err := os.MkdirTemp("", "simrun-explain-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch) //nolint:errcheck // a leftover harms nothing
		show, err := untilInterrupted(command.Context(), func() (func() error, error) { return a.explain(command.Context(), chosen, &f, scratch) })
		if err != nil {
			return err
		}
		return show()
	}
	return command
}

// explain returns what prints the answer.
func (a *app) explain(ctx context.Context, chosen []explainedRun, f *explainFlags, scratch string) (show func() error, err error) {
	runs := make([]*explain.Run, len(chosen))
	for i := range chosen {
		if runs[i], err = a.openExplained(ctx, &chosen[i], f.decisions, filepath.Join(scratch, strconv.Itoa(i))); err != nil {
			return nil, err
		}
	}
	if f.task == "" {
		comparison, err := explain.Compare(runs[0], runs[1], f.metric)
		if err != nil {
			return nil, err
		}
		write, err := f.figure.draw(runs, comparison)
		return func() error {
			if err := write(); err != nil {
				return err
			}
			return a.printComparison(comparison)
		}, err
	}
	stories, err := explain.Stories(runs, f.job, f.task)
	return func() error { return a.printStories(stories) }, err
}

func (a *app) openExplained(ctx context.Context, s *explainedRun, decisions bool, scratch string) (*explain.Run, error) {
	options := experiment.Options{Definitions: a.definitions(), Out: scratch, Decisions: true, Warn: a.warn}
	create := func() (string, error) {
		_, err := experiment.Run(ctx, s.scenario, options)
		return scratch, err
	}
	if s.result == nil {
		return explain.OpenMade(a.catalog, create)
	}
	s.scenario, options.RunID = experiment.Scenario{File: s.result.Dir}, &s.row.RunID
	return explain.Obtain(s.result, s.row, a.catalog, decisions, create)
}

// chosen returns the one or two runs that the arguments name.
func (f *explainFlags) chosen(args []string, given experiment.Scenario) ([]explainedRun, error) {
	overrides := !reflect.DeepEqual(given, experiment.Scenario{File: given.File, Broker: given.Broker})
	namesBrokers := given.Broker != "" || f.against != ""
	switch {
	case len(f.runs) > 2:
		return nil, usageErrorf("it explains two runs at most, not %d", len(f.runs))
	case len(args) == 2 && (overrides || namesBrokers):
		return nil, usageErrorf("two folders are explained as they are; leave out the flags of a scenario")
	case len(args) == 2:
		return f.inFolders(args)
	}
	if info, err := os.Stat(given.File); err == nil && info.IsDir() {
		result, err := openResult(given.File)
		switch {
		case err != nil:
			return nil, err
		case result.Manifest.Runs > 1 && overrides:
			return nil, usageErrorf("the runs of a sweep are explained as they are; leave out the flags that change its scenario")
		case result.Manifest.Runs > 1 || !overrides && !namesBrokers:
			return f.inResult(result, given.Broker)
		}
	}
	if len(f.runs) > 0 {
		return nil, usageErrorf("--run goes with the folder of a sweep")
	}
	chosen := []explainedRun{{scenario: given}}
	given.Broker = f.against
	if f.against != "" {
		// A setting of the first broker's would be refused by the other, or replace it.
		given.Set = slices.DeleteFunc(slices.Clone(given.Set), setsBroker)
		chosen = append(chosen, explainedRun{scenario: given})
	}
	return chosen, nil
}

func setsBroker(setting string) bool {
	return strings.HasPrefix(setting, "broker=") || strings.HasPrefix(setting, "broker.")
}

func (f *explainFlags) inFolders(dirs []string) (chosen []explainedRun, _ error) {
	for i, dir := range dirs {
		result, err := openResult(dir)
		if err != nil {
			return nil, err
		}
		var runID int64
		if len(f.runs) > 0 {
			runID = f.runs[min(i, len(f.runs)-1)]
		}
		if runID, err = chooseRun(result, runID, len(f.runs) > 0); err != nil {
			return nil, err
		}
		row, err := explain.Find(result, runID)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, explainedRun{result: result, row: row})
	}
	return chosen, nil
}

func (f *explainFlags) inResult(result *traces.Result, broker string) (chosen []explainedRun, _ error) {
	if len(f.runs) == 2 && cmp.Or(broker, f.against) != "" {
		return nil, usageErrorf("name two runs or two brokers, not both")
	} else if len(f.runs) == 0 && broker == "" && result.Manifest.Runs > 1 {
		return nil, usageErrorf("%s is a sweep; choose with --run, or with --broker and --against", result.Dir)
	}
	runIDs := f.runs
	if len(runIDs) == 0 {
		runIDs = []int64{0}
	}
	add := func(row traces.Run, err error) error {
		chosen = append(chosen, explainedRun{result: result, row: row})
		return err
	}
	var err error
	if broker != "" {
		err = add(explain.Beside(result, runIDs[0], broker))
	} else {
		err = add(explain.Find(result, runIDs[0]))
	}
	if err == nil && f.against != "" {
		err = add(explain.Beside(result, runIDs[0], f.against))
	} else if err == nil && len(runIDs) == 2 {
		err = add(explain.Find(result, runIDs[1]))
	}
	return chosen, err
}
