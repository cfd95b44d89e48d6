package studies

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/traces"
)

// A receiver adds its time to the whole, so each time is the slope of a line through the origin.
func TestLADIsFittedToThePerformanceRowsAlone(t *testing.T) {
	const microsecondsAFrame = 1e6 / 100_000 // of each second that a receiver takes
	for i, frameBytes := range []float64{1, 1460, 8000} {
		table := ladTables()[i]
		_, local := stat.LinearRegression([]float64{1, 2, 3}, table.performance[:ladLocal], nil, true)
		var beyond []float64
		for _, seconds := range table.performance[ladLocal:] {
			beyond = append(beyond, seconds-ladLocal*local)
		}
		_, remote := stat.LinearRegression([]float64{1, 2, 3, 4}, beyond, nil, true)
		remote -= 100_000 * frameBytes / 125e6

		part, err := lad().Part(table.part, false)
		must(t, err)
		want := fmt.Sprintf("frame_bytes: %g, local_time: %.2fus, remote_time: %.2fus", frameBytes, local*microsecondsAFrame, remote*microsecondsAFrame)
		if !strings.Contains(part.Scenario, want) {
			t.Errorf("%s lacks %q", table.part, want)
		}
	}
}

func runLAD(t *testing.T, name string) selection {
	t.Helper()
	part, err := lad().Part(name, true)
	must(t, err)
	dir := t.TempDir()
	_, err = experiment.Sweep(t.Context(), experiment.Scenario{Text: part.Scenario}, experiment.SweepOptions{Out: dir})
	must(t, err)
	result, err := traces.Open(dir)
	must(t, err)
	table, err := readTable(result.Manifest.Axes, lad().metrics, result.Runs())
	must(t, err)
	return table.all()
}

func TestLADsEnergyForFixedGovernorsIsMetButNoTest(t *testing.T) {
	for _, c := range ladClaims(byPart{"fixed": runLAD(t, "fixed"), "bytes-1": noRuns(t), "bytes-1460": noRuns(t), "bytes-8000": noRuns(t)})[:2] {
		if c.Verdict() != "not tested" {
			t.Errorf("%s: got %v for %v, and the verdict %q", c.Claim, c.Measured, c.Published, c.Verdict())
		}
	}
}

func noRuns(t *testing.T) selection {
	t.Helper()
	table, err := readTable(nil, nil, new(traces.Result).Runs())
	must(t, err)
	return table.all()
}

func TestLADsSettingsDoWhatTheirClaimsSay(t *testing.T) {
	runs := runLAD(t, "bytes-1460").where("workload_receivers", "4")
	figure := func(metric, broker, polling, window string) float64 {
		return *ladSetting{"ondemand", broker, polling, window}.of(runs).sample(metric).Mean().Mean
	}
	for window, acts := range map[string]bool{"1": false, "7": true} {
		byLoad, inTurn := figure("makespan", "lad", "all", window), figure("makespan", "round-robin", "all", window)
		if differs := math.Abs(byLoad/inTurn-1) > 0.01; differs != acts {
			t.Errorf("with a window of %s lad takes %v s, and round robin %v s", window, byLoad, inTurn)
		}
	}
	// All eight cores are slow until the first sample, and from then on the five that poll are fast.
	seconds := figure("makespan", "round-robin", "all", "1")
	want := 8*8.925*seconds + 5*(19.844-8.925)*(seconds-0.01)
	if got := figure("energy", "round-robin", "all", "1"); math.Abs(got-want) > 1e-6 {
		t.Errorf("five ranks that poll take %v J, want %v", got, want)
	}
}
