package main

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

func TestTheSweepVerifies(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out")
	for shard := range 2 {
		options := experiment.SweepOptions{Definitions: own, Out: out, Trace: true, Shard: shard, Shards: 2}
		if result, err := experiment.Sweep(t.Context(), experiment.Scenario{File: "sweep.yaml"}, options); err != nil || result.Failed > 0 {
			t.Fatal(result, err)
		}
	}
	if err := experiment.Verify(t.Context(), out, own...); err != nil {
		t.Error(err)
	}
	result, err := traces.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	var kinds []traces.Kind
	for _, axis := range result.Manifest.Axes {
		kinds = append(kinds, axis.Kind)
	}
	if want := []traces.Kind{traces.Text, traces.Integer, traces.Integer, traces.Number, traces.Number}; !slices.Equal(kinds, want) {
		t.Errorf("the swept columns are %v, not %v", kinds, want)
	}
}

// The mean load is 0.5 after a second, which the slow state covers, and 0.75 after two. So 2 Gf are
// done slowly and 2 Gf in one fast second. With one of four cores busy, the root of the load is 0.5:
// 40 + 120/8 × 0.5 = 47.5 W while slow, and 40 + 120 × 0.5 = 100 W while fast.
func TestTheGovernorAndThePowerModel(t *testing.T) {
	run, err := experiment.Run(t.Context(), experiment.Scenario{Text: `
platform:
  hosts: [{name: h, cores: 4, pstates: [{speed: 2Gf}, {speed: 1Gf}]}]
  frequency: package
  power_model: curved
  governor: {use: smooth, period: 1s}
workload: {tasks: [{id: t, work: 4Gf}]}`}, experiment.Options{Definitions: own})
	if err != nil || run.Makespan != 3 || math.Abs(*run.Energy-195) > 1e-9 {
		t.Errorf("got %+v, %v; want 3 s and 195 J", run.Metrics, err)
	}
}
