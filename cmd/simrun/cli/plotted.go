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
	// draw returns the figures that have something to show. It may stop at the one wanted.
	draw func(dir, wanted string, f *plotFlags) ([]figure.Figure, error)
}

func (a *app) subjects() []subject {
	return []subject{
		{"study", []string{"published", "percentages", "leads"}, []string{"claims"}, a.studyFigures},
		{
			"sweep", []string{"curve", "means", "distribution", "differences", "matrix", "pareto"},
			[]string{"metric", "baseline", "maximize", "minimize", "by", "pareto", "broker"}, a.sweepFigures,
		},
		{"run", []string{"gantt", "planned", "utilization", "queue", "vms", "power", "energy", "responses"}, []string{"run", "from", "to"}, a.runFigures},
	}
}

func (a *app) findFigure(dir, name string, f *plotFlags) (none figure.Figure, err error) {
	var known, foreign []string
	var found subject
	for _, s := range a.subjects() {
		if known = append(known, s.figures...); slices.Contains(s.figures, name) {
			found = s
		} else {
			foreign = append(foreign, s.flags...)
		}
	}
	switch flag := slices.IndexFunc(foreign, f.changed); {
	case found.draw == nil:
		return none, usageErrorf("%w", input.Unknown("figure", name, known))
	case flag >= 0:
		return none, usageErrorf("--%s does not go with %s, which is a figure of a %s", foreign[flag], name, found.name)
	case f.changed("by") && name != "curve", f.changed("pareto") && name != "pareto":
		return none, usageErrorf("--by goes only with curve, and --pareto only with pareto")
	}
	figures, err := found.draw(dir, name, f)
	if err != nil {
		return none, err
	}
	if i := slices.IndexFunc(figures, func(drawn figure.Figure) bool { return drawn.Name == name }); i >= 0 {
		return figures[i], nil
	}
	return none, usageErrorf("%s has nothing to show in %s; without a figure's name, plot lists those that it has", dir, name)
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

func (a *app) sweepFigures(dir, wanted string, f *plotFlags) ([]figure.Figure, error) {
	result, err := openResult(dir)
	if err != nil {
		return nil, err
	}
	sweep, err := compare.Open(result)
	if err != nil {
		return nil, err
	}
	palette, err := figure.PaletteOf(dir)
	if err != nil {
		return nil, err
	}
	options := f.options
	options.Metric = cmp.Or(options.Metric, sweep.Leading(f.by))
	c, err := figure.Compare(sweep, palette, options, f.brokers...)
	if err != nil {
		return nil, err
	}
	for _, warning := range c.Warnings {
		a.warn(warning)
	}
	by := sweep.Parameters()
	if f.by != "" {
		by = []string{f.by}
	} else if wanted == "" || wanted == "curve" && len(by) == 0 {
		by = append(by, sweep.Divisions(figure.MostGroups)...)
	}
	switch {
	case wanted == "pareto":
		front, err := c.Front()
		return []figure.Figure{front}, err
	case wanted == "curve" && len(by) != 1:
		return nil, usageErrorf("say with --by what the curve is against: %s", strings.Join(append(by, "seed", "repeat"), ", "))
	case wanted == "curve":
		curve, err := c.Curve(by[0])
		return []figure.Figure{curve}, err
	case wanted != "":
		return c.Figures(), nil
	}
	var figures []figure.Figure // to be listed, under the words that draw them
	for _, path := range by {
		if curve, err := c.Curve(path); err == nil {
			curve.Name = text.ShellWords("curve", "--by", path)
			figures = append(figures, curve)
		}
	}
	figures = append(figures, c.Figures()...)
	if f.options.Pareto == nil && len(c.Overall.Brokers) > 1 {
		figures = append(figures, figure.Figure{Name: "pareto --pareto A,B", Title: "Pareto front of two of: " + strings.Join(sweep.Metrics(), ", ")})
	}
	return figures, nil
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
		figures = figure.OfRun(read)
	} else if f.changed("from") || f.changed("to") {
		return nil, usageErrorf("--from and --to do not go with responses, which is of the whole run")
	}
	if (wanted == "" || wanted == "responses") && result.HasJobs() {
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
