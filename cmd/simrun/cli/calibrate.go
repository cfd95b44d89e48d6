package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/search"
	"github.com/gridloom/gridloom/units"
)

type calibrateFlags struct {
	searchFlags
	scenario  string
	keys      []string
	out, plot outFile
}

func (a *app) calibrateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "calibrate RECORD... --out FILE",
		Short: "Fit a scenario to recorded workflows or logs",
		Long: "Fit keys of a scenario to the makespans of recorded workflows, or to the mean waits of logs. Print the error\n" +
			"before, and after on records that the fit has not seen. Write the scenario, and a figure beside it.",
		Example: "  simrun calibrate runs/*.json --out fit.yaml && simrun run fit.yaml --workload another.json\n" +
			"  simrun calibrate log.swf --broker easy --fit dispatch.delay --out fit.yaml",
		Args: cobra.MinimumNArgs(1),
	}
	var f calibrateFlags
	given, flags := a.scenarioFlags(command), command.Flags()
	flags.StringVar(&f.scenario, "scenario", "", "the scenario `file` to start from; its tune names keys to fit")
	flags.StringArrayVar(&f.keys, "fit", nil, "a `path` to fit, or path=range; repeatable (default the times of dispatch, and the submit host's bandwidth)")
	flags.StringVar(&f.out.path, "out", "", "the scenario `file` to write")
	flags.StringVar(&f.plot.path, "plot", "", "the `file` for the figure, in svg, pdf or png (default that of --out, with .svg)")
	flags.BoolVar(&f.out.overwrite, "overwrite", false, "replace those files if they exist")
	f.add(command, 0, " (default 60 for one key, 120 for two, and 90 more for each other)")
	a.programs.addFlags(command)
	_ = flags.MarkHidden("workload") // it exists
	flags.Lookup("platform").Usage = "a name, a file, or name:key=value,… (default recorded for workflows, and as in run for logs)"
	flags.Lookup("broker").Usage = "a name, or name:key=value,… (default olb for workflows; a log needs its machine's policy)"
	command.RunE = func(_ *cobra.Command, files []string) error {
		if err := f.check(command, files); err != nil {
			return err
		}
		return a.calibrate(command, scenario.Source(given([]string{f.scenario})), files, &f)
	}
	return command
}

func (f *calibrateFlags) check(command *cobra.Command, files []string) error {
	f.plot = outFile{cmp.Or(f.plot.path, strings.TrimSuffix(f.out.path, filepath.Ext(f.out.path))+".svg"), f.out.overwrite}
	inputs := append([]string{f.scenario, command.Flag("platform").Value.String()}, files...)
	switch format := f.plotFormat(); {
	case f.out.path == "":
		return usageErrorf("a calibration needs --out FILE")
	case command.Flags().Changed("workload"):
		return usageErrorf("the records are the workloads; give them as arguments, and their options as in --set workload.count=1000")
	case format != "svg" && format != "pdf" && format != "png":
		return usageErrorf("--plot must end in .svg, .pdf or .png")
	case isFolder(f.out.path):
		return usageErrorf("%s is a folder; --out names the scenario's file", f.out.path)
	case followed(f.out.path) == followed(f.plot.path):
		return usageErrorf("the scenario and the figure need two names")
	}
	return cmp.Or(f.out.spare(inputs), f.plot.spare(inputs), f.out.check(), f.plot.check())
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f *calibrateFlags) plotFormat() figure.Format {
	return figure.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(f.plot.path), ".")))
}

func (a *app) calibrate(command *cobra.Command, source scenario.Source, files []string, f *calibrateFlags) error {
	bar := newProgress(a.stderr, "setting")
	defer bar.clear()
	resolver, document, err := a.beginSearch(command, &f.searchFlags, source, bar)
	if err != nil {
		return err
	} else if f.Out, err = os.MkdirTemp("", "gridloom-calibrate-"); err != nil {
		return err
	}
	found, err := search.Calibrate(command.Context(), resolver, document, files, f.keys, f.Options)
	_ = os.RemoveAll(f.Out) // now, as a closed pipe would end the program while it prints
	if bar.clear(); err != nil {
		return err
	}
	if err = cmp.Or(f.out.spare(resolver.Paths()), f.plot.spare(resolver.Paths())); err != nil {
		return err
	}
	if err = f.out.write(func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "# Fitted to %s. %s\n%s", text.Count(len(found.Records), "record"), errorsOf(found), resolver.YAML(found.Scenario, filepath.Dir(f.out.path)))
		return err
	}); err != nil {
		return err
	}
	if err = f.plot.write(func(w io.Writer) error { return predictions(found).Write(w, f.plotFormat(), figure.Size{DPI: 300}) }); err != nil {
		return err
	}
	return a.printCalibration(found, f)
}

func errorsOf(c *search.Calibration) string {
	sentence := fmt.Sprintf("The median error of %s is %.1f%% before, and %.1f%% on the records fitted", c.Metric, 100*c.ErrorBefore, 100*c.ErrorFitted)
	if c.ErrorHeldOut == nil {
		return sentence + ". With one record, none could be held out."
	}
	return fmt.Sprintf("%s. On records held out it is %.1f%%.", sentence, 100**c.ErrorHeldOut)
}

func predictions(c *search.Calibration) figure.Figure {
	var recorded []float64
	before, after := figure.Forecast{Label: "before"}, figure.Forecast{Label: "after, held out"}
	if c.ErrorHeldOut == nil {
		after.Label = "fitted"
	}
	for _, p := range c.Records {
		recorded, before.Simulated, after.Simulated = append(recorded, p.Recorded), append(before.Simulated, p.Before), append(after.Simulated, *cmp.Or(p.HeldOut, &p.Fitted))
	}
	return figure.Predictions(strings.ReplaceAll(c.Metric, "_", " "), recorded, before, after)
}

func (a *app) printCalibration(c *search.Calibration, f *calibrateFlags) error {
	if a.json {
		return a.printJSON(c)
	}
	s := newSheet(a.stdout)
	s.row("record", "recorded", "before", "fitted", "held out")
	folder := filepath.Dir(c.Records[0].Name) + string(filepath.Separator)
	if slices.ContainsFunc(c.Records, func(p search.Prediction) bool { return !strings.HasPrefix(p.Name, folder) }) {
		folder = ""
	}
	for _, p := range c.Records {
		off := func(simulated *float64) string {
			if simulated == nil {
				return ""
			}
			return fmt.Sprintf("%+.0f%%", 100*(*simulated/p.Recorded-1))
		}
		s.row(strings.TrimPrefix(p.Name, folder), units.Seconds(p.Recorded).String(), off(&p.Before), off(&p.Fitted), off(p.HeldOut))
	}
	s.row()
	s.row(errorsOf(c))
	s.row()
	addSetting(s, "fit", c.Fit)
	s.row("scenario", f.out.path)
	s.row("figure", f.plot.path)
	return s.flush()
}
