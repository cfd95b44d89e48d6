package experiment_test

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/traces"
)

const oneTask = "platform: {hosts: [{name: h, speed: 1}]}\nworkload: {tasks: [{id: t, work: 1}]}\n"

func collect[Row any](t *testing.T, rows func(func(Row, error) bool)) (all []Row) {
	t.Helper()
	for row, err := range rows {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, row)
	}
	return all
}

func open(t *testing.T, dir string) *traces.Result {
	t.Helper()
	result, err := traces.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func sweepOf(t *testing.T, text string, options experiment.SweepOptions) *traces.Result {
	t.Helper()
	options.Out = t.TempDir()
	if _, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: text}, options); err != nil {
		t.Fatal(err)
	}
	return open(t, options.Out)
}

func TestAxes(t *testing.T) {
	for axis, want := range map[string]string{
		"noise: 1..2": "number noise: 1 2",
		"platform.hosts.h.memory: {from: 1TiB, to: 2TiB, factor: 2}": "number platform_hosts_h_memory: 1099511627776 2199023255552",
		"seed: 3..5":                                                      "integer seed: 3 4 5",
		"noise: {from: 0.1, to: 0.3, step: 0.1}":                          "number noise: 0.1 0.2 0.3",
		"noise.size: {from: 0, to: 1, count: 3}":                          "number noise_size: 0 0.5 1",
		"platform.latency: {from: 1ms, to: 1s, count: 4, scale: log}":     "number platform_latency: 0.001 0.01 0.1 1",
		"platform.hosts.h.cores: {from: 1, to: 9, factor: 2}":             "integer platform_hosts_h_cores: 1 2 4 8",
		"platform.hosts.0.count: {from: 1, to: 10, count: 3, scale: log}": "integer platform_hosts_0_count: 1 3 10",
		"platform.bandwidth: [8bps, 1kBps, inf]":                          "number platform_bandwidth: 1 1000 +Inf",
		"workload.tasks.t.work: [1, 2]":                                   "number workload_tasks_t_work: 1 2",
		"platform.duplex: [true, false]":                                  "bool platform_duplex: true false",
		"network: [ideal, fair]":                                          "text network: ideal fair",
		"workload: [{use: wien2k, n: 1}, 'wien2k:n=2']":                   "text workload: wien2k:n=1 wien2k:n=2",
	} {
		result := sweepOf(t, oneTask+"sweep:\n  "+axis, experiment.SweepOptions{})
		got := string(result.Manifest.Axes[0].Kind) + " " + result.Manifest.Axes[0].Name + ":"
		for _, run := range collect(t, result.Runs()) {
			got += " " + run.Swept[0].String()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", axis, got, want)
		}
	}
}

func TestBadSweepsAreRefused(t *testing.T) {
	for axis, want := range map[string]string{
		"seed: []":                                               "no values",
		"seed: [1, 1.0]":                                         "twice",
		"seed: [1, x]":                                           "not a whole number",
		"seed: 10,20":                                            "has brackets, as in [10,20]",
		"seed: 5..1":                                             "rises",
		"seed: {from: 1, to: 3, count: 9}":                       "twice",
		"seed: {from: 1, to: 3, stpe: 1}":                        `did you mean "step"`,
		"seed: 1..2000000000":                                    "more than 1000000000 runs",
		"noise: {from: 0, to: 1}":                                "needs a step",
		"noise: {from: 0, to: 1, factor: 2}":                     "above 0",
		"network: {from: 0, to: 1}":                              "cannot have a range",
		"workload: {n: [1, 2]}":                                  "whole path",
		"platform.bandwith: [1]":                                 `did you mean "bandwidth"`,
		"platform.hosts.nobody.cores: [1]":                       `unknown item "nobody"; choose from h`,
		"broker: [heft, hefty]":                                  "unknown broker",
		"{broker: [heft, refine], broker.evaluation: [1]}":       `none of the swept brokers takes broker.evaluation: unknown key "evaluation"; did you mean "evaluations"`,
		"{broker: [heft, refine], broker.evaluations: [1, -1]}":  "evaluations",
		"{broker: [heft, refine], broker.refine.copies: [true]}": "write broker.copies",
		"broker: [heft, {use: refine, evaluations: [1, 2]}]":     "an axis of its own",
		"{broker: [heft], broker.evaluations: [1, 2]}":           `unknown key "evaluations"`,
		"repeats: [1, 2]":                                        "cannot be swept",
		"workload.tasks.t.host: [h, somewhere-else]":             "unknown host",
	} {
		out := filepath.Join(t.TempDir(), "out")
		_, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: oneTask + "sweep:\n  " + axis}, experiment.SweepOptions{Out: out})
		if _, missing := os.Stat(out); !experiment.IsInputError(err) || !strings.Contains(err.Error(), want) || missing == nil {
			t.Errorf("%s: got %v, want %q and no output", axis, err, want)
		}
	}
}

func TestASettingInsideASweptValueHolds(t *testing.T) {
	out := t.TempDir()
	scenario := experiment.Scenario{Text: oneTask + "sweep: {workload: [wien2k, 'wien2k:n=7'], broker: [null, heft]}", Set: []string{"workload.n=1"}}
	if _, err := experiment.Sweep(t.Context(), scenario, experiment.SweepOptions{Out: out, Trace: true}); err != nil {
		t.Fatal(err)
	}
	runs := collect(t, open(t, out).Runs())
	if len(runs) != 4 || runs[0].Broker != "round-robin" || slices.ContainsFunc(runs, func(r traces.Run) bool { return r.Tasks != 7 }) {
		t.Errorf("want 4 runs of 7 tasks, got %+v", runs)
	}
	if err := experiment.Verify(t.Context(), out); err != nil {
		t.Error(err)
	}
	if err := os.RemoveAll(filepath.Join(out, "runs")); err != nil || experiment.Verify(t.Context(), out) == nil {
		t.Errorf("a sweep without its runs was verified: %v", err)
	}
}

func TestNoiseHasItsMomentsAndIsTheSameForEveryBroker(t *testing.T) {
	const n, deviation = 4000, 0.3
	result := sweepOf(t, `
platform: {hosts: [{name: h, count: 3, speed: 1}]}
workload: {tasks: [{id: t, count: 4000, work: 1}]}
noise: {runtime: 0.3}
sweep: {broker: [heft, round-robin]}`, experiment.SweepOptions{Trace: true})
	byName := map[string]float64{}
	var times []float64
	for _, row := range collect(t, result.Tasks()) {
		took := *row.Finish - *row.Start
		if row.RunID == 0 {
			byName[row.Task], times = took, append(times, took)
		} else if math.Abs(took-byName[row.Task]) > 1e-9 {
			t.Fatalf("%s takes %v under one broker and %v under the other", row.Task, byName[row.Task], took)
		}
	}
	if mean, got := stat.MeanStdDev(times, nil); len(times) != n || math.Abs(mean-1) > 4*deviation/math.Sqrt(n) || math.Abs(got-deviation) > 0.02 {
		t.Errorf("%d times of mean %v and deviation %v", len(times), mean, got)
	}
	if planned := *collect(t, result.Runs())[0].PlannedMakespan; planned != 1334 {
		t.Errorf("HEFT planned %v, so it saw more than the estimates", planned)
	}
}

// The large run passes what a worker holds in memory. The failed one must leave no rows.
func TestDetailOfLargeAndFailedRuns(t *testing.T) {
	lateFailure := brokers.Define("late", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		inner := runtest.BuiltIn(t, "round-robin")
		return brokers.Func(func(v *brokers.View) error {
			if v.Host(0).Load() == 1 {
				return errors.New("too late")
			}
			return inner.Decide(v)
		}), nil
	})
	result := sweepOf(t, oneTask+"sweep: {broker: [late, round-robin], workload.tasks.t.count: [3, 100100]}",
		experiment.SweepOptions{Trace: true, Brokers: []brokers.Definition{lateFailure}})
	rows := map[int64]int{}
	for _, row := range collect(t, result.Tasks()) {
		rows[row.RunID]++
	}
	if diff := cmp.Diff(map[int64]int{2: 3, 3: 100100}, rows); diff != "" {
		t.Errorf("rows by run (-want +got):\n%s", diff)
	}
}

func TestInputsAreReadOnceAndFinishedRunsKept(t *testing.T) {
	dir := t.TempDir()
	data, out := filepath.Join(dir, "tasks.csv"), filepath.Join(dir, "out")
	write(t, data, "id,work\na,1\n")
	ctx, cancel := context.WithCancel(t.Context())
	runs := 0
	vandal := brokers.Define("vandal", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		if runs++; runs == 8 {
			cancel()
		}
		return runtest.BuiltIn(t, "round-robin"), os.RemoveAll(data)
	})
	got, err := experiment.Sweep(ctx, experiment.Scenario{Workload: data, Broker: "vandal", Set: []string{"repeats=20"}},
		experiment.SweepOptions{Out: out, Jobs: 1, Brokers: []brokers.Definition{vandal}})
	if want := (experiment.SweepResult{Runs: 20, Finished: 7}); got != want || !errors.Is(err, context.Canceled) || len(collect(t, open(t, out).Runs())) != 7 {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}

func TestTablesReadBackAsTheyWereWritten(t *testing.T) {
	for _, file := range []string{"model/walltime", "model/wide", "model/waiting-for-data", "energy/split"} {
		scenario, quiet := experiment.Scenario{File: "testdata/" + file + ".yaml", Broker: "heft"}, func(string) {}
		var want traces.Detail
		_, errMemory := experiment.Run(t.Context(), scenario, experiment.Options{Detail: &want, Warn: quiet})
		out := t.TempDir()
		run, err := experiment.Run(t.Context(), scenario, experiment.Options{Out: out, Warn: quiet})
		if err != nil || errMemory != nil {
			t.Fatal(err, errMemory)
		}
		r := open(t, out)
		got := traces.Detail{Jobs: collect(t, r.Jobs()), Tasks: collect(t, r.Tasks()), Transfers: collect(t, r.Transfers()), Power: collect(t, r.Power()), Hosts: collect(t, r.Hosts())}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()) + cmp.Diff([]traces.Run{run.Run}, collect(t, r.Runs())); diff != "" {
			t.Errorf("%s (-written +read):\n%s", file, diff)
		}
	}
}
