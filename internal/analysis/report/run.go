package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

func (s *source) runPage(id int64) (*page, error) {
	for row, err := range s.Runs() {
		if err != nil {
			return nil, err
		} else if row.RunID == id {
			return s.pageOf(&row)
		}
	}
	return nil, input.Position{File: s.Dir}.Errorf("it has no finished run %d; its runs table lists those that it has", id)
}

func (s *source) pageOf(row *traces.Run) (*page, error) {
	p := &page{Title: clip(s.labels.Of(row.Broker), 200) + s.onWorkload(), Subtitle: strings.Join(s.settings(row), ", ")}
	var flags []string
	if s.isSweep() {
		p.Title, flags = fmt.Sprintf("Run %d, of %s", row.RunID, clip(s.labels.Of(row.Broker), 200)), []string{"--run", strconv.FormatInt(row.RunID, 10)}
	}
	if warning := s.Manifest.ModelWarning(); warning != "" {
		p.Warnings = []string{sentence(warning)}
	}
	again := section{Title: "Repeat it", Command: s.command("run", flags...)}
	switch {
	case row.Status != traces.StatusOK:
		p.Warnings = append(p.Warnings, "The run failed, and has no figures: "+errorOf(row))
		p.Sections = []section{again, s.scenario()}
		return p, nil
	case !s.Manifest.Trace:
		p.Warnings = append(p.Warnings, "The sweep kept no schedules. For the charts, sweep with --trace, or repeat this run with --out.")
	default:
		r, err := timeline.Read(s.Result, row.RunID, s.Catalog, s.Window)
		if err != nil {
			return nil, err
		}
		p.Subtitle = fmt.Sprintf("%s with %s; %s", text.Count(r.Hosts, "host"), text.Count(r.Cores, "core"), p.Subtitle)
		if err := s.addCharts(p, r, flags); err != nil {
			return nil, err
		}
	}
	jobs, err := s.jobSections(row, flags)
	if err != nil {
		return nil, err
	}
	if compare.IsStream(&row.Metrics) {
		p.Sections = append(jobs, p.Sections...)
	} else {
		p.Sections = append(p.Sections, jobs...)
	}
	sites, err := s.siteSections(row)
	if err != nil {
		return nil, err
	}
	p.Sections = append(p.Sections, sites...)
	for _, warning := range row.Warnings {
		p.Warnings = append(p.Warnings, sentence(warning.Message))
	}
	stopped := slices.ContainsFunc(row.Warnings, func(w traces.Warning) bool { return w.Kind == traces.WarningUnfinished }) // which counts them
	if lost := row.Tasks - row.TasksDone; lost > 0 && !stopped {
		p.Warnings = append(p.Warnings, fmt.Sprintf("Killed, rejected or failed: %s of %s. Lost tasks flatter a makespan.", text.Count(lost, ""), text.Count(row.Tasks, "task")))
	}
	p.Facts = append(headline(&row.Metrics), ownFacts(row, s.Manifest.Metrics)...)
	all := section{Title: "All figures", Folds: []section{{Title: "The row of the runs table", Tables: []table{metricsTable(row, s.Manifest.Metrics)}}}}
	p.Sections = append(p.Sections, all, again, s.scenario())
	return p, nil
}

func errorOf(row *traces.Run) string {
	if row.Error == nil {
		return ""
	}
	return clip(*row.Error, 1000)
}

// settings are what sets a run apart from the others of its sweep, beside its broker.
func (s *source) settings(row *traces.Run) (settings []string) {
	for i, axis := range s.Manifest.Axes {
		if axis.Name != "broker" && axis.Name != "seed" && row.Swept[i].Kind != "" {
			settings = append(settings, axis.Path+" = "+clip(row.Swept[i].String(), 80))
		}
	}
	if settings = append(settings, fmt.Sprint("seed ", row.Seed)); row.Repeat > 0 || s.Manifest.Runs > 1 {
		settings = append(settings, fmt.Sprint("repeat ", row.Repeat))
	}
	return settings
}

func (s *source) addCharts(p *page, r *timeline.Run, flags []string) error {
	colors, err := figure.NewColoring(r, s.Color)
	if err != nil {
		return err
	}
	if r.Windowed {
		p.Warnings = append(p.Warnings, fmt.Sprintf("The charts over time show only %s to %s. All else is of the whole run.", duration(r.Begin), duration(r.End)))
		flags = append(flags, "--from", strconv.FormatFloat(r.Begin, 'g', -1, 64), "--to", strconv.FormatFloat(r.End, 'g', -1, 64))
	}
	schedule := section{Title: "Schedule", Notes: []string{"There is nothing to draw: no task, transfer or VM took any time."}}
	charts := section{Title: "Charts"}
	for _, f := range figure.OfRun(r, colors) {
		if f.Name == "gantt" {
			schedule.Notes, schedule.Gantt = nil, newGantt(r, colors, s.labels, f.Caption)
			if slices.ContainsFunc(r.Panels, func(p timeline.Panel) bool { return p.Heat != nil }) {
				schedule.Gantt.Caption += " For single bars, report on a shorter time with --from and --to."
			}
			own := flags
			if s.Color != "" {
				own = slices.Concat(flags, []string{"--color", s.Color})
			}
			schedule.Gantt.Command = s.plotCommand(f, own)
		} else {
			charts.Pictures = append(charts.Pictures, s.picture(f.Relabel(s.labels), flags...))
		}
	}
	p.Sections = append(p.Sections, schedule)
	if r.Makespan > 0 && r.Path.Steps != nil {
		p.Sections = append(p.Sections, pathSection(r))
	}
	if charts.Pictures != nil {
		p.Sections = append(p.Sections, charts)
	}
	return nil
}
