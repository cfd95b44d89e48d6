package stats

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// mostExact is the most unequal pairs whose p-value is counted. All 2⁵⁰ ways to
// sign them are whole numbers that a float64 holds exactly.
const mostExact = 50

// A Pair is two measurements of one instance.
type Pair struct{ Value, Baseline float64 }

// Difference returns Value − Baseline, or 0 if they are equal by [Compare].
func (p Pair) Difference() float64 {
	if Compare(p.Value, p.Baseline) == 0 {
		return 0
	}
	return p.Value - p.Baseline
}

// A SignedRank is the outcome of [Wilcoxon].
type SignedRank struct {
	P     float64 // two-sided
	Exact bool    // or else from the normal approximation

	// Effect is the matched-pairs rank-biserial correlation, (W⁺ − W⁻) / (W⁺ + W⁻).
	// It is nil if all pairs are equal.
	Effect *float64
}

// Wilcoxon tests whether the pairs' differences are symmetric about 0.
//
// Equal pairs are dropped. For up to 50 others the p-value is exact, given their
// ties; for more it is the normal approximation, with the variance corrected for
// ties and no continuity correction.
func Wilcoxon(pairs []Pair) SignedRank {
	ranks := signedRanks(pairs)
	var positive, total, squares float64
	for _, rank := range ranks {
		positive += max(rank, 0)
		total += math.Abs(rank)
		squares += float64(rank * rank)
	}
	test := SignedRank{Exact: len(ranks) <= mostExact, Effect: Finite((2*positive - total) / total)}
	smaller := min(positive, total-positive)
	if test.Exact {
		test.P = min(1, 2*chanceOfAtMost(smaller, ranks))
	} else { // each rank counts with chance ½, so W⁺ has a variance of Σr²/4, with or without ties
		test.P = 2 * distuv.UnitNormal.CDF((smaller-total/2)/math.Sqrt(squares/4))
	}
	return test
}

// signedRanks ranks the unequal pairs by the size of their difference. A
// difference has the rounding error of its operands, so ties are judged on their
// scale: 1e8+0.1 − 1e8 ties with 0.3 − 0.2. A tie is measured from its smallest
// member, so that close neighbours do not chain into one.
func signedRanks(pairs []Pair) []float64 {
	type gap struct{ size, slack, sign float64 }
	gaps := make([]gap, 0, len(pairs))
	for _, p := range pairs {
		if d := p.Difference(); d != 0 {
			gaps = append(gaps, gap{math.Abs(d), slack(p.Value, p.Baseline), math.Copysign(1, d)})
		}
	}
	slices.SortFunc(gaps, func(a, b gap) int {
		if a.size == b.size {
			return cmp.Compare(a.slack, b.slack)
		}
		return cmp.Compare(a.size, b.size)
	})
	ranks := make([]float64, len(gaps))
	for first, end := 0, 1; first < len(gaps); first, end = end, end+1 {
		for end < len(gaps) && (gaps[end].size == gaps[end-1].size ||
			gaps[end].size-gaps[first].size <= max(gaps[first].slack, gaps[end].slack)) {
			end++
		}
		for i := first; i < end; i++ {
			ranks[i] = gaps[i].sign * float64(first+end+1) / 2
		}
	}
	return ranks
}

// chanceOfAtMost returns the share of the subsets of the ranks whose sizes sum to
// at most limit. It counts in halves, which makes the ranks of ties whole.
func chanceOfAtMost(limit float64, ranks []float64) float64 {
	subsets := make([]float64, int(2*limit)+1) // by their sum
	subsets[0] = 1
	for _, rank := range ranks {
		halves := int(2 * math.Abs(rank))
		for sum := len(subsets) - 1; sum >= halves; sum-- {
			subsets[sum] += subsets[sum-halves]
		}
	}
	var count float64
	for _, n := range subsets {
		count += n
	}
	return math.Ldexp(count, -len(ranks))
}

// Holm returns a family's p-values, in their order, after Holm's step-down
// correction: the i-th smallest of m is multiplied by m − i + 1, raised to the one
// before it, and capped at 1.
func Holm(family []float64) []float64 {
	order := make([]int, len(family))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(family[a], family[b]) })
	corrected, floor := make([]float64, len(family)), 0.0
	for before, i := range order {
		floor = min(1, max(floor, float64(len(family)-before)*family[i]))
		corrected[i] = floor
	}
	return corrected
}
