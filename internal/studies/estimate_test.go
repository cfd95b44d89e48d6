package studies

import (
	"math"
	"testing"

	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
)

func expectEstimate(t *testing.T, got stats.Estimate, mean, low, high float64) {
	t.Helper()
	if math.Abs(*got.Mean-mean) > 1e-3 || math.Abs(*got.Low-low) > 1e-3 || math.Abs(*got.High-high) > 1e-3 {
		t.Errorf("got %v [%v, %v], want %v [%v, %v]", *got.Mean, *got.Low, *got.High, mean, low, high)
	}
}

func TestLeadIsARatioOfMeans(t *testing.T) {
	// R = 18/20, and first − R·second is −1, 0 and 1, with a deviation of 1.
	// So the margin is t(0.975, 2) / √3 / 20 = 12.4207%.
	p := pairs{first: []float64{8, 18, 28}, second: []float64{10, 20, 30}, draws: []int{0, 1, 2}}
	expectEstimate(t, p.lead(lower), 10, 10-12.4207, 10+12.4207)
	expectEstimate(t, p.lead(higher), -10, -10-12.4207, -10+12.4207)
}

// Each of 10 seeds and 2 repeats has one draw for all 5 settings, and a little noise of each setting's own.
// The first broker takes 0.8 of the second's time on average, and moves less in half of the runs.
func TestIntervalsCoverTheTruthWhenSettingsShareTheirDraws(t *testing.T) {
	const sweeps = 600
	random, covered := sim.NewKey(1).Rand(), map[string]float64{"mean": 0, "lead": 0, "share": 0}
	axes := []traces.Axis{{Path: "noise", Column: traces.Column{Name: "noise", Kind: traces.Number}}}
	for range sweeps {
		table, err := readTable(axes, []string{"makespan", "bytes_moved"}, func(yield func(traces.Run, error) bool) {
			for draw := range int64(20) {
				size, luck := 10+random.NormFloat64(), random.NormFloat64()
				for setting := range 5 {
					run := traces.Run{Seed: draw / 2, Repeat: draw % 2, Status: traces.StatusOK, Swept: []traces.Cell{number(float64(setting))}}
					run.Broker, run.Makespan = "second", size
					yield(run, nil)
					own := luck + random.NormFloat64()/2
					run.Broker, run.Makespan, run.BytesMoved = "first", size*(0.8+own/10), own
					yield(run, nil)
				}
			}
		})
		must(t, err)
		runs := table.all()
		count := func(name string, e stats.Estimate, truth float64) {
			if e.N == 20 && *e.Low < truth && truth < *e.High {
				covered[name]++
			}
		}
		count("mean", runs.where("broker", "first").sample("makespan").Mean(), 8)
		count("lead", runs.pair("makespan", "broker", "first", "second").lead(lower), 20)
		count("share", runs.pair("bytes_moved", "broker", "first", "second").tally()[0], 50)
	}
	for name, n := range covered {
		if deviation := math.Sqrt(sweeps * 0.95 * 0.05); math.Abs(n-0.95*sweeps) > 3*deviation {
			t.Errorf("%v of %d intervals cover the true %s, want 95%%", n, sweeps, name)
		}
	}
	t.Log(covered)
}

func TestOneDrawIsNoLead(t *testing.T) {
	p := pairs{first: []float64{8, 16, 24}, second: []float64{10, 20, 30}, draws: []int{0, 0, 0}}
	if c := leads("", p, lower); c.Holds || c.Low != nil || c.N != 1 || c.Measured != number(20) {
		t.Errorf("got %+v, want 20%% without an interval", c)
	}
}

func TestRoundingIsNoLead(t *testing.T) {
	p := pairs{first: []float64{1, 2, 3}, second: []float64{1 + 1e-12, 2 + 2e-12, 3 + 3e-12}, draws: []int{0, 1, 2}}
	if leads("", p, lower).Holds || *p.tally()[1].Mean != 100 {
		t.Errorf("the lead is %v%% and the tally %v", *p.lead(lower).Mean, p.tally())
	}
}
