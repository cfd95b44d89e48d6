package energy_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/power"
)

// poweredHost has one core, which takes a kWh in each second of work, at intensities by the second.
func poweredHost(name string, intensities []int) string {
	var steps []string
	for second, intensity := range intensities {
		steps = append(steps, fmt.Sprintf("%d: %d", second, intensity))
	}
	return fmt.Sprintf("  - {name: %s, speed: 1, power: {idle: 0, busy: 3.6e6}, carbon_intensity: {%s}}\n", name, strings.Join(steps, ", "))
}

func sum(figures []int) (total int) {
	for _, x := range figures {
		total += x
	}
	return total
}

// a books the clean second, which is the only one that b can use.
func TestCarbonAwareMakesRoomOnlyWithinItsRebookings(t *testing.T) {
	text := "platform:\n  hosts:\n" + poweredHost("h", []int{5, 1, 5}) + "workload: {tasks: [{id: a, work: 1, deadline: 3}, {id: b, work: 1, submit: 0.5, deadline: 2}]}\n"
	for rebookings, missed := range []int64{1, 0} {
		run := runtest.Run(t, text, runtest.BuiltIn(t, fmt.Sprint("carbon-aware:rebookings=", rebookings)))
		if warned := strings.Contains(fmt.Sprint(run.Warnings), "a higher rebookings"); *run.DeadlinesMissed != missed || warned != (missed > 0) {
			t.Errorf("with %d, %v are missed: %v", rebookings, *run.DeadlinesMissed, run.Warnings)
		}
	}
}

// The plain twin tries every start on every host, or sorts the seconds.
func TestCarbonAwareFindsTheCleanestTime(t *testing.T) {
	proptest.Check(t, 30, func(r *rapid.T) {
		deadline := rapid.IntRange(1, 9).Draw(r, "deadline")
		work, text := rapid.IntRange(1, deadline).Draw(r, "work"), "platform:\n  hosts:\n"
		whole, cleanest := math.MaxInt, slices.Repeat([]int{math.MaxInt}, deadline)
		for host := range rapid.IntRange(1, 3).Draw(r, "hosts") {
			intensities := rapid.SliceOfN(rapid.IntRange(0, 5), deadline, deadline).Draw(r, "intensities")
			text += poweredHost(fmt.Sprint("h", host), intensities)
			for start, intensity := range intensities {
				cleanest[start] = min(cleanest[start], intensity)
				if start+work <= deadline {
					whole = min(whole, sum(intensities[start:start+work]))
				}
			}
		}
		slices.Sort(cleanest)
		text += fmt.Sprintf("workload: {tasks: [{id: t, work: %d, deadline: %d}]}", work, deadline)
		for spec, want := range map[string]int{"carbon-aware": whole, "carbon-aware:interrupt=true": sum(cleanest[:work])} {
			if got := runtest.Run(t, text, runtest.BuiltIn(t, spec)); math.Abs(*got.Carbon-float64(want)) > 1e-6 || *got.DeadlinesMissed > 0 {
				r.Fatalf("%s emits %v, want %v, and misses %d deadlines\n%s", spec, *got.Carbon, want, *got.DeadlinesMissed, text)
			}
		}
	})
}

// On one core, tasks that arrive together can keep their deadlines if they do in that order (Jackson, 1955).
func TestCarbonAwareKeepsDeadlinesThatCanBeKept(t *testing.T) {
	proptest.Check(t, 30, func(r *rapid.T) {
		text, end := "platform:\n  hosts:\n"+poweredHost("h", rapid.SliceOfN(rapid.IntRange(0, 5), 20, 20).Draw(r, "intensities"))+"workload:\n  tasks:\n", 0
		for i, work := range rapid.SliceOfN(rapid.IntRange(1, 4), 2, 6).Draw(r, "work") {
			end += work
			text += fmt.Sprintf("  - {id: t%d, work: %d, deadline: %d}\n", i, work, end+rapid.IntRange(0, 5).Draw(r, "slack"))
		}
		for _, spec := range []string{"carbon-aware", "carbon-aware:interrupt=true"} {
			if missed := *runtest.Run(t, text, runtest.BuiltIn(t, spec)).DeadlinesMissed; missed > 0 {
				r.Fatalf("%s misses %d deadlines\n%s", spec, missed, text)
			}
		}
	})
}

func TestBrokersSeeAForecast(t *testing.T) {
	const steps, truth, share = 1000, 200, 0.1
	flat := slices.Repeat([]int{truth}, steps)
	seen := func(seed int, hosts ...string) (all [][]float64) {
		text := fmt.Sprintf("seed: %d\nnoise: {forecast: %v}\nworkload: {tasks: [{id: t, work: 3}]}\nplatform:\n  hosts:\n", seed, share)
		for _, name := range hosts {
			text += poweredHost(name, flat)
		}
		o := runtest.Run(t, text, brokers.OnArrival(func(view *brokers.View, task brokers.Task) {
			for host := range view.Hosts() {
				all = append(all, valuesOf(host.Tariff().Carbon, steps))
			}
			view.Assign(task, view.Host(0))
		}))
		if math.Abs(*o.Carbon-3*truth) > 1e-6 {
			t.Errorf("the run emits %v, want the true %v", *o.Carbon, 3*truth)
		}
		return all
	}
	alone, pair := seen(1, "a")[0], seen(1, "b", "c")
	if !slices.Equal(alone, pair[0]) || !slices.Equal(alone, pair[1]) || slices.Equal(alone, seen(2, "a")[0]) {
		t.Error("a forecast must depend on the series and the seed, and on nothing else")
	}
	// Each bound is over three standard errors.
	if mean, deviation := stat.MeanStdDev(alone, nil); math.Abs(mean-truth) > 2 || math.Abs(deviation-share*truth) > 1.5 || slices.Contains(alone, truth) {
		t.Errorf("the forecast has the mean %v and the deviation %v, or a true value", mean, deviation)
	}
}

func valuesOf(s *power.Series, seconds int) (values []float64) {
	for second := range seconds {
		values = append(values, s.At(float64(second)))
	}
	return values
}
