package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export DIR [TABLE]",
		Short: "Print a table of a result, or a run as a trace for Perfetto",
		Long: "Print a table of a result, in order of run_id. The tables are " + strings.Join(traces.AllTables(), ", ") + ".\n" +
			"With --format perfetto, and no table, print one run as a trace that Perfetto opens.",
		Example: "  simrun export out tasks > tasks.csv\n  simrun export results tasks --format evalys --run 3 > jobs.csv\n" +
			"  simrun export out --format perfetto > trace.json",
		Args: cobra.RangeArgs(1, 2),
	}
	format := command.Flags().String("format", "csv", "csv, json or jsonl; for the tasks of one run, also swf or evalys; for a whole run, perfetto")
	runID := command.Flags().Int64("run", 0, "the `run_id` to write as swf, evalys or perfetto; a sweep needs it")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if err := a.jsonFormat(command, format); err != nil {
			return err
		}
		result, err := openResult(args[0])
		if err != nil {
			return err
		}
		chosen, ofTables := command.Flags().Changed("run"), []string{"csv", "json", "jsonl"}
		switch formats := slices.Concat(ofTables, traces.JobFormats(), []string{"perfetto"}); {
		case !slices.Contains(formats, *format):
			return usageErrorf("%w", input.Unknown("format", *format, formats))
		case *format == "perfetto" && len(args) > 1:
			return usageErrorf("a trace for Perfetto is of a whole run; leave out %s", args[1])
		case *format == "perfetto":
		case len(args) == 1:
			return usageErrorf("name a table after %s: %s", args[0], strings.Join(traces.AllTables(), ", "))
		case slices.Contains(ofTables, *format) && chosen:
			return usageErrorf("--run is for the formats swf, evalys and perfetto; %s has all runs, with their run_id", *format)
		case slices.Contains(ofTables, *format):
			return result.Export(a.data(), args[1], *format)
		case args[1] != "tasks":
			return usageErrorf("only the tasks table can be written as %s", *format)
		}
		if *runID, err = chooseRun(result, *runID, chosen); err != nil {
			return err
		} else if *format == "perfetto" {
			return result.ExportPerfetto(a.data(), *runID)
		}
		warnings, err := result.ExportJobs(a.data(), *runID, *format)
		for _, warning := range warnings {
			a.warn(warning)
		}
		return err
	}
	return command
}

// chooseRun returns the run that was chosen, or else the only one, if it has finished well.
func chooseRun(result *traces.Result, runID int64, chosen bool) (int64, error) {
	if !chosen && result.Manifest.Runs > 1 {
		return 0, usageErrorf("%s has %s, and this takes one; give its run_id with --run", result.Dir, text.Count(result.Manifest.Runs, "run"))
	}
	for run, err := range result.Runs() {
		switch {
		case err != nil:
			return 0, err
		case chosen && run.RunID != runID:
		case run.Error != nil:
			return 0, usageErrorf("run %d failed: %s", run.RunID, *run.Error)
		default:
			return run.RunID, nil
		}
	}
	return 0, usageErrorf("%s has no finished run %d; its runs table lists those that it has", result.Dir, runID)
}

// jsonFormat makes --json stand for --format json.
func (a *app) jsonFormat(command *cobra.Command, format *string) error {
	if a.json && command.Flags().Changed("format") && *format != "json" {
		return usageErrorf("--json and --format %s contradict each other", *format)
	} else if a.json {
		*format = "json"
	}
	return nil
}
