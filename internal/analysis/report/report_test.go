package report_test

import (
	"encoding/json"
	"errors"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/report"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/scenario"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// nasty would end a script, open a comment, an element and an attribute, and is a template's action.
const nasty = `</script><!--<img src=x onerror=alert(1)>"'&amp;{{.}}`

func quoted(s string) string { return string(must(json.Marshal(s))) }

func ran(t *testing.T, text string) string {
	dir := filepath.Join(t.TempDir(), "out")
	must(experiment.Run(t.Context(), experiment.Scenario{Text: text}, experiment.Options{Out: dir, Warn: func(string) {}}))
	return dir
}

// swept knows a broker "broken", whose error is nasty.
func swept(t *testing.T, text string, options experiment.SweepOptions) string {
	options.Out, options.Warn = filepath.Join(t.TempDir(), "out"), func(string) {}
	options.Brokers = []brokers.Definition{brokers.Define("broken", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		return brokers.Func(func(*brokers.View) error { return errors.New(nasty) }), nil
	})}
	must(experiment.Sweep(t.Context(), experiment.Scenario{Text: text}, options))
	return options.Out
}

func write(dir string, options report.Options) (string, error) {
	var page strings.Builder
	options.Catalog, options.Program = must(scenario.NewCatalog(nil)), []string{"simrun"}
	err := report.Write(&page, dir, options)
	return page.String(), err
}

// words returns what a reader of a page sees, with single spaces.
func words(page string) string {
	page = regexp.MustCompile(`(?s)<style>.*?</style>|<script.*?</script>|<[^>]*>`).ReplaceAllString(page, " ")
	return strings.Join(strings.Fields(html.UnescapeString(page)), " ")
}

const (
	powered  = "platform: {bandwidth: 100Mbps, hosts: [{name: h, count: 3, cores: 2, power: {idle: 10, busy: 30}}]}\n"
	workflow = powered + "workload: wien2k:n=3\nnoise: 0.2\n"
	grid     = workflow + "sweep: {broker: [heft, olb], workload.n: [2, 4]}\nrepeats: 3\n"
)

func TestPages(t *testing.T) {
	t.Parallel()
	run := func(text string) func(*testing.T) string { return func(t *testing.T) string { return ran(t, text) } }
	sweep := func(text string, options experiment.SweepOptions) func(*testing.T) string {
		return func(t *testing.T) string { return swept(t, text, options) }
	}
	var plain experiment.SweepOptions
	// The first job runs from 0 to 10, and the second from 10 to 15.
	stream := "platform: {hosts: [{name: h, speed: 1}]}\nworkload: {tasks: [{id: a, work: 10, user: ann}, {id: b, work: 5, submit: 2, user: " + quoted(nasty) + "}]}\n"
	for name, c := range map[string]struct {
		result        func(*testing.T) string
		options       report.Options
		want, wantNot []string
	}{
		// It runs for 4 s and, after 3 s without power, for 6 s, at 30 W.
		"a run": {result: run(`
platform: {hosts: [{name: h, speed: 1, power: {idle: 10, busy: 30}}]}
broker: heft
workload: {tasks: [{id: a, work: 6}]}
failures: [{host: h, at: 4, repair: 3}]`),
			want: []string{
				"Makespan 13 s", "Energy 300 J", "Attempts cut short 1", "failed attempt outage critical path", "Attempts that failed, or were killed or preempted 1 4 s 30.8%",
				"Waits for a repair 1 3 s 23.1%", "Planned against simulated.", "Queue length.", "Power.", `"use": "heft"`, " gantt --out gantt.pdf",
			}, wantNot: []string{"aggregated"}},
		"a stream": {result: run(stream), want: []string{
			"Mean response time 11.5 s", "Jobs done 2 of 2", "Distribution of response times.", "ann 1 1 10 s", nasty + " 1 1 13 s", "responses --out responses.pdf",
		}, wantNot: []string{"By kind"}},
		"labels of a run": {result: run(stream), options: report.Options{Color: "user", Labels: []string{"ann=Ann L.", "bob=Bob"}}, want: []string{
			"Colours go by user.", "Ann L. critical path", "Ann L. 1 1 10 s", "gantt --color user --label 'ann=Ann L.'", `The label "bob=Bob" renames nothing`,
		}, wantNot: []string{`"ann=Ann L." renames`}},
		"no task waits": {result: run(powered + "workload: {tasks: [{id: a, work: 1Gf}]}"), want: []string{"Utilisation."}, wantNot: []string{"Queue length"}},
		"two parameters": {result: sweep(workflow+"sweep: {broker: [heft, olb], workload.n: [2, 4], platform.bandwidth: [8Mbps, 80Mbps]}", plain),
			options: report.Options{Metrics: []string{"makespan", "slr"}, Labels: []string{"olb=" + nasty, "workload.n=Width"}},
			want:    []string{"Makespan over Width and platform.bandwidth.", "platform.bandwidth (MB/s)", "Cumulative distribution of SLR.", "Broker Makespan (s) SLR heft", `\begin{tabular}{lrr}`, "table --metric makespan,slr", nasty}},
		"a sweep of streams": {result: sweep(stream+"sweep: {broker: [fcfs, heft]}", plain), want: []string{
			"Brokers by mean_response_time", "Mean response time by user.", "mean response time (s)",
		}, wantNot: []string{"Brokers by makespan"}},
		"a stream without its trace": {result: sweep(stream+"repeats: 2", plain), options: report.Options{Run: new(int64(1))}, want: []string{"ann 1 1 10 s"}},
		"an overload": {result: sweep("platform: {hosts: [{name: h}]}\nworkload: bag:tasks=200,interval=1ms,arrivals=regular\nrepeats: 2", plain),
			want: []string{"The queue grew without bound: 2 runs"}},
		"a window": {result: run(workflow), options: report.Options{Window: timeline.Window{From: 1, To: 2}},
			want: []string{"show only 1 s to 2 s", "gantt --from 1 --to 2"}},
		"no task starts":          {result: run(powered + "workload: {tasks: [{id: a, work: 1, cores: 9}]}"), want: []string{"nothing to draw", "Makespan 0 s"}, wantNot: []string{"Critical path"}},
		"no time":                 {result: run(powered + "workload: {tasks: [{id: a, work: 0}]}"), want: []string{"nothing to draw"}},
		"a lost task":             {result: run(powered + "workload: {tasks: [{id: a, work: 1Gf}, {id: b, work: 1, cores: 9}]}"), want: []string{"rejected or failed: 1 of 2 tasks"}},
		"only traffic":            {result: run(powered + "workload: {transfers: [{id: f, src: h1, dst: h2, bytes: 25MB}]}"), want: []string{"Transfers of the chain 1 2 s 100%"}, wantNot: []string{"Queue length"}},
		"only VMs":                {result: run(powered + "broker: first-fit\nworkload: {vms: [{name: v, speed: 1Gf, lifetime: 60, demand: 0.5}]}"), want: []string{"Virtual machines.", "Power."}},
		"a sweep":                 {result: sweep(grid, plain), want: []string{"A sweep of 2 brokers", "Makespan against workload.n", "Energy against workload.n", "Better/equal/worse in makespan", "Holm p", "Pareto front of makespan and energy", "of 0 to 11"}, wantNot: []string{"Failed runs"}},
		"chosen metrics":          {result: sweep(grid, plain), options: report.Options{Metrics: []string{"slr"}, Baseline: "olb"}, want: []string{"Difference in slr from olb"}, wantNot: []string{"Mean makespan"}},
		"one broker":              {result: sweep(workflow+"repeats: 3", plain), want: []string{"A sweep of 1 broker ", "Mean makespan"}, wantNot: []string{"Better/equal/worse", "Pareto"}},
		"one repeat":              {result: sweep(workflow+"sweep: {broker: [heft, olb]}", plain), want: []string{"On the only instance"}},
		"a part":                  {result: sweep(grid, experiment.SweepOptions{Shards: 2}), want: []string{"Runs 6 of 12"}},
		"failures":                {result: sweep(workflow+"sweep: {broker: [heft, broken]}", plain), want: []string{"Failed runs 1 run failed", nasty, "--run 1"}},
		"only failures":           {result: sweep(workflow+"broker: broken\nrepeats: 2", plain), want: []string{"nothing to compare", "2 runs failed"}},
		"a failed run":            {result: sweep(workflow+"sweep: {broker: [heft, broken]}", plain), options: report.Options{Run: new(int64(1))}, want: []string{"The run failed", nasty}},
		"a run without its trace": {result: sweep(grid, plain), options: report.Options{Run: new(int64(4))}, want: []string{"workload.n = 4, seed 1, repeat 1", "--trace"}},
		"a run with its trace": {result: sweep(grid, experiment.SweepOptions{Trace: true}), options: report.Options{Run: new(int64(7))},
			want: []string{"Run 7, of olb", "Tasks done 9 of 9", "gantt --run 7"}, wantNot: []string{"inferred"}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := c.result(t)
			page := must(write(dir, c.options))
			seen := words(page)
			for _, want := range c.want {
				if !strings.Contains(seen, want) {
					t.Errorf("no %q in: %s", want, seen)
				}
			}
			for _, unwanted := range append(c.wantNot, "NaN", "Inf", "%!", "ZgotmplZ") {
				if strings.Contains(seen, unwanted) {
					t.Errorf("%q in: %s", unwanted, seen)
				}
			}
			if name == "a sweep" && page != must(write(dir, c.options)) {
				t.Error("a second page differs from the first")
			}
		})
	}
}

func TestALargeRunIsAggregatedAndSaysSo(t *testing.T) {
	t.Parallel()
	page := must(write(ran(t, "platform: {hosts: [{name: h, count: 5000}]}\nworkload: bag:tasks=20000"), report.Options{}))
	if seen := words(page); len(page) > 1e6 || !strings.Contains(seen, "the 20,000 bars on 5000 lanes are aggregated") || !strings.Contains(seen, "Means over 800 intervals") {
		t.Errorf("%d bytes: %s", len(page), seen)
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	run, sweep, damaged := ran(t, workflow), swept(t, grid, experiment.SweepOptions{}), ran(t, workflow)
	if err := os.Truncate(must(filepath.Glob(filepath.Join(damaged, "tasks", "*")))[0], 10); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		dir     string
		options report.Options
		want    string
	}{
		{t.TempDir(), report.Options{}, "there is no result here"},
		{damaged, report.Options{}, "cannot read the table"},
		{run, report.Options{Baseline: "heft"}, "are for a sweep"},
		{run, report.Options{Color: "user"}, "cannot colour by user"},
		{run, report.Options{Color: "jbo"}, "job"},
		{run, report.Options{Labels: []string{"heft"}}, "is not NAME=TEXT"},
		{sweep, report.Options{Color: "job"}, "is for one run"},
		{sweep, report.Options{Window: timeline.Window{To: 1}}, "are for one run"},
		{sweep, report.Options{Run: new(int64(12))}, "no finished run 12"},
		{sweep, report.Options{Metrics: []string{"makespam"}}, "makespan"},
		{sweep, report.Options{Baseline: "cpop"}, "cpop"},
		{sweep, report.Options{Pareto: []string{"energy"}}, "two"},
	} {
		if _, err := write(c.dir, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v, want %q", c.options, err, c.want)
		}
	}
}

// named is a run in which a task takes 6 s, its output 2 s and its child 2 s, with a name on all of them.
func named(name string) string {
	return strings.NewReplacer("HOST", quoted(name), "TASK", quoted(name+"a"), "CHILD", quoted(name+"b")).Replace(`
platform: {bandwidth: 1, hosts: [{name: HOST, speed: 1}, {name: other, speed: 1}]}
workload: {tasks: [{id: TASK, work: 6, host: HOST}, {id: CHILD, work: 2, host: other, after: {TASK: 2}}]}`)
}

func nastySweep(t *testing.T) string {
	return swept(t, "workload: bag:tasks=4\nplatform: {hosts: [{name: h}]}\nrepeats: 2\nsweep: {broker: [olb, broken], platform.hosts: [[{name: a}], [{name: "+quoted(nasty)+"}]]}", experiment.SweepOptions{})
}

func TestNamesStayText(t *testing.T) {
	t.Parallel()
	for dir, scripts := range map[string]int{ran(t, named(nasty)): 2, nastySweep(t): 1} {
		page := must(write(dir, report.Options{}))
		if strings.Contains(page, "<img") || strings.Contains(page, "<!--") || strings.Count(page, "</script>") != scripts || !strings.Contains(words(page), nasty) {
			t.Errorf("a name is not text in:\n%s", page)
		}
	}
}
