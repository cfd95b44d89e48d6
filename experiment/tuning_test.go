package experiment_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// taking returns a round-robin that takes some parameters, and ignores them.
func taking[Params any](t *testing.T, name string) brokers.Definition {
	t.Helper()
	return brokers.Define(name, "", func(Params, *brokers.Env) (brokers.Broker, error) { return runtest.BuiltIn(t, "round-robin"), nil })
}

func TestABrokerRunsOnceForAParameterThatItLacks(t *testing.T) {
	own := []brokers.Definition{taking[struct{}](t, "none"), taking[struct{ X int }](t, "x"), taking[struct{ Y int }](t, "y"), taking[struct{ X, Y int }](t, "xy")}
	result := sweepOf(t, oneTask+"sweep: {broker.x: 1..3, seed: 1..2, broker: [none, xy, y, x], broker.y: [4, 5]}", experiment.SweepOptions{Brokers: own, Trace: true})
	var want, got []string
	for _, x := range []string{"1", "2", "3"} {
		for _, seed := range []string{"1", "2"} {
			for _, broker := range []string{"none", "xy", "y", "x"} {
				for _, y := range []string{"4", "5"} {
					switch {
					case broker == "xy":
						want = append(want, fmt.Sprint([]string{x, seed, broker, y}))
					case broker == "x" && y == "4":
						want = append(want, fmt.Sprint([]string{x, seed, broker, ""}))
					case broker == "y" && x == "1":
						want = append(want, fmt.Sprint([]string{"", seed, broker, y}))
					case broker == "none" && x == "1" && y == "4":
						want = append(want, fmt.Sprint([]string{"", seed, broker, ""}))
					}
				}
			}
		}
	}
	for _, run := range collect(t, result.Runs()) {
		got = append(got, fmt.Sprint(run.Swept))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("runs (-want +got):\n%s", diff)
	}
	if err := experiment.Verify(t.Context(), result.Dir); err != nil { // by a program without these brokers
		t.Error(err)
	}
	comparison, err := experiment.Compare(result.Dir, experiment.CompareOptions{By: []string{"broker.x", "broker.y"}})
	if err != nil || len(comparison.Groups) != 6 {
		t.Fatalf("got %+v and %v, want 6 groups", comparison, err)
	}
	for i, group := range comparison.Groups {
		x, y := 1+i/2, 4+i%2
		var names []string
		for _, b := range group.Brokers {
			names = append(names, b.Name)
		}
		slices.Sort(names)
		if want := []string{"none", fmt.Sprint("x:x=", x), fmt.Sprint("xy:x=", x, ",y=", y), fmt.Sprint("y:y=", y)}; !slices.Equal(names, want) || group.Baseline != "none" {
			t.Errorf("group %v has %q against %q, want %q against none", group.Values, names, group.Baseline, want)
		}
	}
}

// Six draws, all in HEFT's favour, give p = 2/2⁶. The family is refine's two tests and one of HEFT.
func TestTwoBaselinesAreTestedOnceForAllValues(t *testing.T) {
	dir := t.TempDir()
	scenario := experiment.Scenario{Text: slowAndFast + "noise: 0.2\nrepeats: 6", Set: []string{
		"workload.tasks.a.work=2Gf", "sweep.broker=[round-robin, heft, refine]", "sweep.broker.evaluations=[1, 2]",
	}}
	if _, err := experiment.Sweep(t.Context(), scenario, experiment.SweepOptions{Out: dir}); err != nil {
		t.Fatal(err)
	}
	comparison, err := experiment.Compare(dir, experiment.CompareOptions{By: []string{"broker.evaluations"}})
	if err != nil || len(comparison.Groups) != 2 {
		t.Fatalf("got %+v and %v, want 2 groups", comparison, err)
	}
	for _, group := range comparison.Groups {
		if heft := group.Brokers[1]; heft.Difference.N != 6 || *heft.PHolm != 3*2.0/64 {
			t.Errorf("at %v, heft has p = %v on %d draws", group.Values, *heft.PHolm, heft.Difference.N)
		}
	}
}
