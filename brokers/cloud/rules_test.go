package cloud

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/sim"
)

// carrying returns a host of capacity 100 with a VM for each history.
func carrying(histories ...[]float64) *Carrier {
	host := &Carrier{speed: 100, capacity: 100}
	for i, samples := range histories {
		host.add(&VM{samples: samples, needs: brokers.Amounts{Memory: float64(i)}})
	}
	return host
}

func TestOverloadTests(t *testing.T) {
	// With a last load above 50, the quartiles are 10 and 30, the median 20, and the median deviation 10.
	spread := func(last float64) []float64 { return []float64{10, 30, 10, 30, 10, 30, 10, 30, 20, 20, 20, 10, last} }
	rising := []float64{0, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75} // the last ten lead to 80
	for i, c := range []struct {
		test    OverloadTest
		history []float64
		want    bool
	}{
		{Threshold(0.8), []float64{80}, false}, {Threshold(0.8), []float64{81}, true},
		{IQR(2), spread(59), false}, {IQR(2), spread(61), true},
		{MAD(2.5), spread(74), false}, {MAD(2.5), spread(76), true},
		{Trend(1.24), rising, false}, {Trend(1.25), rising, true},
		{IQR(2), spread(70)[2:], false}, {MAD(2.5), spread(71)[2:], true},
		{Trend(1), rising[2:], true}, {Trend(9), rising[:9], false},
	} {
		if got := c.test(carrying(c.history)); got != c.want {
			t.Errorf("case %d: overloaded is %v for %v", i, got, c.history)
		}
	}
}

func TestMedianDeviationMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		var values, deviations []float64
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 9), 2, window).Draw(t, "values") {
			values = append(values, float64(n))
		}
		median := func(values []float64) float64 { return quantile(slices.Sorted(slices.Values(values)), 0.5) }
		for _, value := range values {
			deviations = append(deviations, math.Abs(value-median(values)))
		}
		if got, want := medianDeviation(values), median(deviations); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestHistoriesEndTogether(t *testing.T) {
	if got, want := carrying([]float64{50}, []float64{10, 20, 25}).History(), []float64{0.1, 0.2, 0.75}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMostCorrelated(t *testing.T) {
	host := carrying([]float64{5, 5, 5, 5, 5, 5}, []float64{3, 1, 4, 1, 5, 9}, []float64{1, 2, 3, 4, 5, 7}, []float64{2, 4, 6, 8, 10, 14})
	if got := slices.Index(host.vms, MostCorrelated(host, host.vms)); got != 2 {
		t.Errorf("it chose VM %d, want the smaller of the two that move together", got)
	}
}

func TestExplainedMatchesRegression(t *testing.T) {
	random := sim.NewKey(1).Rand()
	for count := 2; count < 10; count++ {
		series := make([][]float64, count)
		all := mat.NewDense(window, count, nil)
		for i := range series {
			for range window {
				series[i] = append(series[i], float64(random.IntN(5)))
			}
			all.SetCol(i, series[i])
		}
		for i, got := range explained(series) {
			values, others := mat.Col(nil, i, all), mat.DenseCopyOf(all)
			others.SetCol(i, slices.Repeat([]float64{1}, window))
			var weights, fitted mat.VecDense
			if err := weights.SolveVec(others, mat.NewVecDense(window, values)); err != nil {
				t.Fatal(err)
			}
			fitted.MulVec(others, &weights)
			if want := stat.RSquaredFrom(fitted.RawVector().Data, values, nil); math.Abs(got-want) > 1e-8 {
				t.Errorf("series %d of %d: R² is %v, want %v", i, count, got, want)
			}
		}
	}
}
