package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/search"
	"github.com/gridloom/gridloom/internal/sweep/owned"
)

// searchFlags are those that tune and calibrate share.
type searchFlags struct {
	search.Options
	timeout string
}

func (f *searchFlags) add(command *cobra.Command, settings int, usual string) {
	flags := command.Flags()
	flags.IntVar(&f.Settings, "settings", settings, "about how many settings a search tries"+usual)
	flags.IntVarP(&f.Jobs, "jobs", "j", 0, "runs at once (default: all cores)")
	flags.StringVar(&f.timeout, "timeout", "", "drop a setting whose run takes longer than this `time`, such as 30s")
}

// beginSearch checks the flags, and loads the scenario. The caller must clear the bar.
func (a *app) beginSearch(command *cobra.Command, f *searchFlags, source scenario.Source, bar *progress) (*scenario.Resolver, scenario.Document, error) {
	var err error
	if f.Timeout, err = parseTimeout("--timeout", f.timeout); err != nil {
		return nil, scenario.Document{}, err
	} else if changed := command.Flags().Changed; changed("settings") && f.Settings < 2 || changed("jobs") && f.Jobs < 1 {
		return nil, scenario.Document{}, usageErrorf("--settings must be at least 2, and --jobs at least 1")
	}
	f.Program, f.Flags = ownCommand(), a.programs.words()
	f.Progress, f.Warn = bar.update, func(warning string) { bar.clear(); a.warn(warning) }
	resolver := scenario.NewResolver(a.catalog, f.Warn)
	document, err := resolver.Load(source)
	return resolver, document, err
}

func (a *app) tuneCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tune [SCENARIO] --metric M --out DIR",
		Short: "Search for the settings that make a metric best; run again, it resumes",
		Long: "Search the ranges and choices of the scenario's key tune for the best mean of a metric. The winner is\n" +
			"judged against the defaults on repeats that the search has not seen, and written to DIR/" + owned.TunedFile + ".",
		Example: "  simrun tune study.yaml --metric mean_wait --out tuned\n" +
			"  simrun tune --workload batch-jobs --broker las --metric mean_response_time --out tuned \\\n" +
			"    --set 'tune.broker.quantum={from: 10, to: 1d, scale: log}'",
		Args: cobra.MaximumNArgs(1),
	}
	var (
		f   searchFlags
		aim compare.Options
	)
	given, flags := a.scenarioFlags(command), command.Flags()
	flags.StringVar(&aim.Metric, "metric", "", "the `column` of runs to make best")
	directionFlags(command, &aim.Maximize, &aim.Minimize)
	flags.StringVar(&f.Out, "out", "", "the `folder` of the search")
	flags.BoolVar(&f.Overwrite, "overwrite", false, "start over if the folder holds another search")
	f.add(command, 200, "")
	a.programs.addFlags(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		if aim.Metric == "" || f.Out == "" {
			return usageErrorf("a search needs --metric M and --out DIR")
		}
		bar := newProgress(a.stderr, "setting")
		defer bar.clear()
		resolver, document, err := a.beginSearch(command, &f, scenario.Source(given(args)), bar)
		if err != nil {
			return err
		}
		found, err := tune(command.Context(), resolver, document, aim, f.Options)
		bar.clear()
		if err != nil {
			return err
		}
		return a.printTuning(found, f.Out)
	}
	return command
}

func tune(ctx context.Context, resolver *scenario.Resolver, document scenario.Document, aim compare.Options, options search.Options) (*search.Tuning, error) {
	path := filepath.Join(options.Out, owned.TunedFile)
	if err := owned.Claim(path, owned.IsTuned); err != nil {
		return nil, err
	}
	found, err := search.Tune(ctx, resolver, document, aim, options)
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("%w; the finished runs are kept, and the same command goes on", err)
	} else if err != nil {
		return nil, err
	}
	return found, owned.WriteBytes(path, 0o666, owned.IsTuned, owned.Tuned(search.AimNote(found.Metric)+resolver.YAML(found.Scenario, options.Out)))
}

func (a *app) printTuning(t *search.Tuning, out string) error {
	if a.json {
		return a.printJSON(t)
	}
	s := newSheet(a.stdout)
	s.rowf("tried", "%s, in %s", text.Count(t.Settings, "setting"), text.Count(t.Runs, "run"))
	addSetting(s, "best", t.Best)
	figure := func(e stats.Estimate) string {
		value := strings.TrimSpace(fmt.Sprintf("%.5g %s", *e.Mean, t.Metric.Unit))
		if e.Low == nil || !t.Random {
			return value
		}
		return fmt.Sprintf("%s [%.5g, %.5g]", value, *e.Low, *e.High)
	}
	if t.Random {
		s.rowf(t.Metric.Name, "on %d fresh repeats, with 95%% intervals", t.Repeats)
	} else {
		s.row(t.Metric.Name, "on the search's own runs, as repeats do not differ; it may not carry over to other inputs")
	}
	s.row("  defaults", figure(t.Defaults))
	if t.Verdict != search.Unchanged {
		s.row("  tuned", figure(t.Tuned))
		s.row("  difference", figure(t.Difference))
	}
	s.row("verdict", map[search.Verdict]string{
		search.Better: "the winner is better than the defaults", search.Worse: "the winner is worse than the defaults; keep those",
		search.Unclear: "the winner is not clearly better than the defaults", search.Unchanged: "no setting beat the defaults",
	}[t.Verdict])
	s.row("scenario", filepath.Join(out, owned.TunedFile))
	return s.flush()
}

func addSetting(s sheet, label string, setting *config.Node) {
	if len(setting.Entries) == 0 {
		s.row(label, "the scenario as it is")
	}
	for _, e := range setting.Entries {
		s.row(label, e.Key+" = "+e.Value.String())
		label = ""
	}
}
