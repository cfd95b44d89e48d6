// Package report writes a run, a sweep or a study as one HTML page that needs nothing else.
package report

import (
	"cmp"
	"io"
	"path/filepath"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/studies"
	"github.com/gridloom/gridloom/traces"
)

// Options are the choices of [Write].
type Options struct {
	Catalog *scenario.Catalog
	Program []string // how to start simrun, for the commands that the page shows

	Run    *int64 // the run of a sweep to show, in place of the sweep
	Window timeline.Window
	Color  string // of the Gantt chart: one of figure.Colorings, or empty for the default

	Labels []string // as NAME=TEXT
	labels *figure.Labels

	Metrics  []string // by default all that tell the runs apart
	Baseline string
	Pareto   []string // by default the first metric against energy, cost and bytes moved

	Maximize, Minimize []string
}

// A source is a result, and how to show it.
type source struct {
	Options
	*traces.Result
	path    string // absolute, so that commands work from any folder
	palette figure.Palette
}

// Write writes the page of the result or study in dir. The same folder gives the same bytes.
func Write(w io.Writer, dir string, options Options) error {
	var err error
	if options.labels, err = figure.NewLabels(options.Labels); err != nil {
		return err
	}
	p, err := build(dir, options)
	if err != nil {
		return err
	}
	for _, warning := range options.labels.Warnings() {
		p.Warnings = append(p.Warnings, sentence(warning))
	}
	return p.write(w)
}

func build(dir string, options Options) (*page, error) {
	study, err := studies.Saved(dir)
	if err != nil {
		return nil, err
	} else if study != nil && options.Run == nil {
		if err := options.suit(false); err != nil {
			return nil, err
		}
		return studyPage(dir, study, options)
	}
	s, err := open(dir, options)
	if err != nil && study != nil {
		return nil, input.Position{File: dir}.Errorf("each part of %s numbers its own runs; name its folder, such as %s", study.Study.Name, filepath.Join(dir, study.Study.Parts(false)[0].Name))
	} else if err != nil {
		return nil, err
	}
	oneRun := options.Run != nil || !s.isSweep()
	if err := options.suit(oneRun); err != nil {
		return nil, err
	} else if oneRun {
		return s.runPage(*cmp.Or(options.Run, new(int64)))
	}
	if s.palette, err = figure.PaletteOf(dir); err != nil {
		return nil, err
	}
	return s.sweepPage(newBudget(1))
}

// suit refuses options that the page would ignore.
func (o Options) suit(oneRun bool) error {
	switch {
	case oneRun && (o.Metrics != nil || o.Baseline != "" || o.Pareto != nil || o.Maximize != nil || o.Minimize != nil):
		return input.Position{}.Errorf("--metric, --baseline, --maximize, --minimize and --pareto are for a sweep, and this page is of one run")
	case !oneRun && o.Window != (timeline.Window{}):
		return input.Position{}.Errorf("--from and --to are for one run; choose it with --run")
	case !oneRun && o.Color != "":
		return input.Position{}.Errorf("--color is for one run; choose it with --run")
	}
	return nil
}

func (s *source) isSweep() bool { return s.Manifest.Command != nil }

func open(dir string, options Options) (s *source, err error) {
	s = &source{Options: options}
	if s.Result, err = traces.Open(dir); err != nil {
		return nil, err
	}
	s.path, err = filepath.Abs(dir)
	return s, err
}

// command is a line for a POSIX shell that applies simrun to the result.
func (s *source) command(verb string, args ...string) string {
	return text.ShellWords(s.Program...) + " " + text.ShellWords(append([]string{verb, s.path}, args...)...)
}
