package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
)

type plotFlags struct {
	changed func(flag string) bool

	options compare.Options
	brokers []string
	by      string
	claims  string

	run    int64
	window timeline.Window
	color  string

	rules  []string
	labels *figure.Labels // made of the rules

	out, format                    string
	overwrite                      bool
	size                           figure.Size
	xLabel, yLabel, xScale, yScale string
}

func (a *app) plotCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "plot DIR [FIGURE]",
		Short: "Draw a figure of a run, a sweep or a study as SVG, PDF or PNG",
		Long: "Draw a figure of a run, a sweep or a study as SVG, PDF or PNG, and print its caption.\n" +
			"Without FIGURE, list those that the result offers. The figure \"table\" is LaTeX.",
		Example: "  simrun plot out gantt --out gantt.pdf\n  simrun plot results curve --metric slr --by workload.n --out slr.pdf\n" +
			"  simrun plot results table --metric makespan,slr --label heft=HEFT --out table.tex",
		Args: cobra.RangeArgs(1, 2),
	}
	flags := command.Flags()
	f := &plotFlags{changed: flags.Changed}
	flags.StringVar(&f.out, "out", "", "the `file` to write (default standard output)")
	flags.BoolVar(&f.overwrite, "overwrite", false, "replace that file if it exists")
	flags.StringVar(&f.format, "format", "", "svg, pdf or png, and tex for table (default the extension of --out, or svg)")
	flags.Var((*lengthFlag)(&f.size.Width), "width", "as in 85mm, 8.5cm, 3.3in or 240pt; text keeps its size (default 85mm, or 175mm for wide figures)")
	flags.Var((*lengthFlag)(&f.size.Height), "height", "as for --width (default what the figure needs)")
	flags.IntVar(&f.size.DPI, "dpi", 300, "the resolution of a PNG")
	flags.StringVar(&f.xLabel, "x-label", "", "the `text` of the horizontal axis, before its unit")
	flags.StringVar(&f.yLabel, "y-label", "", "the `text` of the vertical axis, before its unit")
	flags.StringVar(&f.xScale, "x-scale", "", "`linear|log` (default by the values)")
	flags.StringVar(&f.yScale, "y-scale", "", "`linear|log` (default by the values)")
	styleFlags(command, &f.color, &f.rules)
	comparisonFlags(command, &f.options)
	flags.Lookup("metric").Usage += "; for table, several"
	flags.StringVar(&f.by, "by", "", "for curve, the swept `path`, seed, repeat, user or kind on the horizontal axis; for heatmap, two of them, as a,b")
	flags.StringSliceVar(&f.options.Pareto, "pareto", nil, "for pareto, the two metrics, `a,b`")
	flags.StringArrayVar(&f.brokers, "broker", nil, "show only this `broker`; repeatable")
	flags.StringVar(&f.claims, "claims", "", "show only a study's claims that begin with this `text`")
	flags.Int64Var(&f.run, "run", 0, "the `run_id` to draw, of a sweep made with --trace")
	flags.Var((*secondsFlag)(&f.window.From), "from", "draw the run from this time")
	flags.Var((*secondsFlag)(&f.window.To), "to", "draw the run up to this time")
	command.RunE = func(_ *cobra.Command, args []string) (err error) {
		if f.labels, err = figure.NewLabels(f.rules); err != nil {
			return err
		} else if len(args) == 1 {
			return a.listFigures(command.Context(), args[0], f)
		}
		if err := a.settleFormat(f, args[1] == tableName); err != nil {
			return err
		}
		if f.out != "" {
			if err := (outFile{path: f.out}).spare(inputsOf(args[0])); err != nil {
				return err
			}
		}
		if args[1] == tableName {
			return a.plotTable(command.Context(), args[0], f)
		}
		drawn, err := untilInterrupted(command.Context(), func() (figure.Figure, error) { return a.findFigure(args[0], args[1], f) })
		if err == nil {
			drawn, err = f.alterAxes(drawn)
		}
		if err != nil {
			return err
		}
		return a.writeFigure(drawn, f)
	}
	return command
}

// styleFlags are those that plot and report share.
func styleFlags(command *cobra.Command, color *string, labels *[]string) {
	command.Flags().StringVar(color, "color", "", "colour a Gantt chart by `"+strings.Join(figure.Colorings(), "|")+"` (default the first that tells the tasks apart)")
	command.Flags().StringArrayVar(labels, "label", nil, "show a broker, metric, swept path or value, or entry of a legend under another name, as `name=text`; repeatable")
	// Registering fails only for an unknown flag.
	_ = command.RegisterFlagCompletionFunc("color", cobra.FixedCompletions(figure.Colorings(), cobra.ShellCompDirectiveNoFileComp))
}

func (a *app) settleFormat(f *plotFlags, isTable bool) error {
	formats, extension := []string{"svg", "pdf", "png"}, strings.ToLower(strings.TrimPrefix(filepath.Ext(f.out), "."))
	switch f.format = cmp.Or(f.format, extension); {
	case isTable && (cmp.Or(f.format, "tex") != "tex" || slices.Contains(formats, extension)):
		return usageErrorf("the table is LaTeX, so its format is tex, as in --out table.tex")
	case isTable && (f.out != "" || !a.json):
		return nil
	case isTable:
		return usageErrorf("name the table's file with --out")
	}
	switch f.format = cmp.Or(f.format, "svg"); {
	case !slices.Contains(formats, f.format):
		return usageErrorf("%w", input.Unknown("format", f.format, formats))
	case slices.Contains(formats, extension) && extension != f.format:
		return usageErrorf("--format %s and --out %s contradict each other", f.format, f.out)
	case f.out == "" && (a.json || isTerminal(a.stdout)):
		return usageErrorf("name the figure's file with --out")
	case f.size.DPI < 1:
		return usageErrorf("--dpi must be at least 1")
	}
	return nil
}

func (f *plotFlags) alterAxes(drawn figure.Figure) (_ figure.Figure, err error) {
	alter := func(name string, axis *figure.Axis, label, scale string) {
		if f.changed(name + "-label") {
			axis.Label = label
		}
		switch {
		case scale == "":
		case scale != "linear" && scale != "log":
			err = usageErrorf("%w", input.Unknown("scale", scale, []string{"linear", "log"}))
		case axis.Names != nil:
			err = usageErrorf("the %s axis of %s cannot be %s: it has names", name, drawn.Name, scale)
		case scale == "log" && axis.Min <= 0:
			err = usageErrorf("the %s axis of %s cannot be log: it reaches down to 0", name, drawn.Name)
		default:
			axis.Log = scale == "log"
		}
	}
	drawn = drawn.WithAxes(func(x, y *figure.Axis) {
		alter("x", x, f.xLabel, f.xScale)
		alter("y", y, f.yLabel, f.yScale)
	})
	return drawn, err
}

func (a *app) writeFigure(drawn figure.Figure, f *plotFlags) error {
	var file bytes.Buffer
	if err := drawn.Write(&file, figure.Format(f.format), f.size); err != nil {
		return err
	}
	return a.writePlotted(&file, drawn.Title, drawn.Caption, f)
}

func (a *app) writePlotted(file *bytes.Buffer, title, caption string, f *plotFlags) error {
	for _, warning := range f.labels.Warnings() {
		a.warn(warning)
	}
	write := func(w io.Writer) error {
		_, err := file.WriteTo(w)
		return err
	}
	if f.out == "" {
		return write(a.stdout)
	}
	if err := (outFile{f.out, f.overwrite}).write(write); err != nil {
		return err
	} else if a.json {
		return a.printJSON(plotAnswer{f.out, title, caption})
	}
	_, err := fmt.Fprintln(a.stdout, text.Printable(title+". "+caption))
	return err
}

// A lengthFlag is a length on paper.
type lengthFlag vg.Length

func (*lengthFlag) Type() string   { return "length" }
func (*lengthFlag) String() string { return "" }

func (l *lengthFlag) Set(value string) error {
	digits := strings.TrimRight(value, "mcinpt")
	number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	length := vg.Length(number) * map[string]vg.Length{"": vg.Millimeter, "mm": vg.Millimeter, "cm": vg.Centimeter, "in": vg.Inch, "pt": 1}[value[len(digits):]]
	if err != nil || !(length > 0 && length <= 200*vg.Inch) { // the largest page of a PDF
		return usageErrorf("give a length up to 200in, as in 85mm, 8.5cm, 3.3in or 240pt")
	}
	*l = lengthFlag(length)
	return nil
}
