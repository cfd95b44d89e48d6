package power_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/power"
)

func TestAStateChangeDoesNotRebillThePast(t *testing.T) {
	var meter power.Meter
	meter.Set(0, power.Draw{Total: 100})
	if got := meter.Read(3).Total; got != 300 {
		t.Errorf("at 3 s: %v J, want 300", got)
	}
	meter.Set(10, power.Draw{Total: 5})
	meter.Read(17.3)
	if got := meter.Read(30).Total; got != 1100 {
		t.Errorf("at 30 s: %v J, want 1100", got)
	}
}

func TestHalfLoad(t *testing.T) {
	if got, want := power.Linear(40, 100).At(0.5), (power.Draw{Total: 70, Working: 50}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The plain twin of a series adds up its values second by second.
func TestSeriesMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{-1, 0, 2, 5}), 1, 5).Draw(t, "values")
		var times, bySecond []float64
		for _, value := range values {
			times = append(times, float64(len(bySecond)))
			bySecond = append(bySecond, slices.Repeat([]float64{value}, rapid.IntRange(1, 3).Draw(t, "length"))...)
		}
		period := len(bySecond) * rapid.IntRange(0, 1).Draw(t, "repeats")
		at := func(second int) float64 {
			if period > 0 {
				second %= period
			}
			return bySecond[min(second, len(bySecond)-1)]
		}
		series, err := power.NewSeries(times, values, float64(period))
		if err != nil {
			t.Fatal(err)
		}
		from := rapid.IntRange(0, 40).Draw(t, "from")
		to, sum := from+rapid.IntRange(0, 40).Draw(t, "span"), 0.0
		for second := from; second < to; second++ {
			sum += at(second)
			if changes := at(second) != at(second+1); changes && series.Next(float64(second)) != float64(second+1) {
				t.Errorf("the step after %d is at %v", second, series.Next(float64(second)))
			}
		}
		if got := series.Integral(float64(from), float64(to)); got != sum || series.At(float64(from)) != at(from) {
			t.Errorf("the integral is %v, want %v; it begins at %v, want %v", got, sum, series.At(float64(from)), at(from))
		}
	})
}
