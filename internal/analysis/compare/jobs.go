package compare

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// The names that divide a run's jobs, where all others divide a sweep's runs.
const (
	byUser = traces.ByUser
	byKind = traces.ByKind
)

func dividesJobs(name string) bool { return name == byUser || name == byKind }

// A jobFigure is a metric of the runs table that a group of jobs has too.
type jobFigure struct {
	name string
	of   func(*traces.Group) *float64
}

func jobFigures() []jobFigure {
	return []jobFigure{
		{responseTime, func(g *traces.Group) *float64 { return g.MeanResponseTime }},
		{"p50_response_time", func(g *traces.Group) *float64 { return g.P50ResponseTime }},
		{"p95_response_time", func(g *traces.Group) *float64 { return g.P95ResponseTime }},
		{"p99_response_time", func(g *traces.Group) *float64 { return g.P99ResponseTime }},
		{"mean_job_slowdown", func(g *traces.Group) *float64 { return g.MeanJobSlowdown }},
		{"job_deadlines_met", func(g *traces.Group) *float64 { return g.JobDeadlinesMet }},
		{"jobs", func(g *traces.Group) *float64 { return new(float64(g.Jobs)) }},
		{"jobs_done", func(g *traces.Group) *float64 { return new(float64(g.JobsDone)) }},
		{"cost", func(g *traces.Group) *float64 { return g.Cost }},
	}
}

// JobMetrics returns the metrics that can be compared by user and by kind.
func JobMetrics() (names []string) {
	for _, figure := range jobFigures() {
		names = append(names, figure.name)
	}
	return names
}

// WithJobs lets the sweep be compared by user and by kind. The groups come in order of run_id, and are read only if needed.
func (s *Sweep) WithJobs(groups iter.Seq2[traces.Group, error]) *Sweep {
	s.jobs, s.divided = groups, map[string]*Sweep{}
	return s
}

// Divisions returns those of user and kind of which the jobs have several, and at most so many.
func (s *Sweep) Divisions(most int) (names []string) {
	for _, name := range []string{byUser, byKind} {
		if divided, err := s.divide([]string{name}); err == nil && len(divided.factor(name).levels) > 1 && len(divided.factor(name).levels) <= most {
			names = append(names, name)
		}
	}
	return names
}

// groupedBy returns the sweep to split by some columns, which must have the metrics.
func (s *Sweep) groupedBy(by []string, metrics ...Metric) (*Sweep, error) {
	division := slices.DeleteFunc([]string{byUser, byKind}, func(name string) bool { return !slices.Contains(by, name) })
	if len(division) == 0 {
		return s, nil
	}
	for _, metric := range metrics {
		if !slices.Contains(JobMetrics(), metric.Name) {
			return nil, input.Position{}.Errorf("%s is a figure of a whole run; by %s, compare one of %s", metric.Name, division[0], strings.Join(JobMetrics(), ", "))
		}
	}
	return s.divide(division)
}

// divide returns a sweep that has a row for each group of each run's jobs, with their figures.
// A run that has no job of a group has no row there, unless it failed.
func (s *Sweep) divide(division []string) (*Sweep, error) {
	by := strings.Join(division, ",")
	if d := s.divided[by]; d != nil {
		return d, nil
	}
	d := &Sweep{manifest: s.manifest, layout: s.layout, roster: s.roster}
	for _, name := range JobMetrics() {
		d.metrics = append(d.metrics, measure{name: name})
	}
	for _, f := range s.factors {
		d.factors = append(d.factors, factor{name: f.name, levels: f.levels})
	}
	for _, name := range division {
		d.factors = append(d.factors, factor{name: name})
	}
	if err := d.addGroups(s, by); err != nil {
		return nil, err
	} else if len(d.rows) == 0 {
		return nil, input.Position{}.Errorf("no finished run has jobs with a %s; %s", strings.Join(division, " and a "), map[string]string{
			byUser:               "a log, the key user of a task, or that of an entry of a mix gives them one",
			byKind:               "a job's kind is the name of its entry of a mix",
			traces.ByUserAndKind: "compare by one of the two",
		}[by])
	}
	for _, r := range s.rows {
		if r.failed {
			d.addRow(s, r, nil, slices.Repeat([]int32{everyLevel}, len(division)))
		}
	}
	slices.SortStableFunc(d.rows, byInstance)
	s.divided[by] = d
	return d, nil
}

func (s *Sweep) addGroups(whole *Sweep, by string) error {
	runs := make([]row, len(whole.rows))
	for _, r := range whole.rows {
		runs[r.index] = r
	}
	own, numbers := s.factors[len(whole.factors):], map[string]int32{}
	for group, err := range whole.jobs {
		if err != nil {
			return err
		}
		index, known := slices.BinarySearch(whole.runIDs, group.RunID)
		if !known || group.By != by {
			continue
		}
		levels := make([]int32, len(own))
		for i := range own {
			f, cell := &own[i], traces.Cell{}
			if name := map[string]*string{byUser: group.User, byKind: group.Kind}[f.name]; name != nil {
				cell = traces.Cell{Kind: traces.Text, Text: *name}
			}
			key := fmt.Sprint(f.name, cell.Kind, cell.Text)
			if _, known := numbers[key]; !known {
				numbers[key], f.levels = int32(len(f.levels)), append(f.levels, cell)
			}
			levels[i] = numbers[key]
		}
		s.addRow(whole, runs[index], &group, levels)
	}
	return nil
}

// addRow adds a group of a run of the whole sweep. A failed run has a nil group.
func (s *Sweep) addRow(whole *Sweep, run row, group *traces.Group, levels []int32) {
	for i, figure := range jobFigures() {
		value := math.NaN()
		if group != nil && figure.of(group) != nil {
			value = valueOf(traces.Cell{Kind: traces.Number, Number: *figure.of(group)})
		}
		s.metrics[i].values = append(s.metrics[i].values, value)
	}
	for i := range s.factors {
		if f := &s.factors[i]; i < len(whole.factors) {
			f.ids = append(f.ids, whole.factors[i].ids[run.index])
		} else {
			f.ids = append(f.ids, levels[i-len(whole.factors)])
		}
	}
	run.index, run.unfinished = int32(len(s.rows)), group != nil && group.JobsDone < group.Jobs
	s.rows = append(s.rows, run)
}

// Level names a value of a column to group by.
func Level(column string, value traces.Cell) string {
	switch {
	case value.Kind == "" && dividesJobs(column):
		return "(none)"
	case value.String() == "":
		return "null"
	default:
		return value.String()
	}
}
