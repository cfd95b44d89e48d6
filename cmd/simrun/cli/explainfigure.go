package cli

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// An explainFigure is the flags for the figure of two runs.
type explainFigure struct {
	out    outFile
	color  string
	window timeline.Window
	size   figure.Size
}

func (f *explainFigure) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.out.path, "figure", "", "draw both schedules on one clock, with their first different decision, in this SVG, PDF or PNG `file`")
	flags.BoolVar(&f.out.overwrite, "overwrite", false, "replace that file if it exists")
	flags.StringVar(&f.color, "color", "", "colour the figure by `"+strings.Join(figure.Colorings(), "|")+"` (default the first that tells the tasks apart)")
	flags.Var((*secondsFlag)(&f.window.From), "from", "draw the figure from this time")
	flags.Var((*secondsFlag)(&f.window.To), "to", "draw the figure up to this time")
	flags.Var((*lengthFlag)(&f.size.Width), "width", "of the figure, as in 85mm or 3.3in (default 175mm)")
}

func (f *explainFigure) format() figure.Format {
	return figure.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(f.out.path), ".")))
}

func (f *explainFigure) check(command *cobra.Command, task string, sources []string) error {
	own := []string{"overwrite", "color", "from", "to", "width"}
	switch given := slices.IndexFunc(own, command.Flags().Changed); {
	case f.out.path == "" && given >= 0:
		return usageErrorf("--%s goes with --figure", own[given])
	case f.out.path == "":
		return nil
	case task != "":
		return usageErrorf("--figure is of two brokers, and not of a --task")
	case !slices.Contains([]figure.Format{figure.SVG, figure.PDF, figure.PNG}, f.format()):
		return usageErrorf("the name of the figure must end in .svg, .pdf or .png")
	}
	for _, source := range sources {
		if err := (outFile{path: f.out.path}).spare(inputsOf(source)); err != nil {
			return err
		}
	}
	return nil
}

// draw returns what writes the figure, if one is wanted.
func (f *explainFigure) draw(runs []*explain.Run, c *explain.Comparison) (write func() error, _ error) {
	if f.out.path == "" {
		return func() error { return nil }, nil
	}
	drawn, err := explain.Figure([]*timeline.Chart{timeline.NewChart(runs[0].Log()), timeline.NewChart(runs[1].Log())}, f.window, f.color, c.Mark())
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = drawn.Write(&file, f.format(), f.size)
	return func() error {
		return f.out.write(func(w io.Writer) error {
			_, err := file.WriteTo(w)
			return err
		})
	}, err
}
