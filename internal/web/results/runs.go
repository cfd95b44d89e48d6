package results

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"strconv"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// A runList is a page of the runs table.
type runList struct {
	Factors []string    `json:"factors"`
	Metric  metric      `json:"metric"`
	Rows    []listedRun `json:"rows"`
	Paging  paging      `json:"paging"`
	Command string      `json:"command"`
}

type listedRun struct {
	Run      int64    `json:"run"`
	Broker   string   `json:"broker"`
	Settings []string `json:"settings"` // by factor
	State    string   `json:"state"`
	Value    *float64 `json:"value"`
	Error    string   `json:"error,omitempty"`
	Command  string   `json:"command,omitempty"` // that repeats a failure
}

const runsOnPage = 15

// runs takes "sort", a column; "descending"; and "failed", for only those.
func (s *server) runs(taken *snapshot, query url.Values) (*runList, error) {
	sweep, err := taken.where(only(query, "where")["where"])
	if err != nil {
		return nil, err
	}
	m, err := taken.metric(compare.Options{Metric: cmp.Or(query.Get("metric"), sweep.Leading())})
	if err != nil {
		return nil, err
	}
	runs, factors := sweep.Runs(), varying(taken.sweep)
	if query.Has("failed") {
		runs = slices.DeleteFunc(runs, func(run compare.Run) bool { return run.Failure() == nil })
	}
	key, err := sortKey(cmp.Or(query.Get("sort"), "run"), m.Name, factors)
	if err != nil {
		return nil, err
	}
	l := &runList{Metric: taken.describe(m), Command: s.env.Command("export", taken.dir, "runs")}
	if runs, l.Paging, err = pageOf(sorted(runs, key, query.Has("descending")), runsOnPage, query, "page"); err != nil {
		return nil, err
	}
	for _, p := range factors {
		l.Factors = append(l.Factors, p.Path)
	}
	for _, run := range runs {
		row := listedRun{Run: run.ID(), Broker: run.Broker(), State: stateOf(run), Value: stats.Finite(run.Value(m.Name))}
		for _, p := range factors {
			row.Settings = append(row.Settings, run.Cell(p).String())
		}
		if failure := run.Failure(); failure != nil {
			row.Error, row.Command = failure.Error, s.repeatCommand(taken, run.ID())
		}
		l.Rows = append(l.Rows, row)
	}
	return l, nil
}

func (s *server) repeatCommand(taken *snapshot, runID int64) string {
	if !isSweep(&taken.result.Manifest) {
		return s.env.RunCommand("run", taken.dir)
	}
	return s.env.RunCommand("run", taken.dir, "--run", strconv.FormatInt(runID, 10))
}

func stateOf(run compare.Run) string {
	switch {
	case run.Failure() != nil:
		return "failed"
	case run.IsUnfinished():
		return "unfinished"
	default:
		return "ok"
	}
}

// A key is what a run is sorted by: a number, or NaN for null, and then a text.
type key struct {
	number float64
	text   string
}

func sortKey(column, metric string, factors []compare.Parameter) (func(compare.Run) key, error) {
	keys := map[string]func(compare.Run) key{
		"run":    func(run compare.Run) key { return key{number: float64(run.ID())} },
		"broker": func(run compare.Run) key { return key{text: run.Broker()} },
		"state":  func(run compare.Run) key { return key{text: stateOf(run)} },
		"value":  func(run compare.Run) key { return key{number: run.Value(metric)} },
	}
	known := []string{"run", "broker", "state", "value"}
	for _, p := range factors {
		known, keys[p.Path] = append(known, p.Path), func(run compare.Run) key { return keyOf(run.Cell(p)) }
	}
	if keys[column] == nil {
		return nil, input.Position{}.Locate(input.Unknown("column", column, known))
	}
	return keys[column], nil
}

func keyOf(cell traces.Cell) key {
	if number, isNumber := cell.Float(); isNumber {
		return key{number: number}
	} else if cell.Kind == "" {
		return key{number: math.NaN()}
	}
	return key{text: cell.String()}
}

// sorted puts nulls last, and ties in order of run_id, whichever the direction.
func sorted(runs []compare.Run, keyOf func(compare.Run) key, descending bool) []compare.Run {
	var nulls []compare.Run
	var order []int
	keys := make([]key, len(runs))
	for i, run := range runs {
		if keys[i] = keyOf(run); math.IsNaN(keys[i].number) {
			nulls = append(nulls, run)
		} else {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int {
		sign := cmp.Or(cmp.Compare(keys[a].number, keys[b].number), cmp.Compare(keys[a].text, keys[b].text))
		if descending {
			sign = -sign
		}
		return cmp.Or(sign, a-b)
	})
	ranked := make([]compare.Run, 0, len(runs))
	for _, i := range order {
		ranked = append(ranked, runs[i])
	}
	return append(ranked, nulls...)
}
