package workloads_test

import (
	"math"
	"os"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/publicdata"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

type batchFigures struct{ width, seconds, gap, timeOfDay []float64 }

func figuresOfBatch(jobs []entities.Job) (f batchFigures) {
	last := 0.0
	for _, job := range jobs {
		task := job.Tasks()[0]
		f.width, f.seconds = append(f.width, float64(task.Cores)), append(f.seconds, task.Work/1e9)
		f.gap, f.timeOfDay, last = append(f.gap, task.Submit-last), append(f.timeOfDay, math.Mod(task.Submit, 86400)), task.Submit
	}
	return f
}

func lublin(t *testing.T, l workloads.Lublin) batchFigures {
	w, err := l.Generate(sim.NewKey(1), nil)
	return figuresOfBatch(firstJobs(t, math.MaxInt, w, err))
}

func shareWithin(values []float64, from, to float64) (share float64) {
	for _, x := range values {
		if from <= x && x < to {
			share++
		}
	}
	return share / float64(len(values))
}

func TestLublinsJobsHaveThePublishedDistributions(t *testing.T) {
	cdf := func(shape, scale, x float64) float64 { return distuv.Gamma{Alpha: shape, Beta: 1 / scale}.CDF(x) }
	for fit, p := range map[string]struct{ serial, widest, a1, b1, a2, b2, short, anum, bnum float64 }{
		"all":         {0.244, 128, 4.2, 0.94, 312, 0.03, 0.78 - 0.0054, 8.1737, 3.9631},
		"batch":       {0.2927, 128, 6.57, 0.823, 639.1, 0.0156, 0.6986 - 0.003, 6.1271, 5.274},
		"interactive": {0.1541, 64, 3.8351, 0.6605, 7.073, 0.6856, 0.9156 - 0.0118, 8.9186, 3.668},
	} {
		f := lublin(t, workloads.Lublin{Jobs: 30_000, MaxCores: 128, Fit: fit})
		near := func(what string, got, want, within float64) {
			if math.Abs(got-want) > within {
				t.Errorf("%s: %s is %.4f, not %.4f", fit, what, got, want)
			}
		}
		near("the share of serial jobs", shareWithin(f.width, 1, 2), p.serial, 0.008)
		if widest := slices.Max(f.width); widest > p.widest || widest < p.widest*0.7 {
			t.Errorf("%s: the widest has %v cores", fit, widest)
		}
		var serial []float64
		for i, width := range f.width {
			if width == 1 {
				serial = append(serial, f.seconds[i])
			}
		}
		below := func(log float64) float64 { return p.short*cdf(p.a1, p.b1, log) + (1-p.short)*cdf(p.a2, p.b2, log) }
		for _, seconds := range []float64{10, 100, 1000, 10_000, 30_000} {
			near("a share of short serial jobs", shareWithin(serial, 0, seconds), below(math.Log(seconds))/below(12), 0.02)
		}
		day := cdf(p.anum, p.bnum, 58.5) - cdf(p.anum, p.bnum, 10.5)
		near("the share from 8:00 to 18:00", shareWithin(f.timeOfDay, 8*3600, 18*3600), (cdf(p.anum, p.bnum, 36.5)-cdf(p.anum, p.bnum, 16.5))/day, 0.04)
	}
}

func TestLublinsJobsFitAnyMachineAndRate(t *testing.T) {
	for _, size := range []int{1, 2, 3, 7, 100} {
		for _, fit := range []string{"all", "batch", "interactive"} {
			if width := lublin(t, workloads.Lublin{Jobs: 2000, MaxCores: size, Fit: fit}).width; slices.Min(width) < 1 || slices.Max(width) > float64(size) {
				t.Errorf("%s on %d cores: widths are from %v to %v", fit, size, slices.Min(width), slices.Max(width))
			}
		}
	}
	usual, busy := lublin(t, workloads.Lublin{Jobs: 10_000, MaxCores: 8}), lublin(t, workloads.Lublin{Jobs: 10_000, MaxCores: 8, Rate: 2})
	if ratio := stat.Mean(usual.gap, nil) / stat.Mean(busy.gap, nil); math.Abs(ratio-2) > 0.03 || shareWithin(busy.timeOfDay, 8*3600, 18*3600) < 0.55 {
		t.Errorf("at twice the rate, gaps are %v times shorter, or the day is lost", ratio)
	}
}

func TestLublinsJobsAreLikeThoseOfTheAuthorsProgram(t *testing.T) {
	path := publicdata.Path(t, "swf/lublin_256.swf.gz")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	log, err := workloads.Parse(path, data, workloads.Options{})
	if err != nil {
		t.Fatal(err)
	}
	theirs, ours := figuresOfBatch(firstJobs(t, math.MaxInt, log.Workload, nil)), lublin(t, workloads.Lublin{Jobs: 200_000, MaxCores: 256})
	// The first two limits are Kolmogorov and Smirnov's at 1%. Arrivals are not independent, and the program rounds each gap down.
	for _, c := range []struct {
		what         string
		theirs, ours []float64
		most         float64
	}{
		{"width", theirs.width, ours.width, 0.0167}, {"run time", theirs.seconds, ours.seconds, 0.0167},
		{"gap", theirs.gap, ours.gap, 0.03}, {"time of day", theirs.timeOfDay, ours.timeOfDay, 0.06},
	} {
		slices.Sort(c.theirs)
		slices.Sort(c.ours)
		distance := stat.KolmogorovSmirnov(c.theirs, nil, c.ours, nil)
		t.Logf("%s: distance %.4f; mean %.5g, and ours %.5g", c.what, distance, stat.Mean(c.theirs, nil), stat.Mean(c.ours, nil))
		if distance > c.most {
			t.Errorf("%s: that is over %v", c.what, c.most)
		}
	}
}
