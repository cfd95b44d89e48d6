package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/compare"
)

func (a *app) compareCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "compare DIR",
		Short: "Set the brokers of a sweep side by side",
		Long: "Set the brokers of a sweep side by side: means with 95% intervals, mean ranks, paired tests\n" +
			"against a baseline, and wins. Runs are paired when they differ only in the broker.",
		Example: "  simrun compare out --baseline heft --by workload.n\n  simrun compare out --metric p95_response_time --by user\n  simrun compare out --metric energy --pareto makespan,energy --format latex",
		Args:    cobra.ExactArgs(1),
	}
	var options compare.Options
	comparisonFlags(command, &options)
	flags := command.Flags()
	flags.StringSliceVar(&options.By, "by", nil, "also compare for each value of a swept `path`, seed, repeat, user or kind; repeatable")
	flags.StringSliceVar(&options.Pareto, "pareto", nil, "add the Pareto front of two metrics, `a,b`")
	format := flags.String("format", "text", strings.Join(compare.Formats(), ", "))
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(compare.Formats(), cobra.ShellCompDirectiveNoFileComp))
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := a.jsonFormat(command, format); err != nil {
			return err
		}
		if err := compare.CheckFormat(*format); err != nil {
			return err
		}
		comparison, err := untilInterrupted(command.Context(), func() (*experiment.Comparison, error) {
			return experiment.Compare(args[0], experiment.CompareOptions(options))
		})
		if err != nil {
			return err
		}
		if *format != "text" { // the others go to files and programs, where nobody may look
			for _, warning := range comparison.Warnings {
				a.warn(warning)
			}
		}
		return comparison.Write(a.data(), *format)
	}
	return command
}

// comparisonFlags are those that compare and plot share.
func comparisonFlags(command *cobra.Command, options *compare.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Metric, "metric", "", "the `column` of the runs table to compare (default makespan, or mean_response_time if jobs arrive over time)")
	flags.StringVar(&options.Baseline, "baseline", "", "the `broker` to test the others against (default the sweep's first)")
	flags.StringArrayVar(&options.Where, "where", nil, "keep only the runs with `path=value`, for broker, a swept path, seed or repeat; repeatable, and values of one path are alternatives")
	directionFlags(command, &options.Maximize, &options.Minimize)
	// Registering fails only for an unknown flag.
	_ = command.RegisterFlagCompletionFunc("metric", cobra.FixedCompletions(compare.Metrics(), cobra.ShellCompDirectiveNoFileComp))
}

func directionFlags(command *cobra.Command, maximize, minimize *[]string) {
	command.Flags().StringSliceVar(maximize, "maximize", nil, "take higher as better for a `metric` (as for "+strings.Join(compare.UsuallyHigher(), ", ")+")")
	command.Flags().StringSliceVar(minimize, "minimize", nil, "take lower as better for a `metric` (as for all others)")
}
