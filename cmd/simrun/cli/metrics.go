package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

// printRun prints a row of the runs table as JSON, with a key for each added column after the others.
func (a *app) printRun(run *traces.Run) error {
	var row bytes.Buffer
	encoder := json.NewEncoder(&row)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(run); err != nil {
		return err
	}
	object := bytes.TrimSuffix(row.Bytes(), []byte("}\n"))
	columns := a.addedColumns(run)
	layout := traces.NewLayout(nil, columns...)
	for _, m := range columns {
		value, _ := layout.Cell(run, layout.Find(m.Name)).MarshalJSON() // it cannot fail
		object = fmt.Appendf(object, ",%q:%s", m.Name, value)
	}
	return a.printJSON(json.RawMessage(append(object, '}')))
}

func addJobFigures(s sheet, m *traces.Metrics) {
	if m.MeanResponseTime != nil {
		s.rowf("response time", "mean %v; median %v; 95%% within %v; 99%% within %v", units.Seconds(*m.MeanResponseTime),
			units.Seconds(*m.P50ResponseTime), units.Seconds(*m.P95ResponseTime), units.Seconds(*m.P99ResponseTime))
	}
	if m.MeanJobSlowdown != nil {
		s.rowf("slowdown", "mean %.4g", *m.MeanJobSlowdown)
	}
	s.rowf("jobs", "%s of %s done", text.Count(*m.JobsDone, ""), text.Count(*m.Jobs, ""))
	if m.JobDeadlinesMet != nil {
		s.rowf("on time", "%.4g%% of the jobs with a deadline", 100**m.JobDeadlinesMet)
	}
	if m.Throughput != nil {
		s.row("throughput", compare.Rate(*m.Throughput))
	}
	if m.Fairness != nil {
		s.rowf("fairness", "%.4g among users; 1 is even", *m.Fairness)
	}
}

func (a *app) addOwnFigures(s sheet, run *traces.Run) {
	for _, m := range a.addedColumns(run) {
		if x, applies := run.Own[m.Name]; applies && m.Unit == "" {
			s.rowf(m.Name, "%.6g", x)
		} else if applies {
			s.rowf(m.Name, "%.6g %s", x, m.Unit)
		}
	}
}

// addedColumns returns the user's metrics, and then those of the run's countable resources.
func (a *app) addedColumns(run *traces.Run) []traces.Metric {
	columns := slices.Clip(a.catalog.Metrics.Columns)
	for _, name := range slices.Sorted(maps.Keys(run.Own)) {
		if !a.catalog.Metrics.Has(name) {
			columns = append(columns, traces.Metric{Name: name})
		}
	}
	return columns
}
