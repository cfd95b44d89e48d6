package experiment_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

// Round-robin gives the one task to the slow host; HEFT takes half as long on the fast one.
const slowAndFast = `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 2Gf}]}
workload: {tasks: [{id: a, work: 1Gf}]}
sweep:
  broker: [round-robin, heft]
  workload.tasks.a.work: [2Gf, 4Gf, 6Gf, 8Gf, 10Gf, 12Gf]
`

func ExampleCompare() {
	dir, err := os.MkdirTemp("", "sweep")
	if err == nil {
		_, err = experiment.Sweep(context.Background(), experiment.Scenario{Text: slowAndFast + "noise: 0.2\nrepeats: 6"}, experiment.SweepOptions{Out: dir})
	}
	if err != nil {
		log.Fatal(err)
	}
	comparison, err := experiment.Compare(dir, experiment.CompareOptions{Baseline: "round-robin"})
	if err != nil {
		log.Fatal(err)
	}
	heft := comparison.Overall.Brokers[1]
	fmt.Printf("%s: %+.0f%% on %d draws, p = %.3f\n", heft.Name, *heft.Percent, heft.Difference.N, *heft.PHolm)
	_ = os.RemoveAll(dir)
	// Output: heft: -50% on 6 draws, p = 0.031
}

func TestCompareGroupsASweep(t *testing.T) {
	dir := t.TempDir()
	if _, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: slowAndFast}, experiment.SweepOptions{Out: dir}); err != nil {
		t.Fatal(err)
	}
	comparison, err := experiment.Compare(dir, experiment.CompareOptions{By: []string{"workload.tasks.a.work"}, Pareto: []string{"makespan", "hosts_used"}})
	if err != nil {
		t.Fatal(err)
	}
	if len(comparison.Warnings) != 1 || len(comparison.Groups) != 6 {
		t.Fatalf("got the warnings %q and %d groups, want that of one draw and 6", comparison.Warnings, len(comparison.Groups))
	}
	one := func(mean float64) experiment.Estimate { return experiment.Estimate{N: 1, Mean: &mean} }
	want := experiment.ComparedBroker{
		Name: "heft", Runs: 1, Metric: one(3), MeanRank: new(1.0),
		Difference: one(-3), Percent: new(-50.0), Verdict: "unclear",
		Better: []int{1, 0}, Equal: []int{0, 0}, Worse: []int{0, 0},
		Pareto: [2]experiment.Estimate{one(3), one(1)}, OnFront: true,
	}
	if diff := cmp.Diff(want, comparison.Groups[2].Brokers[1], cmpopts.EquateApprox(1e-12, 0)); diff != "" {
		t.Errorf("heft on 6Gf (-want +got):\n%s", diff)
	}
	if err := comparison.Write(io.Discard, "pdf"); !experiment.IsInputError(err) {
		t.Errorf("an unknown format gave %v, want an input error", err)
	}
}

func TestCompareSumsUpTheRunsWarnings(t *testing.T) {
	dir := t.TempDir()
	scenario := experiment.Scenario{Text: slowAndFast, Set: []string{"workload.tasks.a.walltime=9"}}
	if _, err := experiment.Sweep(t.Context(), scenario, experiment.SweepOptions{Out: dir, Warn: func(string) {}}); err != nil {
		t.Fatal(err)
	}
	comparison, err := experiment.Compare(dir, experiment.CompareOptions{})
	if err != nil {
		t.Fatal(err)
	}
	// Runs 4 and 5 take 10 s and 12 s on the slow host.
	i := slices.IndexFunc(comparison.RunWarnings, func(c traces.WarningCount) bool { return c.Kind == traces.WarningKilled })
	if i < 0 || comparison.RunWarnings[i].RunID != 4 || !slices.Contains(comparison.Warnings, comparison.RunWarnings[i].String()) {
		t.Errorf("got %v and %q, want kills from run 4 on", comparison.RunWarnings, comparison.Warnings)
	}
}

func TestCompareFiltersASweep(t *testing.T) {
	dir := t.TempDir()
	if _, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: slowAndFast}, experiment.SweepOptions{Out: dir}); err != nil {
		t.Fatal(err)
	}
	comparison, err := experiment.Compare(dir, experiment.CompareOptions{Where: []string{"broker=heft", "workload.tasks.a.work=2Gf", "workload.tasks.a.work=12Gf"}})
	if err != nil {
		t.Fatal(err)
	}
	if brokers := comparison.Overall.Brokers; len(brokers) != 1 || brokers[0].Runs != 2 || *brokers[0].Metric.Mean != (1+6)/2.0 {
		t.Errorf("got %+v, want only heft, with 1 s and 6 s", brokers)
	}
}
