package results

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/web/view"
	"github.com/gridloom/gridloom/traces"
)

// Round-robin gives the one task to the slow host, for 6, 2 and 4 s in runs 0-2. HEFT takes half as long, in runs 3-5.
const slowAndFast = `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 2Gf}]}
workload: {tasks: [{id: a, work: 1Gf}]}
sweep:
  broker: [round-robin, heft]
  workload.tasks.a.work: [6Gf, 2Gf, 4Gf]
`

const work = "workload.tasks.a.work"

type broken struct{}

func (broken) Decide(*brokers.View) error { return errors.New("out of order") }

var own = []define.Definition{
	brokers.Define("broken", "", func(struct{}, *brokers.Env) (brokers.Broker, error) { return broken{}, nil }),
	define.Metric(events.Metric{Name: "answer", Unit: "W", HigherIsBetter: true, Measure: func(*events.Observer, *entities.Platform) events.Figure {
		return func(traces.Metrics) float64 { return 42 }
	}}),
}

// A site is the routes over an empty folder.
type site struct {
	*testing.T
	mux *http.ServeMux
}

func newSite(t *testing.T) site {
	t.Chdir(t.TempDir())
	catalog, err := scenario.NewCatalog(own)
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, http.NewServeMux()}
	Routes(s.mux, &view.Env{Catalog: catalog, Program: []string{"simrun"}})
	return s
}

func (s site) sweep(text string, options experiment.SweepOptions) {
	s.Helper()
	if options.Definitions, options.Warn = own, func(string) {}; options.Out == "" {
		options.Out = "out"
	}
	if _, err := experiment.Sweep(s.Context(), experiment.Scenario{Text: text}, options); err != nil {
		s.Fatal(err)
	}
}

func (s site) get(route string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	s.mux.ServeHTTP(w, httptest.NewRequestWithContext(s.Context(), http.MethodGet, "/api/view/results/"+route, nil))
	return w
}

func ask[T any](s site, route string) (answer T) {
	s.Helper()
	w := s.get(route)
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != http.StatusOK {
		s.Fatalf("%s: %d %s: %v", route, w.Code, w.Body, err)
	}
	return answer
}

func check[T any](s site, name string, want, got T) {
	s.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		s.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func each[T, U any](all []T, of func(T) U) (values []U) {
	for _, one := range all {
		values = append(values, of(one))
	}
	return values
}

func meansOf(l line) (means []float64) {
	for _, e := range l.Means {
		if e.Mean != nil {
			means = append(means, *e.Mean)
		}
	}
	return means
}

func TestASweepIsFilteredAndGrouped(t *testing.T) {
	s := newSite(t)
	s.sweep(slowAndFast, experiment.SweepOptions{})
	o := ask[overview](s, "sweep?dir=out")
	check(s, "factors", []factor{{work, "flop", 3, work + " (Gflop)", []string{"2000000000", "4000000000", "6000000000"}, []string{"2", "4", "6"}}}, o.Factors)
	check(s, "the first metrics", []metric{{Name: "makespan", Title: "Makespan", Unit: "s"}, {Name: "answer", Title: "Answer", Unit: "W", HigherIsBetter: true, IsOwn: true}}, o.Metrics[:2])

	c := ask[comparison](s, "comparison?dir=out")
	check(s, "means", [][]float64{{4}, {2}}, each(c.Chart.Lines, meansOf))
	check(s, "heft's runs", []dot{{1, 3, 3}, {1, 4, 1}, {1, 5, 2}}, c.Chart.Lines[1].Dots)
	check(s, "losses, of 6 s to 3 s", map[string][]compare.Loss{"round-robin": {{Rival: "heft", RunID: 0, RivalRun: 3}}}, c.Overall.Losses)

	c = ask[comparison](s, "comparison?dir=out&by="+work+"&where=broker=heft&where="+work+"=2Gf&where="+work+"=6Gf")
	check(s, "means from left to right", [][]float64{{1, 3}}, each(c.Chart.Lines, meansOf))
	check(s, "their runs", []dot{{0, 4, 1}, {1, 3, 3}}, c.Chart.Lines[0].Dots)
	check(s, "the colour", 1, c.Chart.Lines[0].Color)
	check(s, "groups", []string{"workload_tasks_a_work = 6000000000", "workload_tasks_a_work = 2000000000"}, each(c.Groups, func(g group) string { return g.Label }))
	check(s, "the command", "simrun compare out --metric makespan --by "+work+" --where broker=heft --where "+work+"=2Gf --where "+work+"=6Gf", c.Command)
	check(s, "the chart's command", strings.Replace(c.Command, "compare out", "plot out curve", 1)+" --out curve.pdf", c.Picture.Command)
	check(s, "the user's metric", [][]float64{{42}, {42}}, each(ask[comparison](s, "comparison?dir=out&metric=answer").Chart.Lines, meansOf))
}

func TestPointsByUserAreOfTheirJobs(t *testing.T) {
	s := newSite(t)
	// One core serves ann from 0 to 4 and from 9 to 11, and bob from 4 to 9.
	s.sweep(`
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: a, user: ann, work: 4}, {id: b, user: bob, work: 5, submit: 1}, {id: c, user: ann, work: 2, submit: 3}]}
sweep: {broker: [fcfs], seed: [1, 2]}`, experiment.SweepOptions{})
	check(s, "divisions", []string{"user"}, ask[overview](s, "sweep?dir=out").Divisions)
	c := ask[comparison](s, "comparison?dir=out&by=user&where=seed=2")
	check(s, "users", []string{"ann", "bob"}, c.Chart.Scale.Names)
	check(s, "points", []dot{{0, 1, (4 + 8) / 2}, {1, 1, 8}}, c.Chart.Lines[0].Dots)
}

func TestAGrowingSweepIsReadAgainOnlyForNews(t *testing.T) {
	s := newSite(t)
	s.sweep(slowAndFast, experiment.SweepOptions{Shards: 2})
	half := ask[overview](s, "sweep?dir=out")
	s.sweep(slowAndFast, experiment.SweepOptions{})
	c := ask[comparison](s, "comparison?dir=out&version="+half.Version)
	check(s, "finished and missing", []int{3, 3}, []int{half.Finished, c.Missing})
	check(s, "the warning", "the sweep is incomplete: it lacks 3 of its 6 runs; run it again to finish it", c.Warnings[0])
	for _, name := range []string{"means", "table"} {
		if p := ask[picture](s, "figure?dir=out&where=broker=heft&figure="+name+"&version="+half.Version); !strings.Contains(p.Caption, "The sweep is incomplete. Only the runs with broker = heft.") {
			t.Errorf("%s looks final: %s", name, p.Caption)
		}
	}
	check(s, "a run that is to come", "missing", ask[run](s, "run?dir=out&run=1&version="+half.Version).State)
	whole := ask[overview](s, "sweep?dir=out")
	check(s, "finished and missing", []int{6, 0}, []int{whole.Finished, ask[comparison](s, "comparison?dir=out&version="+whole.Version).Missing})

	if err := os.RemoveAll(filepath.Join("out", "runs")); err != nil {
		t.Fatal(err)
	}
	check(s, "without runs", 0, ask[overview](s, "sweep?dir=out").Finished)
}

func TestRunsAreSortedAndPaged(t *testing.T) {
	s := newSite(t)
	s.sweep(strings.Replace(slowAndFast, "heft]", "heft, broken]", 1)+"repeats: 2", experiment.SweepOptions{})
	ids := func(query string) []int64 {
		return each(ask[runList](s, "runs?dir=out&"+query).Rows, func(r listedRun) int64 { return r.Run })
	}
	check(s, "6, 4, 3, 2, 2 and 1 s, then failures", []int64{0, 1, 4, 5, 6, 7, 2, 3, 10, 11, 8, 9, 12, 13, 14}, ids("sort=value&descending"))
	check(s, "beyond the last page", []int64{15, 16, 17}, ids("sort=value&page=9"))
	check(s, "by work", []int64{8, 10, 6}, ids("sort="+work+"&where=broker=heft&where=repeat=0"))
	failed := ask[runList](s, "runs?dir=out&failed&where="+work+"=2Gf")
	check(s, "failures", []string{"simrun run out --run 14", "simrun run out --run 15"}, each(failed.Rows, func(r listedRun) string { return r.Command }))
	if r := ask[run](s, "run?dir=out&run=14"); r.State != "failed" || !strings.Contains(r.Error, "out of order") || r.Error != failed.Rows[0].Error || r.Summary != nil {
		t.Errorf("a failed run is %+v", r)
	}
	check(s, "rivals", []rival{{"round-robin", 3}}, ask[run](s, "run?dir=out&run=9").Rivals)
}

func TestARunHasItsFigures(t *testing.T) {
	s := newSite(t)
	s.sweep(slowAndFast, experiment.SweepOptions{Trace: true})
	r := ask[run](s, "run?dir=out&run=3")
	check(s, "settings", []string{work + " = 6000000000 flop", "seed = 1", "repeat = 0"}, r.Settings)
	check(s, "summary", []string{"Makespan 3 s", "Lower bound 3 s", "Tasks done 1 of 1", "Utilization 50%", "Mean wait 0 s", "Answer 42 W"},
		each(r.Summary, func(r reading) string { return r.Title + " " + r.Text }))
	pictures := ask[[]picture](s, "run/figures?dir=out&run=3")
	check(s, "figures", []string{"gantt", "planned", "utilization"}, each(pictures, func(p picture) string { return p.Name }))
	check(s, "the command", "simrun plot out gantt --run 3 --out gantt.pdf", pictures[0].Command)
}

func TestFiguresTakeOnlyTheirOwnFlags(t *testing.T) {
	s := newSite(t)
	s.sweep(slowAndFast+"repeats: 2", experiment.SweepOptions{})
	for query, want := range map[string]string{
		"figure=cdf&by=repeat&label=heft=Ours":      "cdf --metric makespan --label heft=Ours --out cdf.pdf",
		"figure=heatmap&by=repeat," + work:          "heatmap --metric makespan --by repeat," + work + " --out heatmap.pdf",
		"figure=pareto&pareto=makespan,answer":      "pareto --metric makespan --pareto makespan,answer --out pareto.pdf",
		"figure=curve&where=broker=heft&by=" + work: "curve --metric makespan --by " + work + " --where broker=heft --out curve.pdf",
	} {
		p := ask[picture](s, "figure?dir=out&"+query)
		if p.Command != "simrun plot out "+want || !strings.HasPrefix(p.SVG, "<svg") || strings.Contains(query, "Ours") != strings.Contains(p.SVG, ">Ours<") {
			t.Errorf("%s: got %s and %.100s", query, p.Command, p.SVG)
		}
	}
	p := ask[picture](s, "figure?dir=out&figure=table&metric=makespan,answer")
	check(s, "the best, with ties", [][]bool{{false, false, true}, {false, true, true}}, p.Bold)
	check(s, "the table", [][]string{{"round-robin", "4.000", "42.00"}, {"heft", "2.000", "42.00"}}, p.Table.Rows)
}

func TestAResultOfFormat1Opens(t *testing.T) {
	old, err := filepath.Abs("../../../cmd/simrun/cli/testdata/format1")
	if err != nil {
		t.Fatal(err)
	}
	s := newSite(t)
	if err := os.CopyFS(".", os.DirFS(old)); err != nil {
		t.Fatal(err)
	}
	check(s, "3 workloads, 2 brokers and 2 repeats", 12, ask[overview](s, "sweep?dir=result").Finished)
	if c := ask[comparison](s, "comparison?dir=result&by=workload"); len(c.Groups) != 3 || !strings.Contains(c.Warnings[0], "older rules") {
		t.Errorf("got %d groups, and the warnings %q", len(c.Groups), c.Warnings)
	}
	if pictures := ask[[]picture](s, "run/figures?dir=result&run=0"); !slices.ContainsFunc(pictures, func(p picture) bool { return p.Name == "power" }) {
		t.Error("its hosts drew power, and there is no figure of that")
	}
}

func TestASearchHasItsSweeps(t *testing.T) {
	s := newSite(t)
	s.sweep(slowAndFast, experiment.SweepOptions{Out: "tuned/rounds/001"})
	check(s, "begun", folder{Kind: "search", Parts: []part{{"rounds/001", "tuned/rounds/001", 6}}}, ask[folder](s, "folder?dir=tuned"))
	check(s, "a round", folder{Kind: "sweep", Whole: "tuned"}, ask[folder](s, "folder?dir=tuned/rounds/001"))
}

func TestBadQuestions(t *testing.T) {
	s := newSite(t)
	s.sweep(slowAndFast, experiment.SweepOptions{})
	for route, want := range map[string]string{
		"sweep?dir=../out":                       "within the served folder",
		"folder?dir=nothing":                     "no result here",
		"study?dir=out":                          "reproduce --out",
		"comparison?dir=out&metric=makespam":     "did you mean",
		"comparison?dir=out&by=seed,repeat":      "one parameter",
		"comparison?dir=out&where=seed=2":        "no finished run has seed=2",
		"comparison?dir=out&groups=-1":           "whole number",
		"runs?dir=out&sort=colour":               "unknown column",
		"run?dir=out&run=6":                      "0 to 5",
		"run/figures?dir=out":                    "--trace",
		"figure?dir=out&figure=pie":              "no figure",
		"figure?dir=out&figure=heatmap":          "over two",
		"figure?dir=out&figure=table&metric=,":   "takes one metric",
		"figure?dir=out&figure=means&metric=a,b": "takes one metric",
	} {
		if w := s.get(route); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), want) {
			t.Errorf("%s: got %d %s, want %s", route, w.Code, w.Body, want)
		}
	}
}

func TestThinningKeepsTheExtremes(t *testing.T) {
	var dots []dot
	for run := range int64(101) {
		dots = append(dots, dot{Run: run, Value: float64(run * 37 % 101)})
	}
	check(site{T: t}, "quartiles", []float64{0, 25, 50, 75, 100}, each(thin(dots, 5), func(d dot) float64 { return d.Value }))
}

func TestNobodyWaitsForWorkThatIsNoLongerWanted(t *testing.T) {
	lock, release := newTurn(), make(chan struct{})
	ctx, cancel := context.WithCancel(t.Context())
	_, err := inTurn(ctx, lock, func() (int, error) {
		cancel()
		<-release
		panic("which must free the turn")
	})
	close(release)
	next, _ := inTurn(t.Context(), lock, func() (int, error) { return 2, nil })
	if !errors.Is(err, context.Canceled) || next != 2 {
		t.Errorf("got %v, and then %d", err, next)
	}
}
