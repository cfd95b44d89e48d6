package results

import (
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/units"
)

// A run is a row of the runs table.
type run struct {
	Run       int64     `json:"run"`
	Broker    string    `json:"broker"`
	Settings  []string  `json:"settings"`
	OfSweep   bool      `json:"of_sweep"`
	HasTables bool      `json:"tables"`
	State     string    `json:"state"`
	Error     string    `json:"error,omitempty"`
	Warnings  []string  `json:"warnings"`
	Summary   []reading `json:"summary"`
	Figures   []reading `json:"figures"` // all that apply
	Rivals    []rival   `json:"rivals"`  // the runs on its instance that ended well
	Catalog   []string  `json:"catalog"` // the brokers that could be run on it
	Command   string    `json:"command"` // that makes it again
	Export    string    `json:"export"`  // the command that prints its row
}

type reading struct {
	Name  string  `json:"name"`
	Title string  `json:"title"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
	Text  string  `json:"text"` // rounded, in a multiple of the unit that suits it
}

type rival struct {
	Broker string `json:"broker"`
	Run    int64  `json:"run"`
}

func (s *server) run(taken *snapshot, query url.Values) (*run, error) {
	id, err := count(query, "run")
	if err != nil {
		return nil, err
	}
	manifest := &taken.result.Manifest
	if int64(id) >= manifest.Runs {
		return nil, view.Errorf(http.StatusBadRequest, "%s has no run %d: its runs are 0 to %d", taken.dir, id, manifest.Runs-1)
	}
	answer := &run{Run: int64(id), OfSweep: isSweep(manifest), HasTables: manifest.Trace, State: "missing", Command: s.repeatCommand(taken, int64(id))}
	answer.Export = s.env.Command("export", taken.dir, "runs")
	if warning := manifest.ModelWarning(); warning != "" {
		answer.Warnings = []string{warning}
	}
	if taken.sweep == nil {
		return answer, nil
	}
	row, isFinished := taken.sweep.Run(answer.Run)
	if !isFinished {
		return answer, nil
	}
	answer.describe(row, taken.sweep.Factors())
	answer.Catalog = definition.Names(s.env.Catalog.Brokers)
	for _, name := range compare.Metrics(manifest.Metrics...) {
		if m, err := taken.metric(compare.Options{Metric: name}); err != nil {
			return nil, err
		} else if value := row.Value(name); !math.IsNaN(value) {
			answer.Figures = append(answer.Figures, reading{name, figure.MetricTitle(m), value, m.Unit, written(m, value)})
		}
	}
	answer.Summary = summary(answer.Figures, compare.Metrics(manifest.Metrics...)[:len(manifest.Metrics)])
	return answer, nil
}

func (r *run) describe(row compare.Run, factors []compare.Parameter) {
	r.Broker, r.State = row.Broker(), stateOf(row)
	if failure := row.Failure(); failure != nil {
		r.Error = failure.Error
	}
	for _, p := range factors {
		if cell := row.Cell(p); cell.Kind != "" && (p.Path != "repeat" || r.OfSweep || cell.Integer > 0) {
			r.Settings = append(r.Settings, strings.TrimSpace(p.Path+" = "+cell.String()+" "+p.Unit))
		}
	}
	for _, warning := range row.Warnings() {
		r.Warnings = append(r.Warnings, warning.Message)
	}
	if row.IsUnfinished() {
		r.Warnings = append(r.Warnings, "not all tasks are done, and lost tasks flatter a makespan")
	}
	for _, other := range row.Rivals() {
		if other.Failure() == nil {
			r.Rivals = append(r.Rivals, rival{other.Broker(), other.ID()})
		}
	}
}

// summary picks the figures to lead with.
func summary(all []reading, own []string) (picked []reading) {
	find := func(name string) reading {
		if i := slices.IndexFunc(all, func(r reading) bool { return r.Name == name }); i >= 0 {
			return all[i]
		}
		return reading{}
	}
	names := []string{"makespan", "lower_bound", "tasks_done", "utilization", "mean_wait", "energy", "cost", "hit_ratio", "deadlines_missed", "vms"}
	if find("arrival_span").Value > 0 {
		names = append([]string{"mean_response_time", "p95_response_time", "jobs_done"}, names...)
	}
	for _, name := range []string{"bytes_moved", "attempts_failed", "preemptions", "migrations", "jobs_sold"} {
		if find(name).Value > 0 {
			names = append(names, name)
		}
	}
	for _, name := range append(slices.DeleteFunc(names, func(name string) bool { return slices.Contains(own, name) }), own...) {
		r := find(name)
		if whole, isPart := map[string]string{"tasks_done": "tasks", "jobs_done": "jobs"}[name]; isPart {
			r.Text += " of " + find(whole).Text
		}
		if r.Name != "" {
			picked = append(picked, r)
		}
	}
	return picked
}

// written rounds a figure as `simrun run` does.
func written(m compare.Metric, value float64) string {
	switch {
	case figure.IsShare(m):
		return strconv.FormatFloat(100*value, 'g', 3, 64) + "%"
	case m.Unit == "s":
		return units.Seconds(value).String()
	case m.Unit == "J":
		return units.Joules(value).String()
	case m.Unit == "B":
		return units.Bytes(value).String()
	case m.Unit == "" && value == math.Trunc(value) && math.Abs(value) < 1e15:
		return text.Count(int64(value), "")
	default:
		return strings.TrimSpace(strconv.FormatFloat(value, 'g', 6, 64) + " " + m.Unit)
	}
}
