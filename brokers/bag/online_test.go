package bag_test

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// erlangWait is the mean wait in an M/M/c queue, in mean service times.
func erlangWait(servers int, load float64) float64 {
	blocked := 1.0 // Erlang B, by its recurrence
	for k := 1; k <= servers; k++ {
		blocked = load * blocked / (float64(k) + load*blocked)
	}
	c := float64(servers)
	return c * blocked / (c - load*(1-blocked)) / (c - load)
}

// Waits within a run are correlated, so the error is taken between independent runs. With 16
// of them, 4 standard errors are passed by chance once in 860 seeds. Starting empty lowers a
// run's mean by about its relaxation time over its length, here under 0.5%. The error must be
// small enough to tell a central queue from a queue for each core, which waits twice as long.
func TestOLBMatchesErlangC(t *testing.T) {
	for _, c := range []struct {
		hosts   string
		servers int
		load    float64
	}{
		{"{name: h}", 1, 0.5},
		{"{name: h, count: 2, cores: 2}", 4, 3},
	} {
		var waits []float64
		for seed := range 16 {
			run, err := experiment.Run(t.Context(), experiment.Scenario{Text: fmt.Sprintf(
				"seed: %d\nbroker: olb\nplatform: {hosts: [%s]}\nworkload: bag:tasks=10000,distribution=exponential,work=1Gf,interval=%v", seed, c.hosts, 1/c.load,
			)}, experiment.Options{})
			if err != nil {
				t.Fatal(err)
			}
			waits = append(waits, *run.MeanWait)
		}
		mean, deviation := stat.MeanStdDev(waits, nil)
		want, tolerance := erlangWait(c.servers, c.load), 4*stat.StdErr(deviation, float64(len(waits)))
		t.Logf("M/M/%d: %.4f, against %.4f ± %.4f", c.servers, mean, want, tolerance)
		if math.Abs(mean-want) > tolerance || tolerance > want/8 {
			t.Errorf("M/M/%d waits %v, want %v ± %v", c.servers, mean, want, tolerance)
		}
	}
}

func TestRandomDrawsEligibleCoresEvenly(t *testing.T) {
	const tasks = 2000
	scenario := fmt.Sprintf(`
platform: {hosts: [{name: one, tags: [x]}, {name: three, cores: 3, tags: [x]}, {name: many, cores: 16}]}
workload: {tasks: [{id: free, count: %d, work: 1}, {id: bound, count: %[1]d, work: 1, needs: [x]}]}`, tasks)
	counts := map[string]float64{}
	for _, row := range runtest.Run(t, scenario, seeded(t, bag.NewRandom, struct{}{})).Detail.Tasks {
		counts[row.Task[:4]+" "+*row.Host]++
	}
	for key, share := range map[string]float64{"free one": 0.05, "free three": 0.15, "free many": 0.8, "boun one": 0.25, "boun three": 0.75} {
		if math.Abs(counts[key]-share*tasks) > 4*math.Sqrt(tasks*share*(1-share)) {
			t.Errorf("%s: %v tasks, want about %v", key, counts[key], share*tasks)
		}
	}
}
