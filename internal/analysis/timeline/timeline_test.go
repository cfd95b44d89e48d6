package timeline_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/traces"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func simulate(t *testing.T, s experiment.Scenario) *traces.Result {
	dir := filepath.Join(t.TempDir(), "out")
	must(experiment.Run(t.Context(), s, experiment.Options{Out: dir, Warn: func(string) {}}))
	return must(traces.Open(dir))
}

func load(result *traces.Result, window timeline.Window) (*timeline.Run, error) {
	return timeline.Read(result, 0, must(scenario.NewCatalog(nil)), window)
}

func read(t *testing.T, text string) *timeline.Run {
	return must(load(simulate(t, experiment.Scenario{Text: text}), timeline.Window{}))
}

func steps(r *timeline.Run) (lines []string) {
	for _, s := range r.Path.Steps {
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%.6g-%.6g %v %s: %v", s.Start, s.Finish, s.Kind, s.Name, s.Tie), ": "))
	}
	return lines
}

func same[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A core does 1 flop a second, and a link carries 1 byte.
const threeHosts = "network: ideal\nplatform: {bandwidth: 1, hosts: [{name: h, count: 3, speed: 1}]}\n"

const failing = `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: a, work: 10}]}
failures: [{host: h, at: 4, repair: 3}]`

// At the limit, a has waited since it was preempted at 3, and c since it came at 1. Its child d is not ready.
func TestAStoppedRunKeepsItsQueue(t *testing.T) {
	r := read(t, `
broker: srpt
until: 4
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: a, work: 10}, {id: b, work: 2, submit: 3}, {id: c, work: 20, submit: 1}, {id: d, work: 1, submit: 1, after: [c]}]}`)
	same(t, timeline.Series{Times: []float64{0, 1, 3, 4}, Values: []float64{0, 1, 2}}, r.Queued)
	same(t, nil, steps(r))
	same(t, timeline.Bar{Kind: timeline.Preempted, Finish: 3, Height: 1, Name: "a", Detail: "h, ended: preempted", Owners: timeline.Owners{timeline.ByJob: "a", timeline.ByTask: "a"}}, r.Panels[0].Bars[0])
}

func TestCriticalPath(t *testing.T) {
	for name, c := range map[string]struct {
		scenario string
		want     []string
	}{
		"the later input, not the longer parent": {threeHosts + `workload: {tasks: [
			{id: a, work: 2, host: h1}, {id: b, work: 5, host: h2}, {id: c, work: 1, host: h3, after: {a: 6, b: 1}}]}
broker: heft`,
			[]string{"0-2 task a: data", "2-8 transfer a->c: data", "8-9 task c"}},
		"a parent, though a stranger ends with it": {threeHosts + `workload: {tasks: [
			{id: x, work: 3, host: h1}, {id: a, work: 3, host: h2}, {id: y, work: 3, host: h3}, {id: b, work: 1, host: h1, after: [a]}]}`,
			[]string{"0-3 task a: parent", "3-4 task b"}},
		"its own input, though another's arrives with it": {`
network: ideal
broker: heft
platform: {bandwidth: 1, hosts: [{name: h, count: 3, speed: 1, cores: 2}]}
workload: {tasks: [{id: a, work: 1, host: h1}, {id: b, work: 2, host: h2},
  {id: c, work: 9, host: h3, after: {a: 4}}, {id: d, work: 1, host: h3, after: {b: 3}}]}`,
			[]string{"0-1 task a: data", "1-5 transfer a->c: data", "5-14 task c"}},
		"a wait for a core leads to what held it": {threeHosts + `workload: {tasks: [
			{id: a, work: 1, host: h2}, {id: x, work: 6, host: h1}, {id: b, work: 2, host: h1, after: [a]}]}`,
			[]string{"0-6 task x: held its cores", "6-8 task b"}},
		"a queue's head holds up what would fit": {`
broker: fcfs
platform: {hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: a, work: 5, host: h1}, {id: b, work: 1, host: h1}, {id: c, work: 9, host: h2}]}`,
			[]string{"0-5 task a: ahead in the queue", "5-14 task c"}},
		// OLB keeps h2 for b from when x ends, and places c once b has run.
		"a task of no length, for which a host was kept": {`
network: exclusive
broker: olb
platform: {bandwidth: 1, hosts: [{name: h, count: 2, speed: 1}]}
workload: {tasks: [{id: a, work: 1, host: h1}, {id: x, work: 5, host: h2},
  {id: b, work: 0, host: h2, after: {a: 3}}, {id: c, work: 4, host: h2, after: {a: 2}}]}`,
			[]string{"0-5 task x: held its cores", "5-8 transfer a->b: data", "8-8 task b: held its cores", "8-10 transfer a->c: data", "10-14 task c"}},
		"a late arrival": {threeHosts + `workload: {tasks: [{id: a, work: 1, submit: 2}, {id: b, work: 1, submit: 10}]}`,
			[]string{"2-10 not yet submitted b", "10-11 task b"}},
		"a failure": {failing, []string{"0-4 failed attempt a: retry", "4-7 wait for a repair a", "7-17 task a"}},
		"staging": {threeHosts + `workload: {tasks: [{id: a, work: 1, host: h1,
			stage_in: [{file: in, bytes: 2, home: h2}], stage_out: [{file: out, bytes: 4, home: h3}]}]}`,
			[]string{"0-2 transfer in: data", "2-3 task a: data", "3-7 transfer out"}},
		"listed traffic": {threeHosts + `workload: {tasks: [{id: a, work: 1}], transfers: [{id: f, src: h1, dst: h2, bytes: 3, start: 5}]}`,
			[]string{"0-5 not yet submitted f", "5-8 transfer f"}},
		"tasks that take no time": {threeHosts + `workload: {tasks: [
			{id: a, work: 2}, {id: b, work: 0, after: [a]}, {id: c, work: 0, after: [b]}, {id: d, work: 1, after: [c]}]}`,
			[]string{"0-2 task a: parent", "2-2 task b: parent", "2-2 task c: parent", "2-3 task d"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := read(t, strings.ReplaceAll(c.scenario, "\t", " "))
			same(t, c.want, steps(r))
			same(t, false, r.Path.Inferred)
		})
	}
}

func TestWithoutItsWorkloadThePathIsInferred(t *testing.T) {
	file := filepath.Join(t.TempDir(), "w.dot")
	if err := os.WriteFile(file, []byte(`digraph { a [size=2]; b [size=3]; a -> b }`), 0o666); err != nil {
		t.Fatal(err)
	}
	result := simulate(t, experiment.Scenario{Text: "platform: {hosts: [{name: h, speed: 1}]}", Workload: file})
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	r := must(load(result, timeline.Window{}))
	same(t, []string{"0-2 task a: parent", "2-5 task b"}, steps(r))
	same(t, true, r.Path.Inferred)
}

func TestAFailureInEveryFigure(t *testing.T) {
	r := read(t, failing)
	same(t, []timeline.Bar{
		{Kind: timeline.Failed, Critical: true, Finish: 4, Height: 1, Name: "a", Detail: "h, ended: failure", Owners: timeline.Owners{timeline.ByJob: "a", timeline.ByTask: "a"}},
		{Kind: timeline.Task, Critical: true, Start: 7, Finish: 17, Height: 1, Name: "a", Detail: "h, waited 7 s, attempt 2", Owners: timeline.Owners{timeline.ByJob: "a", timeline.ByTask: "a"}},
		{Kind: timeline.Outage, Start: 4, Finish: 7, Height: 1, Name: "h"},
	}, r.Panels[0].Bars)
	same(t, timeline.Series{Times: []float64{0, 4, 7, 17}, Values: []float64{1, 0, 1}}, r.Busy)
	same(t, timeline.Series{Times: []float64{0, 4, 7, 17}, Values: []float64{0, 1, 0}}, r.Queued)
}

func TestAWindow(t *testing.T) {
	result := simulate(t, experiment.Scenario{Text: failing})
	r := must(load(result, timeline.Window{From: 5, To: 9}))
	same(t, 2, len(r.Panels[0].Bars))
	same(t, timeline.Series{Times: []float64{5, 7, 9}, Values: []float64{0, 1}}, r.Busy)
	if _, err := load(result, timeline.Window{From: 17}); err == nil || !strings.Contains(err.Error(), "from 0 s to 17 s") {
		t.Errorf("a window after the end gave %v", err)
	}
}

func TestTasksShareTheLaneOfATimeSharedCore(t *testing.T) {
	r := read(t, "platform: {hosts: [{name: h, speed: 1, sharing: time}]}\nworkload: {tasks: [{id: a, work: 1}, {id: b, work: 2}]}")
	var got [][4]float64
	for _, b := range r.Panels[0].Bars {
		got = append(got, [4]float64{b.Start, b.Finish, b.Top, b.Height})
	}
	same(t, [][4]float64{{0, 2, 0.125, 0.375}, {0, 3, 0.5, 0.375}}, got)
	same(t, timeline.Series{Times: []float64{0, 3}, Values: []float64{1}}, r.Busy)
}

func integral(s timeline.Series) (sum float64) {
	for i, value := range s.Values {
		sum += value * (s.Times[i+1] - s.Times[i])
	}
	return sum
}

func near(t *testing.T, what string, want, got, tolerance float64) {
	t.Helper()
	if !(math.Abs(want-got) <= tolerance*math.Abs(want)+1e-9) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// The figures are made from the detail tables, and must add up to the runs table, which the engine sums by itself.
func TestFiguresAgreeWithTheRun(t *testing.T) {
	const platform = "\nplatform: {bandwidth: 100Mbps, hosts: [{name: h, count: 6, cores: 3, speed: 5Gf, power: {idle: 40, busy: 100}%s}]}\n"
	for name, c := range map[string]struct{ text, host string }{
		"copies":      {"broker: hdbs\nnoise: 0.2\nworkload: wien2k:n=20", ""},
		"failures":    {"broker: heft\nworkload: wien2k:n=20\nfailures: [{mtbf: 30, repair: 5}]", ""},
		"time-shared": {"broker: round-robin\nworkload: wien2k:n=30", ", sharing: time"},
		"exclusive":   {"broker: min-min\nnetwork: exclusive\nworkload: wien2k:n=20", ""},
		"many":        {"broker: olb\nworkload: bag:tasks=17000", ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := read(t, c.text+fmt.Sprintf(platform, c.host))
			at := r.Begin
			for _, s := range r.Path.Steps {
				near(t, "the start of "+s.Name, at, s.Start, 1e-11)
				at = s.Finish
			}
			near(t, "the path's length", r.Makespan, at-r.Begin, 1e-11)
			busy := *r.Utilization * 18 * r.Makespan
			near(t, "busy time", busy, integral(r.Busy), 1e-9)
			near(t, "energy", *r.Energy, integral(r.Watts), 1e-9)
			near(t, "computing energy", *r.EnergyCompute, integral(r.WorkingWatts), 1e-9)
			if r.AttemptsFailed == 0 {
				near(t, "waiting time", *r.MeanWait*float64(r.Tasks), integral(r.Queued), 1e-9)
			}
			cores, area := r.Panels[0], 0.0
			has := func(kind timeline.Kind) bool {
				return slices.ContainsFunc(cores.Bars, func(b timeline.Bar) bool { return b.Kind == kind })
			}
			same(t, [3]bool{name == "copies", name == "failures", name == "many"}, [3]bool{has(timeline.Copy), has(timeline.Failed), cores.Heat != nil})
			if cores.Heat != nil {
				for _, cell := range cores.Heat.Busy {
					area += float64(cell) / 255 * float64(cores.Heat.LanesPerRow) * r.Makespan / float64(cores.Heat.Columns)
				}
				near(t, "the heat map's area", busy, area, 1.0/255)
			}
		})
	}
}

func TestOwnersAreThoseOfTheWholeRun(t *testing.T) {
	t.Parallel()
	// Only the first task of ann's, from 0 to 2, and its output, from 2 to 4, are in the window.
	result := simulate(t, experiment.Scenario{Text: `
platform: {bandwidth: 1, hosts: [{name: h, count: 2, speed: 1}]}
workload:
  mix:
    - {name: k10, tasks: [{id: a_1, work: 2, host: h1, user: ann}, {id: a_2, work: 2, host: h2, user: ann, after: {a_1: 2}}]}
    - {name: k9, tasks: [{id: b0, work: 1, submit: 20, user: bo}]}`})
	r := must(load(result, timeline.Window{To: 3}))
	same(t, []timeline.Owner{{Name: "k9", Tasks: 1}, {Name: "k10", Tasks: 2}}, r.Owners[timeline.ByKind])
	same(t, []timeline.Owner{{Name: "ann", Tasks: 2}, {Name: "bo", Tasks: 1}}, r.Owners[timeline.ByUser])
	same(t, []timeline.Owner{{Name: "a", Tasks: 2}, {Name: "b0", Tasks: 1}}, r.Owners[timeline.ByTask])
	same(t, 2, len(r.Panels))
	for _, p := range r.Panels {
		owners := p.Bars[0].Owners
		same(t, []string{"k10", "ann", "a"}, []string{owners[timeline.ByKind], owners[timeline.ByUser], owners[timeline.ByTask]})
	}
}
