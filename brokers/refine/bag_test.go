package refine_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// shortest tries every core for every task.
func shortest(times [][]float64, hostOf []int, loads []float64) float64 {
	if len(times) == 0 {
		return slices.Max(loads)
	}
	least := math.Inf(1)
	for core, host := range hostOf {
		loads[core] += times[0][host]
		least = min(least, shortest(times[1:], hostOf, loads))
		loads[core] -= times[0][host]
	}
	return least
}

func TestSmallBagsMostlyGetTheOptimum(t *testing.T) {
	open, missed := 0, 0
	proptest.Check(t, 200, func(r *rapid.T) {
		p := runtest.DrawProblem(r)
		p.Edges, p.Times = nil, p.Times[:min(len(p.Times), 7)]
		var hostOf []int
		for host, cores := range p.Cores {
			hostOf = append(hostOf, slices.Repeat([]int{host}, cores)...)
		}
		if len(hostOf) > 4 {
			return
		}
		s, optimum := experiment.Scenario{Text: p.Scenario()}, shortest(p.Times, hostOf, make([]float64, len(hostOf)))
		if makespan(t, s, "min-min") == optimum {
			return
		}
		open++
		if makespan(t, s, "refine:starts=min-min") != optimum {
			missed++
		}
	})
	if open < 10 || missed > open/10 {
		t.Errorf("it missed the optimum of %d of the %d bags on which Min-Min does", missed, open)
	}
}

func TestBraunsMatricesEndWellBeforeMinMin(t *testing.T) {
	gain := 0.0
	for file, minMin := range map[string]float64{"u_c_hihi.0": 8460675.003, "u_i_hilo.0": 80755.679, "u_s_lohi.0": 140284.489} {
		path := publicdata.Path(t, "etc/"+file)
		gain += (1 - makespan(t, experiment.Scenario{Workload: path}, "refine")/minMin) / 3
	}
	if gain < 0.08 {
		t.Errorf("it is %.1f%% below Min-Min on average, want 8%%", 100*gain)
	}
}
