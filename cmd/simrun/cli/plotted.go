package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/traces"
)

// A subject is what some figures are of.
type subject struct {
	name           string
	figures, flags []string
	// draw returns the figures that have something to show. It may stop at the one wanted, or say why that is empty.
	draw func(dir, wanted string, f *plotFlags) ([]figure.Figure, error)
	// lack is why a figure is missing, where draw does not say.
	lack string
}

func (a *app) subjects() []subject {
	return []subject{
		{"study", []string{"published", "percentages", "leads"}, []string{"claims"}, a.studyFigures, "no claim is a number of that sort"},
		{
			"sweep", []string{"curve", "heatmap", "means", "distribution", "cdf", "differences", "matrix", "pareto", tableName},
			[]string{"metric", "baseline", "maximize", "minimize", "by", "pareto", "broker", "where"}, a.sweepFigures, "no run has a value",
		},
		{
			"run", []string{"gantt", "planned", "utilization", "queue", "vms", "power", "energy", "responses"}, []string{"run", "from", "to", "color"},
			a.runFigures, "it needs two jobs that are done, and the table of jobs, which results of the first release lack",
		},
	}
}

// subjectOf refuses the flags that a figure would ignore.
func (a *app) subjectOf(name string, f *plotFlags) (found subject, err error) {
	var known, foreign []string
	for _, s := range a.subjects() {
		known = append(known, s.figures...)
		if slices.Contains(s.figures, name) {
			found = s
		} else {
			foreign = append(foreign, s.flags...)
		}
	}
	switch flag := slices.IndexFunc(foreign, f.changed); {
	case found.draw == nil:
		return found, usageErrorf("%w", input.Unknown("figure", name, known))
	case flag >= 0:
		return found, usageErrorf("--%s does not go with %s, which is a figure of a %s", foreign[flag], name, found.name)
	case f.changed("by") && name != "curve" && name != "heatmap", f.changed("pareto") && name != "pareto":
		return found, usageErrorf("--by goes only with curve and heatmap, and --pareto only with pareto")
	case f.changed("color") && name != "gantt":
		return found, usageErrorf("--color goes only with gantt")
	}
	return found, nil
}

func nothingToShow(dir, name, why string) error {
	return usageErrorf("%s has nothing to show in %s: %s; without a figure's name, plot lists those that it has", dir, name, why)
}

func (a *app) findFigure(dir, name string, f *plotFlags) (none figure.Figure, err error) {
	found, err := a.subjectOf(name, f)
	if err != nil {
		return none, err
	}
	figures, err := found.draw(dir, name, f)
	if err != nil {
		return none, err
	}
	if i := slices.IndexFunc(figures, func(drawn figure.Figure) bool { return drawn.Name == name }); i >= 0 {
		if found.name == "sweep" { // a comparison has labelled it
			return figures[i], nil
		}
		return figures[i].Relabel(f.labels), nil
	}
	return none, nothingToShow(dir, name, found.lack)
}

func (a *app) studyFigures(dir, _ string, f *plotFlags) ([]figure.Figure, error) {
	folder, err := studies.Saved(dir)
	if err != nil || folder == nil {
		return nil, cmp.Or(err, usageErrorf("%s is not a folder that 'simrun reproduce --out' has made", dir))
	}
	findings, err := folder.Study.Evaluate(folder.Results)
	if err != nil {
		return nil, err
	}
	for _, warning := range slices.Concat(folder.Warnings, findings.Gaps(), findings.Warnings) {
		a.warn(warning)
	}
	return figure.Claims(findings.Claims, f.claims), nil
}

// openResult explains why the folder of a study in several parts is no result itself.
func openResult(dir string) (*traces.Result, error) {
	result, err := traces.Open(dir)
	if err != nil {
		if folder, _ := studies.Saved(dir); folder != nil {
			return nil, usageErrorf("each part of %s has a folder of its own; name one, such as %s", folder.Study.Name, filepath.Join(dir, folder.Study.Parts(false)[0].Name))
		}
	}
	return result, err
}

// comparer returns a sweep, and a way to compare it on a metric that prints each warning once.
func (a *app) comparer(dir string, f *plotFlags) (*compare.Sweep, func(metric string) (*figure.Comparison, error), error) {
	result, err := openResult(dir)
	if err != nil {
		return nil, nil, err
	}
	sweep, err := compare.Open(result)
	if err != nil {
		return nil, nil, err
	}
	if sweep, err = sweep.Where(f.options.Where); err != nil {
		return nil, nil, err
	}
	palette, err := figure.PaletteOf(dir)
	warned := map[string]bool{}
	return sweep, func(metric string) (*figure.Comparison, error) {
		options := f.options
		options.Metric, options.Where = metric, nil
		c, err := figure.Compare(sweep, palette, options, f.brokers...)
		if err != nil {
			return nil, err
		}
		for _, warning := range c.Warnings {
			if !warned[warning] {
				a.warn(warning)
			}
			warned[warning] = true
		}
		return c.WithLabels(f.labels), nil
	}, err
}

func (a *app) sweepFigures(dir, wanted string, f *plotFlags) ([]figure.Figure, error) {
	sweep, compareOn, err := a.comparer(dir, f)
	if err != nil {
		return nil, err
	}
	asked := []string{f.by}
	if wanted == "heatmap" {
		asked = strings.Split(f.by, ",")
	}
	c, err := compareOn(cmp.Or(f.options.Metric, sweep.Leading(asked...)))
	if err != nil {
		return nil, err
	}
	by := sweep.Parameters()
	if f.by != "" {
		by = asked
	} else if wanted == "" || wanted == "curve" && len(by) == 0 {
		by = append(by, sweep.Divisions(figure.MostGroups)...)
	}
	var drawn figure.Figure
	switch {
	case wanted == "":
		return offeredBy(sweep, c, by, f), nil
	case wanted == "pareto":
		drawn, err = c.Front()
	case wanted == "curve" && len(by) != 1:
		err = usageErrorf("say with --by what the curve is against: %s", strings.Join(append(by, "seed", "repeat"), ", "))
	case wanted == "curve":
		drawn, err = c.Curve(by[0])
	case wanted == "heatmap" && len(by) != 2:
		err = usageErrorf("say with --by A,B which two the heat map is over: %s", strings.Join(append(sweep.Parameters(), "seed", "repeat"), ", "))
	case wanted == "heatmap":
		drawn, err = c.Heatmap(by[0], by[1])
	default:
		figures, why := c.Figure(wanted)
		if why != "" {
			return nil, nothingToShow(dir, wanted, why)
		}
		return figures, nil
	}
	return []figure.Figure{drawn}, err
}

// offeredBy returns a sweep's figures to be listed, under the words that draw them.
func offeredBy(sweep *compare.Sweep, c *figure.Comparison, by []string, f *plotFlags) (figures []figure.Figure) {
	for _, path := range by {
		if curve, err := c.Curve(path); err == nil {
			curve.Name = text.ShellWords("curve", "--by", path)
			figures = append(figures, curve)
		}
	}
	for _, pair := range figure.Pairs(sweep.Parameters()) {
		if heatmap, err := c.Heatmap(pair[0], pair[1]); err == nil {
			heatmap.Name = text.ShellWords("heatmap", "--by", pair[0]+","+pair[1])
			figures = append(figures, heatmap)
		}
	}
	figures = append(figures, c.Figures()...)
	if f.options.Pareto == nil && len(c.Overall.Brokers) > 1 {
		figures = append(figures, figure.Figure{Name: "pareto --pareto A,B", Title: "Pareto front of two of: " + strings.Join(sweep.Metrics(), ", ")})
	}
	if table, err := figure.Table(c); err == nil {
		figures = append(figures, figure.Figure{Name: tableName, Title: table.Title + ", as LaTeX"})
	}
	return figures
}

func (a *app) runFigures(dir, wanted string, f *plotFlags) ([]figure.Figure, error) {
	result, err := openResult(dir)
	if err != nil {
		return nil, err
	}
	run, err := chooseRun(result, f.run, f.changed("run"))
	if err != nil {
		return nil, err
	}
	var figures []figure.Figure
	if wanted != "responses" {
		read, err := timeline.Read(result, run, a.catalog, f.window)
		if err != nil {
			return nil, err
		}
		if why := figure.WhyNot(read, wanted); why != "" {
			return nil, nothingToShow(dir, wanted, why)
		}
		colors, err := figure.NewColoring(read, f.color)
		if err != nil {
			return nil, err
		}
		figures = figure.OfRun(read, colors)
	} else if f.changed("from") || f.changed("to") {
		return nil, usageErrorf("--from and --to do not go with responses, which is of the whole run")
	}
	if (wanted == "" || wanted == "responses") && result.Has("jobs") {
		jobs, err := groups.OfRun(result, run)
		if err != nil {
			return nil, err
		}
		figures = append(figures, figure.Responses(jobs)...)
	}
	return figures, a.warnOfRun(result, run)
}

func (a *app) warnOfRun(result *traces.Result, id int64) error {
	if warning := result.Manifest.ModelWarning(); warning != "" {
		a.warn(warning)
	}
	for run, err := range result.Runs() {
		if err != nil {
			return err
		}
		if run.RunID == id {
			for _, warning := range run.Warnings {
				a.warn(warning.Message)
			}
			break
		}
	}
	return nil
}

// offers returns whether a folder has figures of each subject, with the flags given.
func offers(dir string, f *plotFlags) (map[string]bool, error) {
	folder, err := studies.Saved(dir)
	if err != nil {
		return nil, err
	} else if _, err := os.Stat(filepath.Join(dir, traces.ManifestFile)); err != nil && folder != nil {
		return map[string]bool{"study": true}, nil
	}
	result, err := traces.Open(dir)
	if err != nil {
		return nil, err
	}
	oneRun := f.changed("run") || result.Manifest.Runs == 1 && result.Manifest.Trace
	return map[string]bool{"study": folder != nil && !oneRun, "sweep": !oneRun, "run": oneRun}, nil
}

func (a *app) listFigures(ctx context.Context, dir string, f *plotFlags) error {
	if f.changed("out") || f.changed("format") {
		return usageErrorf("name a figure after %s; without one, and without --out and --format, plot lists them", dir)
	}
	offered, err := offers(dir, f)
	if err != nil {
		return err
	}
	entries, sheet := []offeredFigure{}, newSheet(a.stdout)
	for _, s := range slices.DeleteFunc(a.subjects(), func(s subject) bool { return !offered[s.name] }) {
		figures, err := untilInterrupted(ctx, func() ([]figure.Figure, error) { return s.draw(dir, "", f) })
		if err != nil {
			return err
		}
		for _, drawn := range figures {
			entries = append(entries, offeredFigure{drawn.Name, drawn.Title})
		}
	}
	if a.json {
		return a.printJSON(entries)
	} else if len(entries) == 0 {
		sheet.row("There is nothing to draw.")
	}
	for _, e := range entries {
		sheet.row(e.Figure, e.Title)
	}
	return sheet.flush()
}
