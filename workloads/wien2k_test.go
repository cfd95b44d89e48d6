package workloads

import (
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/internal/testkit/publicdata"
)

func TestWIEN2KStagesAreThoseOfThePublicRuns(t *testing.T) {
	trace, err := os.ReadFile(publicdata.Path(t, "gwf/opendc-trace.gwf.gz"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := Parse("trace", trace, Options{Shape: "1-k-1-k-1"})
	if err != nil {
		t.Fatal(err)
	}
	var seconds [5][]float64
	for job, err := range c.Workload.Jobs {
		if err != nil {
			t.Fatal(err)
		}
		job.LongestPath(func(task int, level float64) float64 {
			seconds[int(level)] = append(seconds[int(level)], job.Tasks()[task].Work/DefaultReferenceSpeed)
			return level + 1
		})
	}
	if len(seconds[0]) != 71 {
		t.Fatalf("%d workflows have the shape, want 71", len(seconds[0]))
	}
	for level, fitted := range []stage{lapw0, lapw1, fermi, lapw2, closing} {
		mean, deviation := stat.PopMeanStdDev(seconds[level], nil)
		if fitted == closing { // three tasks share the level
			mean, deviation = mean/3, deviation/math.Sqrt(3)
		}
		if math.Abs(mean-fitted.mean) > 0.005 || math.Abs(deviation-fitted.deviation) > 0.005 {
			t.Errorf("level %d has mean %.3f and deviation %.3f, but its stage has %v", level+1, mean, deviation, fitted)
		}
	}
}
