package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/analysis/report"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/sweep/owned"
	"github.com/gridloom/gridloom/units"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a run, a sweep or a study as one HTML page",
		Long: "Write a run, a sweep or a study as one HTML page that needs no network or server:\n" +
			"DIR/report.html, or DIR/report-N.html for one run of a sweep. It replaces an earlier one.",
		Example: "  simrun report out\n  simrun report out --from 2h --to 3h --out noon.html\n  simrun report results --baseline heft --metric makespan,energy\n  simrun report results --run 17",
		Args:    cobra.ExactArgs(1),
	}
	options, flags := report.Options{Program: ownCommand()}, command.Flags()
	out := flags.String("out", "", "write the page to this `file`")
	overwrite := flags.Bool("overwrite", false, "replace the --out file")
	runID := flags.Int64("run", 0, "show the run of a sweep with this `run_id`")
	flags.Var((*secondsFlag)(&options.Window.From), "from", "chart a run only from this `time` of its clock, as in 90 or 2h")
	flags.Var((*secondsFlag)(&options.Window.To), "to", "chart a run only up to this `time`")
	flags.StringSliceVar(&options.Metrics, "metric", nil, "the `columns` of a sweep to compare (default all that differ between runs)")
	flags.StringVar(&options.Baseline, "baseline", "", "the `broker` to test the others against (default the sweep's first)")
	flags.StringSliceVar(&options.Pareto, "pareto", nil, "the two metrics of the Pareto front, `a,b` (default the first metric against energy, cost and bytes moved)")
	styleFlags(command, &options.Color, &options.Labels)
	directionFlags(command, &options.Maximize, &options.Minimize)
	command.RunE = func(_ *cobra.Command, args []string) error {
		name := "report.html"
		options.Catalog = a.catalog
		if flags.Changed("run") {
			options.Run, name = runID, fmt.Sprintf("report-%d.html", *runID)
		}
		page, err := untilInterrupted(command.Context(), func() (*bytes.Buffer, error) {
			page := new(bytes.Buffer)
			return page, report.Write(page, args[0], options)
		})
		if err != nil {
			return err
		}
		path, size := cmp.Or(*out, filepath.Join(args[0], name)), page.Len()
		if *out == "" {
			err = owned.WriteBytes(followed(path), 0o666, owned.IsPage, page.Bytes())
		} else if err = (outFile{path: path}).spare(inputsOf(args[0])); err == nil {
			err = outFile{path, *overwrite}.write(func(w io.Writer) error { _, err := page.WriteTo(w); return err })
		}
		if err != nil {
			return err
		} else if a.json {
			return a.printJSON(reportAnswer{path, size})
		}
		_, err = fmt.Fprintln(a.stdout, text.Printable(path))
		return err
	}
	return command
}

// A secondsFlag is a time with or without a unit.
type secondsFlag float64

func (s *secondsFlag) Set(value string) error { return (*units.Seconds)(s).Parse(value) }
func (s *secondsFlag) String() string         { return fmt.Sprint(float64(*s)) }
func (*secondsFlag) Type() string             { return "time" }
