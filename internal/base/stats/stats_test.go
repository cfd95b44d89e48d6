package stats

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// Expected values are those of SciPy 1.18.1, by the scipy.stats call beside each.

func check[T any](t *testing.T, name string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-9, 0)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", name, diff)
	}
}

func series(n int, nth func(i int) int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(nth(i))
	}
	return values
}

func pairsOf(differences []float64) (pairs []Pair) {
	for _, d := range differences {
		pairs = append(pairs, Pair{100 + d, 100})
	}
	return pairs
}

// inDraws puts each so many values in one draw.
func inDraws(size int, values ...float64) (s Sample) {
	for i, value := range values {
		s.Add(i/size, value)
	}
	return s
}

func meanOf(values []float64) Estimate { return inDraws(1, values...).Mean() }

func TestTheDrawIsTheUnit(t *testing.T) {
	check(t, "draws with the means 1 and 3", meanOf([]float64{1, 3}), inDraws(2, 0, 2, -7, 13).Mean())
	check(t, "one draw", Estimate{N: 1, Mean: new(2.0)}, inDraws(3, 1, 2, 3).Mean())
	// Without either draw the mean is 6 or 1.5, so the jackknife's error is 2.25.
	const margin = 12.706204736174694 * 2.25
	check(t, "unequal draws", Estimate{2, new(3.0), new(3 - margin), new(3 + margin)}, inDraws(2, 1, 2, 6).Mean())
}

func TestShare(t *testing.T) {
	// Wilson: none of n reaches z²/(n+z²), and half is ½ ± ½z/√(n+z²).
	const z = 1.959963984540054
	half := func(draws int, n float64) Estimate {
		margin := z / 2 / math.Sqrt(n+z*z)
		return Estimate{draws, new(0.5), new(0.5 - margin), new(0.5 + margin)}
	}
	check(t, "independent", half(100, 100), inDraws(1, series(100, func(i int) int { return i % 2 })...).Share())
	check(t, "alike within draws", half(10, 10), inDraws(10, series(100, func(i int) int { return i / 50 })...).Share())
	check(t, "alike between draws", half(10, 100), inDraws(10, series(100, func(i int) int { return i % 2 })...).Share())
	check(t, "none", z*z/(10+z*z), *inDraws(10, make([]float64, 100)...).Share().High)
}

func TestMean(t *testing.T) {
	// ttest_1samp(sample, 0).confidence_interval()
	check(t, "five", Estimate{5, new(12.18), new(9.868036305964694), new(14.49196369403531)}, meanOf([]float64{12.1, 14.3, 9.8, 11, 13.7}))
	check(t, "two", Estimate{2, new(2.0), new(-10.706204736174694), new(14.706204736174694)}, meanOf([]float64{1, 3}))
	check(t, "a million", Estimate{1e6, new(2.999997), new(2.996077062876445), new(3.003916937123555)}, meanOf(series(1e6, func(i int) int { return i % 7 })))

	check(t, "none", Estimate{}, meanOf(nil))
	check(t, "one", Estimate{N: 1, Mean: new(4.0)}, meanOf([]float64{4}))
	check(t, "overflow", Estimate{N: 2, Mean: new(2e200)}, meanOf([]float64{1e200, 3e200}))
	if e := meanOf([]float64{0.1, 0.1, 0.1}); *e.Low != 0.1 || *e.High != 0.1 {
		t.Errorf("a constant 0.1 has the interval [%v, %v]", *e.Low, *e.High)
	}
}

func TestWilcoxon(t *testing.T) {
	everyThirdNegative := func(i int) int { return (i + 1) * []int{1, 1, -1}[i%3] }
	// The effect is (r * sign(d)).sum() / r.sum(), where r = rankdata(abs(d)) without the zeros.
	for _, c := range []struct {
		name        string
		differences []float64
		want        SignedRank
	}{
		// wilcoxon(d, method="exact")
		{"Darwin's maize", []float64{6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75}, SignedRank{0.041259765625, true, new(0.6)}},
		{"the most that are exact", series(50, everyThirdNegative), SignedRank{0.02616696817119646, true, new(0.36)}},
		// wilcoxon(d, method=PermutationMethod(n_resamples=inf))
		{"ties and zeros", []float64{1, 1, -1, 2, 2, 3, 0, 0, -3, 4, 4, 5}, SignedRank{0.0625, true, new(0.6909090909090909)}},
		{"three tied", []float64{1, -1, 1, 2, 3}, SignedRank{0.25, true, new(0.7333333333333333)}},
		// wilcoxon(d, method="asymptotic")
		{"one more", series(51, everyThirdNegative), SignedRank{0.055852182035584695, false, new(0.3076923076923077)}},
		{"many ties", series(200, func(i int) int { return i*37%11 - 4 }), SignedRank{4.190289770176818e-05, false, new(0.34964483030781374)}},
		{"far tail", series(1000, func(i int) int { return i + 1 }), SignedRank{3.325859118934513e-165, false, new(1.0)}},
		// Every way to sign these is as extreme as the one observed.
		{"one pair", []float64{-3}, SignedRank{1, true, new(-1.0)}},
		{"all equal", []float64{0, 1e-12}, SignedRank{1, true, nil}},
	} {
		check(t, c.name, c.want, Wilcoxon(pairsOf(c.differences)))
	}
}

func TestDifferencesThatTieOnPaperTie(t *testing.T) {
	check(t, "ranks", []float64{2, -2, 2, 4}, signedRanks([]Pair{{1e6 + 0.1, 1e6}, {0.2, 0.3}, {1.1, 1}, {5.2, 5}, {7 + 1e-12, 7}}))
}

func TestExactPMatchesEnumeration(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		drawn := rapid.SliceOfN(rapid.IntRange(-4, 4), 0, 10).Draw(t, "differences")
		pairs := pairsOf(series(len(drawn), func(i int) int { return drawn[i] }))
		ranks, extreme := signedRanks(pairs), 0.0
		size := func(flips int) (sum float64) {
			for i, rank := range ranks {
				sum += rank * float64(1-2*(flips>>i&1))
			}
			return math.Abs(sum)
		}
		for flips := range 1 << len(ranks) {
			if size(flips) >= size(0) {
				extreme++
			}
		}
		if got, want := Wilcoxon(pairs).P, math.Ldexp(extreme, -len(ranks)); got != want {
			t.Fatalf("p = %v, want %v", got, want)
		}
	})
}

func TestHolm(t *testing.T) {
	// In order: 5 × 0.005, 4 × 0.01, 3 × 0.03, 2 × 0.04 raised to 0.09, and 0.7.
	check(t, "steps", []float64{0.04, 0.09, 0.09, 0.025, 0.7}, Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.7}))
	check(t, "cap", []float64{1, 1}, Holm([]float64{0.6, 0.9}))
}

func TestRanksAgreeWithWins(t *testing.T) {
	check(t, "rankdata([3, 1, 3, 2])", []float64{3.5, 1, 3.5, 2}, Ranks([]float64{3, 1, 3, 2}))
	proptest.Check(t, 200, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.SampledFrom([]float64{-1 - 7e-10, -1, 0, 1, 1 + 7e-10, 1 + 14e-10, 2})).Draw(t, "values")
		want := make([]float64, len(values))
		for i, value := range values {
			want[i] = 0.5
			for _, other := range values {
				want[i] += float64(1+Compare(value, other)) / 2
			}
		}
		if got := Ranks(values); !slices.Equal(got, want) {
			t.Fatalf("ranks = %v, want %v", got, want)
		}
	})
}

func TestFront(t *testing.T) {
	check(t, "front", []bool{true, true, false, true, true, false}, Front([][2]float64{{1, 5}, {2, 3}, {2, 4}, {2 + 1e-12, 3}, {4, 1}, {5, 5}}))
}
