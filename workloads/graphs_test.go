package workloads_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// levels returns each task's longest distance from an entry, and how many have each.
func levels(job entities.Job) (level, widths []int) {
	level = make([]int, len(job.Tasks()))
	widths = make([]int, int(job.LongestPath(func(task int, depth float64) float64 {
		level[task] = int(depth)
		return depth + 1
	})))
	for _, l := range level {
		widths[l]++
	}
	return level, widths
}

func TestRandomDAGsKeepTheirOutDegree(t *testing.T) {
	target := newTarget(t, 2, complete(1, 0), nil)
	proptest.Check(t, 500, func(rt *rapid.T) {
		g := workloads.RandomDAG{
			Tasks: rapid.IntRange(1, 120).Draw(rt, "tasks"), OutDegree: rapid.IntRange(1, 130).Draw(rt, "degree"),
			Shape: rapid.SampledFrom([]float64{1e-6, 0.15, 0.5, 1, 2, 100}).Draw(rt, "shape"), Costs: usualCosts(),
		}
		job := generate(t, g, rapid.Int().Draw(rt, "seed"), target)
		level, widths := levels(job)
		if len(level) != g.Tasks || !slices.IsSorted(level) || job.Tasks()[g.Tasks-1].Name != fmt.Sprint("t", g.Tasks) {
			rt.Fatalf("the levels are %v", level)
		}
		for task, l := range level {
			children, next := map[int]bool{}, 0
			for _, d := range job.Outputs(task) {
				children[d.Child] = true
				if level[d.Child] == l+1 {
					next++
				}
			}
			least, most, nextWidth := 0, 0, 0
			if l+1 < len(widths) {
				nextWidth = widths[l+1]
				least = min(g.OutDegree, g.Tasks-slices.Index(level, l+1))
				most = max(least, (nextWidth+widths[l]-1)/widths[l])
			}
			if n := len(job.Outputs(task)); n != len(children) || n < least || n > most || next != min(n, nextWidth) {
				rt.Fatalf("task %d has the edges %v; want %d to %d, in the nearest of the levels %v", task, job.Outputs(task), least, most, widths)
			}
		}
	})
}

func TestRandomDAGHeightsAndWidths(t *testing.T) {
	const graphs = 2000
	target := newTarget(t, 2, complete(1, 0), nil)
	for _, c := range []struct {
		tasks int
		shape float64
	}{{100, 1}, {100, 0.5}, {30, 2}, {70, 0.5}, {16, 0.32}} {
		mean := math.Sqrt(float64(c.tasks)) / c.shape
		var heights, tilts, shares []float64
		for seed := range graphs {
			_, widths := levels(generate(t, workloads.RandomDAG{Tasks: c.tasks, Shape: c.shape, OutDegree: 1, Costs: usualCosts()}, seed, target))
			heights, tilts = append(heights, float64(len(widths))), append(tilts, float64(widths[0]-widths[len(widths)-1]))
			if len(widths) == 10 && c.shape == 1 {
				for _, width := range widths {
					shares = append(shares, float64(width))
				}
			}
		}
		// A uniform choice among k whole numbers has a variance of (k² − 1)/12.
		k := 2*min(mean-2, float64(c.tasks)-mean) + 1
		got, deviation := stat.MeanStdDev(heights, nil)
		if want := math.Sqrt((k*k - 1) / 12); math.Abs(got-mean) > 4*want/math.Sqrt(graphs) || math.Abs(deviation-want) > 0.05*want+0.03 {
			t.Errorf("%+v: heights have mean %v and deviation %v, want %v and %v", c, got, deviation, mean, want)
		}
		if tilt, deviation := stat.MeanStdDev(tilts, nil); math.Abs(tilt) > 4*deviation/math.Sqrt(graphs) {
			t.Errorf("%+v: the first level is on average %v wider than the last", c, tilt)
		}
		// At the mean height, a width is 1 and about a uniform draw from 0 to 18.
		if deviation := stat.StdDev(shares, nil); shares != nil && math.Abs(deviation/(18/math.Sqrt(12))-1) > 0.1 {
			t.Errorf("widths have a deviation of %v", deviation)
		}
	}
}

func TestFamiliesHaveTheirCounts(t *testing.T) {
	c, target := usualCosts(), newTarget(t, 2, complete(1, 0), nil)
	for _, want := range []struct {
		generator            generator
		tasks, edges, height int
	}{
		{workloads.GaussianElimination{Size: 2, Costs: c}, 2, 1, 2},
		{workloads.GaussianElimination{Size: 20, Costs: c}, (400 + 20 - 2) / 2, 20*19 - 1, 2 * 19},
		{workloads.FFT{Points: 32, Costs: c}, 63 + 32*5, 62 + 2*32*5, 6 + 5},
		{workloads.ForkJoin{Width: 7, Stages: 3, Costs: c}, 3*8 + 1, 3 * 14, 7},
		{workloads.Laplace{Size: 1, Costs: c}, 1, 0, 1},
		{workloads.Laplace{Size: 6, Costs: c}, 36, 2 * 6 * 5, 11},
		{workloads.OutTree{Height: 4, Arity: 3, Costs: c}, 1 + 3 + 9 + 27, 39, 4},
		{workloads.InTree{Height: 4, Arity: 1, Costs: c}, 4, 3, 4},
	} {
		job := generate(t, want.generator, 1, target)
		if level, widths := levels(job); len(level) != want.tasks || len(dependencies(job)) != want.edges || len(widths) != want.height {
			t.Errorf("%T%+[1]v: got %d tasks, %d edges, height %d", want, len(level), len(dependencies(job)), len(widths))
		}
	}
}

func TestSmallFamiliesEdgeByEdge(t *testing.T) {
	c, target := usualCosts(), newTarget(t, 2, complete(1, 0), nil)
	for want, g := range map[string]generator{ // each task's parents
		"[] [1] [1] [1] [2] [3 5] [4 5] [6] [7 8]":                                       workloads.GaussianElimination{Size: 4, Costs: c},
		"[] [1] [1] [2] [2] [3] [3] [4 5] [4 5] [6 7] [6 7] [8 10] [9 11] [8 10] [9 11]": workloads.FFT{Points: 4, Costs: c},
		"[] [1] [1] [2 3] [4] [4] [5 6]":                                                 workloads.ForkJoin{Width: 2, Stages: 2, Costs: c},
		"[] [1] [2] [1] [2 4] [3 5] [4] [5 7] [6 8]":                                     workloads.Laplace{Size: 3, Costs: c},
		"[] [1] [1] [2] [2] [3] [3]":                                                     workloads.OutTree{Height: 3, Arity: 2, Costs: c},
		"[] [] [] [] [1 2] [3 4] [5 6]":                                                  workloads.InTree{Height: 3, Arity: 2, Costs: c},
	} {
		job := generate(t, g, 1, target)
		parents := make([][]int, len(job.Tasks()))
		for _, d := range dependencies(job) {
			parents[d.Child] = append(parents[d.Child], d.Parent+1)
			slices.Sort(parents[d.Child])
		}
		if got := fmt.Sprint(parents); got != "["+want+"]" {
			t.Errorf("%T: got %s, want %s", g, got, want)
		}
	}
}

func TestGeneratorsRefuseWhatIsTooLarge(t *testing.T) {
	c, target := usualCosts(), newTarget(t, 2000, complete(1, 0), nil)
	for _, g := range []generator{
		workloads.RandomDAG{Tasks: 1e6, Shape: 1, OutDegree: math.MaxInt, Costs: c},
		workloads.Laplace{Size: 501, Costs: c}, // on so many hosts
		workloads.Laplace{Size: math.MaxInt, Costs: c},
		workloads.Laplace{Size: 2, Costs: c, Stream: workloads.Stream{Jobs: 1e9}},
		workloads.GaussianElimination{Size: math.MaxInt, Costs: c},
		workloads.FFT{Points: 1 << 30, Costs: c},
		workloads.ForkJoin{Width: math.MaxInt, Stages: math.MaxInt, Costs: c},
		workloads.InTree{Height: math.MaxInt, Arity: 2, Costs: c},
	} {
		if _, err := g.Generate(sim.NewKey(1), target); err == nil || !strings.Contains(err.Error(), "make") && !strings.Contains(err.Error(), "too many") {
			t.Errorf("%T%+[1]v: %v", g, err)
		}
	}
}
