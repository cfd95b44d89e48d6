package search

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
	"github.com/gridloom/gridloom/traces"
)

func load(t *testing.T, text string) (*scenario.Resolver, scenario.Document) {
	t.Helper()
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	resolver := scenario.NewResolver(catalog, nil)
	d, err := resolver.Load(scenario.Source{Text: text})
	if err != nil {
		t.Fatal(err)
	}
	return resolver, d
}

func options(dir string, settings, jobs int) Options {
	return Options{sweep.Options{Out: dir, Jobs: jobs, Warn: func(string) {}}, settings}
}

func tune(t *testing.T, text, metric string, o Options) (*Tuning, error) {
	t.Helper()
	resolver, d := load(t, text)
	return Tune(t.Context(), resolver, d, compare.Options{Metric: metric}, o)
}

func number(t *testing.T, setting *config.Node, path string) float64 {
	t.Helper()
	if setting.Get(path) == nil {
		t.Fatalf("%s lacks %s", setting, path)
	}
	x, err := strconv.ParseFloat(setting.Get(path).Text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

// Young (1974): with a checkpoint of 10 s and a failure every 2,000 s, the best interval is √(2·10·2000) = 200 s.
// At half or twice that, a task takes only 2.5% longer.
func TestTuneFindsYoungsInterval(t *testing.T) {
	t.Parallel()
	const text = `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: t, work: 100000}]}
failures: [{host: h, mtbf: 2000, repair: 1}]
recovery: {checkpoint: 2000, checkpoint_time: 10, retries: 100000}
tune: {recovery.checkpoint: {from: 2, to: 5000, scale: log}}
repeats: 8`
	dir := t.TempDir()
	found, err := tune(t, text, "makespan", options(dir, 30, 2))
	if err != nil {
		t.Fatal(err)
	}
	if best := number(t, found.Best, "recovery.checkpoint"); best < 120 || best > 330 || found.Verdict != Better {
		t.Errorf("the best interval is %v, and %s", best, found.Verdict)
	}
	if whole := int64(found.Settings*8 + 60); found.Runs >= whole {
		t.Errorf("it has made %d runs, which would do for every setting on every repeat", found.Runs)
	}
	judged, err := traces.Open(filepath.Join(dir, JudgedFolder))
	if err != nil {
		t.Fatal(err)
	}
	for run, err := range judged.Runs() {
		if err != nil || run.Repeat < 8 {
			t.Fatalf("it is judged on repeat %d, which the search has seen: %v", run.Repeat, err)
		}
	}

	// It resumes, on other workers, to the same end.
	for _, lost := range []string{JudgedFolder, "rounds/003", "rounds/007"} {
		if err := os.RemoveAll(filepath.Join(dir, lost)); err != nil {
			t.Fatal(err)
		}
	}
	again, err := tune(t, text, "makespan", options(dir, 30, 1))
	if err != nil || again.Best.String() != found.Best.String() || *again.Tuned.Mean != *found.Tuned.Mean || again.Runs != found.Runs {
		t.Errorf("it resumes to %+v, from %+v: %v", again, found, err)
	}
}

// Six tasks of 10 s take 20 s on three hosts, and no less on four or five. Of equal settings the first wins, and fcfs has no book_links.
func TestTuneTriesASmallSpaceWhole(t *testing.T) {
	t.Parallel()
	found, err := tune(t, `
platform: {hosts: [{name: h, count: 1}]}
workload: {tasks: [{id: t, count: 6, work: 10Gf}]}
tune: {platform.hosts.h.count: 1..5, broker: [fcfs, heft], broker.book_links: [false, true]}`, "makespan", options(t.TempDir(), 50, 0))
	if err != nil {
		t.Fatal(err)
	}
	if found.Best.String() != "{broker: fcfs, platform.hosts.h.count: 3}" || found.Settings != 5*3 || *found.Difference.Mean != 20-60 || found.Random {
		t.Errorf("the best is %s: %+v", found.Best, found)
	}
}

// A walltime of 5 s would end the run sooner, by killing its task.
func TestTuneDropsSettingsThatLeaveWorkUndone(t *testing.T) {
	t.Parallel()
	found, err := tune(t, `
platform: {hosts: [{name: h}]}
workload: {tasks: [{id: t, work: 10Gf}]}
tune: {workload.tasks.t.walltime: [5, 20]}`, "makespan", options(t.TempDir(), 50, 0))
	if err != nil || found.Verdict != Unchanged {
		t.Errorf("%+v, %v", found, err)
	}
}

func TestTuneRefusesBeforeItSearches(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"", "makespan", "nothing to tune"},
		{"tune: {dispatch.delay: {from: 1min, to: 60}}", "makespan", "scenario:2: the range of dispatch.delay is empty"},
		{"tune: {dispatch.delay: {from: 2, to: 1}}", "makespan", "is empty"},
		{"tune: {dispatch.delay: []}", "makespan", "has no values"},
		{"tune: {broker: [heft]}", "makespan", "only one value"},
		{"tune: {broker: [heft, hfet]}", "makespan", `unknown broker "hfet"`},
		{"tune: {noise: {from: 0, to: 1, scale: log}}", "makespan", "must start above 0"},
		{"tune: {seed: 1..9}", "makespan", "cannot be tuned"},
		{"tune: {noise: [0, 1]}\nsweep: {noise: [2]}", "makespan", "both swept and tuned"},
		{"tune: {noise: [0, 1]}", "energy", "energy is null"},
		{"tune: {noise: [0, 1]}", "makspan", "unknown metric"},
	} {
		dir := t.TempDir()
		_, err := tune(t, "workload: {tasks: [{id: t, work: 1}]}\n"+c[0], c[1], options(dir, 10, 0))
		if _, searched := os.Stat(filepath.Join(dir, "rounds")); err == nil || !strings.Contains(err.Error(), c[2]) || searched == nil {
			t.Errorf("%s: got %v, want %q and no round", c[0], err, c[2])
		}
	}
}

// record writes a run of chains of tasks of 10 s, on a machine with a core for each.
func record(t *testing.T, dir string, chains, depth int, makespan float64) string {
	t.Helper()
	var tasks []string
	for i := range chains * depth {
		parent := ""
		if i%depth > 0 {
			parent = fmt.Sprintf(`"t%d"`, i-1)
		}
		tasks = append(tasks, fmt.Sprintf(`{"name": "t%d", "parents": [%s], "runtime": 10}`, i, parent))
	}
	path := filepath.Join(dir, fmt.Sprintf("%dx%d.json", chains, depth))
	text := fmt.Sprintf(`{"workflow": {"makespan": %v, "machines": [{"nodeName": "m", "cpu": {"count": %d}}], "tasks": [%s]}}`, makespan, chains, strings.Join(tasks, ","))
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// With an interval of 2 s and a delay of 30 s, the last chain begins 2 s after each other, and each of its tasks takes 42 s.
func TestCalibrateRecoversTheTimesOfDispatch(t *testing.T) {
	t.Parallel()
	var files []string
	for _, shape := range [][2]int{{1, 4}, {20, 1}, {10, 2}, {2, 2}, {15, 3}, {18, 1}} {
		files = append(files, record(t, t.TempDir(), shape[0], shape[1], float64(2*(shape[0]-1)+42*shape[1])))
	}
	resolver, d := load(t, "")
	found, err := Calibrate(t.Context(), resolver, d, files, []string{"dispatch.interval", "dispatch.delay={from: 0, to: 100}"}, options(t.TempDir(), 60, 0))
	if err != nil {
		t.Fatal(err)
	}
	interval, delay := number(t, found.Fit, "dispatch.interval"), number(t, found.Fit, "dispatch.delay")
	if math.Abs(interval-2) > 0.2 || math.Abs(delay-30) > 3 || *found.ErrorHeldOut > 0.05 || found.Records[0].Before != 40 {
		t.Errorf("the fit is %s, with an error of %v: %+v", found.Fit, *found.ErrorHeldOut, found.Records)
	}
}

// One record needs a delay of 10 s, and the other of 90 s. Each is predicted by the other's.
func TestARecordIsHeldOutOfItsOwnFit(t *testing.T) {
	t.Parallel()
	files := []string{record(t, t.TempDir(), 1, 1, 20), record(t, t.TempDir(), 2, 1, 100)}
	resolver, d := load(t, "")
	found, err := Calibrate(t.Context(), resolver, d, files, []string{"dispatch.delay=[10, 50, 90]"}, options(t.TempDir(), 10, 0))
	if err != nil {
		t.Fatal(err)
	}
	if got := []float64{*found.Records[0].HeldOut, *found.Records[1].HeldOut, *found.ErrorHeldOut}; !slices.Equal(got, []float64{100, 20, (4 + 0.8) / 2}) {
		t.Errorf("the predictions and their median error are %v", got)
	}
}

func TestCalibrateRefusesWhatItCannotFit(t *testing.T) {
	t.Parallel()
	good, unrecorded := record(t, t.TempDir(), 1, 1, 20), record(t, t.TempDir(), 1, 1, 0)
	for want, c := range map[string]struct {
		text        string
		files, keys []string
	}{
		"records neither":          {"", []string{unrecorded}, nil},
		"has no recorded makespan": {"", []string{good, unrecorded}, nil},
		"given twice":              {"", []string{good, good}, nil},
		"the same record":          {"", []string{good, record(t, t.TempDir(), 1, 1, 20)}, nil},
		"give it a range":          {"", []string{good}, []string{"noise"}},
		"leave sweep out":          {"sweep: {noise: [0, 1]}", []string{good}, nil},
	} {
		resolver, d := load(t, c.text)
		if _, err := Calibrate(t.Context(), resolver, d, c.files, c.keys, options(t.TempDir(), 10, 0)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// A failure strikes about one run in ten, so with most seeds it spares the early repeats. It spares all 42 in one case of 70.
func TestTuneSeesARareEvent(t *testing.T) {
	t.Parallel()
	for seed := range 4 {
		found, err := tune(t, fmt.Sprintf(`
seed: %d
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: t, work: 1000}]}
failures: [{host: h, mtbf: 10000, repair: 1}]
recovery: {checkpoint: 100, checkpoint_time: 1}
tune: {recovery.checkpoint: [200, 2000]}`, seed), "makespan", options(t.TempDir(), 10, 0))
		if err != nil || !found.Random || found.Repeats != leastJudged {
			t.Errorf("seed %d: %+v, %v", seed, found, err)
		}
	}
}

func TestTuneSpendsItsBudgetOnWholeNumbers(t *testing.T) {
	t.Parallel()
	found, err := tune(t, `
platform: {hosts: [{name: h, count: 1}]}
workload: {tasks: [{id: t, count: 6, work: 10Gf}]}
tune: {platform.hosts.h.count: 1..7, workload.tasks.t.count: 5..11}`, "makespan", options(t.TempDir(), 40, 0))
	if err != nil || found.Settings < 39 {
		t.Errorf("%+v, %v", found, err)
	}
}
