package experiment_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

// Task a takes 20, 10 and 2 s against its walltime of 5. Task wide fits only the host of 2 cores.
const warnedSweep = `
platform: {hosts: [{name: h, speed: 1, cores: 1}]}
workload: {tasks: [{id: a, work: 20, walltime: 5}, {id: wide, work: 1, cores: 2}]}
sweep: {platform.hosts.0.speed: [1, 2, 10], platform.hosts.0.cores: [2, 1]}`

func TestAResumedSweepSumsUpTheWarningsOfAllItsRuns(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	var said []string
	for _, shards := range []int{2, 0} { // the even runs, and then the rest
		said = nil
		options := experiment.SweepOptions{Out: out, Shards: shards, Warn: func(w string) { said = append(said, w) }}
		if _, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: warnedSweep}, options); err != nil {
			t.Fatal(err)
		}
	}
	if len(said) != 2 || !strings.HasPrefix(said[0], "killed, in 4 runs, such as run 0: 1 of 2 tasks killed") ||
		!strings.HasPrefix(said[1], "rejected, in 3 runs, such as run 1: 1 of 2 tasks rejected") {
		t.Fatalf("the sweep said %q", said)
	}
	result, err := traces.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	if stored, err := result.Warnings(); err != nil || len(stored) != 2 || stored[0].String() != said[0] || stored[1].String() != said[1] {
		t.Errorf("the result has %v, %v", stored, err)
	}
	var exported strings.Builder
	var rows []struct{ Warnings []traces.Warning }
	if err := result.Export(&exported, "runs", "json"); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(exported.String()), &rows); err != nil {
		t.Fatal(err)
	}
	var counts []int
	for _, row := range rows {
		counts = append(counts, len(row.Warnings))
	}
	if want := []int{1, 2, 1, 2, 0, 1}; !slices.Equal(counts, want) {
		t.Errorf("the exported runs have %v warnings, want %v", counts, want)
	}
}

func TestASingleRunKeepsItsWarnings(t *testing.T) {
	t.Parallel()
	out := t.TempDir()
	made, err := experiment.Run(t.Context(), experiment.Scenario{Text: warnedSweep}, experiment.Options{Out: out, RunID: new(int64(1)), Warn: func(string) {}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := traces.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	for run, err := range result.Runs() {
		if err != nil || len(run.Warnings) != 2 || !slices.Equal(run.Warnings, made.Warnings) {
			t.Errorf("stored %v, %v; the run had %v", run.Warnings, err, made.Warnings)
		}
	}
}
