package story

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/gantt"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/web/view"
)

// Round-robin runs a on fast from 0 to 2, sends its output until 8, and runs b on slow until 12. HEFT runs both on fast, until 4.
const chain = `
platform: {bandwidth: 1, hosts: [{name: fast, speed: 2}, {name: slow, speed: 1}]}
workload: {tasks: [{id: a, work: 4}, {id: b, work: 4, after: {a: 6}}]}
`

// A site is the routes over an empty folder.
type site struct {
	*testing.T
	env *view.Env
	mux *http.ServeMux
}

func newSite(t *testing.T) site {
	t.Chdir(t.TempDir())
	s := site{t, &view.Env{Program: []string{"simrun"}}, http.NewServeMux()}
	var err error
	s.env.Catalog, err = scenario.NewCatalog(nil)
	s.check(err)
	Routes(s.mux, s.env)
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) same(want, got any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("(-want +got):\n%s", diff)
	}
}

func (s site) run(out, broker, text string, decisions bool) {
	s.Helper()
	_, err := experiment.Run(s.Context(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{Out: out, Overwrite: true, Decisions: decisions, Warn: func(string) {}})
	s.check(err)
}

func (s site) ask(route string) *httptest.ResponseRecorder {
	for {
		w := httptest.NewRecorder()
		if s.mux.ServeHTTP(w, httptest.NewRequestWithContext(s.Context(), http.MethodGet, "/api/view/story/"+route, nil)); w.Code != http.StatusAccepted {
			return w
		}
	}
}

func get[T any](s site, route string) (answer T) {
	s.Helper()
	w := s.ask(route)
	if w.Code != http.StatusOK {
		s.Fatalf("%s: %d %s", route, w.Code, w.Body)
	}
	s.check(json.Unmarshal(w.Body.Bytes(), &answer))
	return answer
}

func (s site) expectRefusal(route, words string) {
	s.Helper()
	if w := s.ask(route); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), words) {
		s.Errorf("%s: want 400 with %q, got %d %.300s", route, words, w.Code, w.Body)
	}
}

func TestTwoRunsOfASweepWithoutTables(t *testing.T) {
	s := newSite(t)
	text := chain + "sweep: {broker: [round-robin, heft], platform.bandwidth: [1, 2]}"
	_, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: text}, experiment.SweepOptions{Out: "out", Warn: func(string) {}})
	s.check(err)
	offered := get[choices](s, "choices?dir=out")
	s.same([]any{int64(0), int64(2), "heft"}, []any{offered.A, *offered.B, offered.ForA[1].Broker})
	s.same([]instance{{"platform.bandwidth = 1, seed 1, repeat 0", 0, 2}, {"platform.bandwidth = 2, seed 1, repeat 0", 1, 3}}, offered.Instances)

	const runs = "?dir=out&a=0&b=2"
	t.Setenv("TMPDIR", ".") // where it must leave nothing
	g := get[gap](s, "gap"+runs)
	s.same([]explain.Part{{Cause: explain.Computing, A: 6, B: 4, Gap: 2}, {Cause: explain.Transfers, A: 6, Gap: 6}}, g.Parts)
	s.same([]any{&mark{0, "first different decision"}, "simrun explain out --run 0 --run 2 --metric makespan --decisions"}, []any{g.Mark, g.Command})
	entries, err := os.ReadDir(".")
	s.check(err)
	s.same(1, len(entries))

	c := get[chart](s, "chart"+runs)
	var panels []string
	for _, p := range c.Data.Panels {
		panels = append(panels, fmt.Sprint(p.Title, p.Bars.Task, p.Bars.Finish))
	}
	s.same([]string{"round-robin: Cores[a b] [2 12]", "heft: Cores[a b] [2 4]"}, panels[:2])
	s.same([]string{"b"}, get[gantt.Data](s, "window"+runs+"&from=9&to=10").Panels[0].Bars.Task)
	s.same([]string{"a"}, get[gantt.Data](s, "window"+runs+"&lanes=0,1").Panels[0].Bars.Task)

	s.same([]explain.TaskName{{Job: "a", Task: "b"}}, get[[]explain.TaskName](s, "search"+runs+"&q=B"))
	told := get[task](s, "task"+runs+"&task=b")
	s.same([][]waited{{{explain.Parents, 2}, {explain.Transfers, 6}}, {{explain.Parents, 2}}}, [][]waited{told.Tales[0].Waited, told.Tales[1].Waited})
	s.same([][]float64{{8}, {2}}, [][]float64{told.Bars.Panels[0].Bars.Start, told.Bars.Panels[1].Bars.Start})
	s.same(true, strings.Contains(get[task](s, "task"+runs+"&task=z").Tales[1].Error, `no task "z"`))

	s.same(true, strings.Contains(s.ask("figure"+runs+"&format=svg").Body.String(), ">first different decision<"))
	s.same("%PDF", s.ask("figure" + runs + "&format=pdf&from=3&to=9").Body.String()[:4])
	for route, words := range map[string]string{
		"gap?dir=out&a=0&b=3": "differ in platform", "gap?dir=out&a=0": "no second run", "gap?dir=out&a=0&b=9": "no finished run 9", "choices?dir=out&a=9": "no finished run 9",
		"chart?dir=out&a=x": "number of a run", "chart?dir=../out": "within the served folder", "gap" + runs + "&dir2=none": "no result here",
		"gap" + runs + "&metric=cost": "unknown metric", "chart" + runs + "&color=user": "cannot colour by user", "window" + runs + "&from=NaN": "must be a number",
		"window" + runs + "&from=3&to=2": "before", "figure" + runs + "&format=gif": "unknown format", "figure" + runs + "&format=svg&from=99": "from 0 s to 12 s",
	} {
		s.expectRefusal(route, words)
	}
}

func TestTwoFoldersOfWhichOneChanges(t *testing.T) {
	s := newSite(t)
	s.run("mine", "round-robin", chain, true)
	s.run("other", "heft", chain, false)
	s.same(true, get[choices](s, "choices?dir=mine").B == nil)
	s.same(int64(0), *get[choices](s, "choices?dir=mine&dir2=other").B)
	const route = "gap?dir=mine&a=0&dir2=other&b=0"
	g := get[gap](s, route)
	s.same([]any{8.0, true, "simrun explain mine other --run 0 --run 0 --metric makespan --decisions"}, []any{g.Total.Gap, g.HasDecisions, g.Command})
	s.run("other", "round-robin", chain, true)
	s.same("round-robin (first) and round-robin (second) tie, with a makespan of 12 s.", get[gap](s, route).Verdict)
}

func TestAResultOfFormat1(t *testing.T) {
	old, err := filepath.Abs("../../../cmd/simrun/cli/testdata/format1")
	s := newSite(t)
	s.check(err)
	s.check(os.CopyFS(".", os.DirFS(old)))
	const runs = "?dir=result&a=0&b=2"
	g := get[gap](s, "gap"+runs)
	s.same([]any{false, "first different start"}, []any{g.HasDecisions, g.Mark.Label})
	s.same(true, slices.ContainsFunc(g.Warnings, func(w string) bool { return strings.Contains(w, "could not be made again") }))
	s.same("split", get[task](s, "task"+runs+"&task=left").Tales[0].Story.LastParent)

	// Without its workload, a run still has its timeline.
	s.check(os.Remove("tasks.csv"))
	s.same(true, slices.Contains(get[chart](s, "chart?dir=result&a=1").Data.Panels[0].Bars.Task, "left"))
	s.same(true, strings.Contains(s.ask("task?dir=result&a=1&task=left").Body.String(), "tasks.csv"))
}

// Ten cores run 4,500 tasks of one kind and then as many of another, of 1 s each.
func TestManyBarsAreAggregatedInColour(t *testing.T) {
	s := newSite(t)
	s.run("out", "fcfs", `
platform: {hosts: [{name: h, cores: 10, speed: 1}]}
workload: {mix: [{name: early, use: bag, tasks: 4500, distribution: constant, work: 1}, {name: late, use: bag, tasks: 4500, distribution: constant, work: 1}]}`, true)
	c := get[chart](s, "chart?dir=out")
	heat := c.Data.Panels[0].Heat
	layer := heat.Layers[0]
	s.same([]any{"early", "late", byte(255)}, []any{c.Data.Shades[layer.Shades[0]].Label, c.Data.Shades[layer.Shades[heat.Columns-1]].Label, slices.Min(layer.Cells)})
	drawn := s.ask("figure?dir=out&b=0&format=svg").Body.String()
	s.same([]bool{true, true}, []bool{strings.Contains(drawn, ">100% in use<"), strings.Contains(drawn, ">late<")})
	near := get[gantt.Data](s, "window?dir=out&from=100.25&to=102.75").Panels[0]
	s.same([]any{true, 30}, []any{near.Heat == nil, len(near.Bars.Task)})
}

func TestTheCacheKeepsWhatFits(t *testing.T) {
	s := newSite(t)
	c := &cache{env: s.env, mostRows: 5} // two runs of two tasks
	load := func(query string) []*timeline.Log {
		for {
			_, logs, err := c.subjectOf(httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/?"+query, nil), false)
			if err == nil || hasFailed(t.Context(), err) {
				s.check(err)
				return logs
			}
		}
	}
	for _, dir := range []string{"x", "y", "z"} {
		s.run(dir, "heft", chain, true)
	}
	x, y := load("dir=x")[0], load("dir=y")[0]
	s.same(true, slices.Equal(load("dir=x&dir2=y&b=0"), []*timeline.Log{x, y}))
	load("dir=y")
	load("dir=z")
	s.same([]bool{true, false}, []bool{load("dir=y")[0] == y, load("dir=x")[0] == x})
}
