// Package stats is the statistics of a comparison. Its inputs are finite, and a
// figure that the sample does not define is nil, never NaN.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Sample is values that come in draws. Runs that share a seed and a repeat get the same random
// numbers, so they are one draw, whatever else differs. Only the draws are independent.
type Sample struct {
	Values []float64
	Draws  []int // of each value, by any numbering
}

// Add appends a value of a draw.
func (s *Sample) Add(draw int, value float64) {
	s.Values, s.Draws = append(s.Values, value), append(s.Draws, draw)
}

// An Estimate is a mean over N draws, and its 95% confidence interval.
type Estimate struct {
	N    int      `json:"n"`
	Mean *float64 `json:"mean"` // nil without a value
	Low  *float64 `json:"low"`  // nil with fewer than two draws
	High *float64 `json:"high"`
}

// totals returns the sum and the number of each draw's values, in order of appearance.
func (s Sample) totals(origin float64) (sums, counts []float64) {
	places := map[int]int{}
	for i, draw := range s.Draws {
		place, known := places[draw]
		if !known {
			place = len(sums)
			places[draw], sums, counts = place, append(sums, 0), append(counts, 0)
		}
		sums[place] += s.Values[i] - origin
		counts[place]++
	}
	return sums, counts
}

// DrawMeans returns the mean of each draw, in order of appearance.
func (s Sample) DrawMeans() []float64 {
	means, counts := s.totals(0)
	for i, count := range counts {
		means[i] /= count
	}
	return means
}

// Mean returns the mean of all values. Its interval is Student's t on the jackknife that leaves out
// one draw at a time. If the draws are of one size, that is the plain t interval of their means.
func (s Sample) Mean() Estimate {
	if len(s.Values) == 0 {
		return Estimate{}
	}
	// Measured from the first value, a constant sample has exactly its mean and no spread.
	origin, size := s.Values[0], float64(len(s.Values))
	sums, counts := s.totals(origin)
	var offset float64
	for _, sum := range sums {
		offset += sum
	}
	offset /= size
	e, n := Estimate{N: len(sums), Mean: Finite(origin + offset)}, float64(len(sums))
	if e.N == 1 || e.Mean == nil {
		return e
	}
	pseudovalues := make([]float64, e.N) // less the mean
	for i, sum := range sums {
		pseudovalues[i] = (n - 1) * (sum - float64(counts[i]*offset)) / (size - counts[i])
	}
	margin := float64(studentsT(e.N) * math.Sqrt(stat.Variance(pseudovalues, nil)/n))
	if low, high := Finite(*e.Mean-margin), Finite(*e.Mean+margin); low != nil && high != nil {
		e.Low, e.High = low, high
	}
	return e
}

// studentsT returns the half-width of a 95% interval on some draws, in standard errors.
func studentsT(draws int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(draws - 1)}.Quantile(0.975)
}

// Share returns the share of ones in a sample of zeros and ones, with Wilson's interval, which is
// sound at 0 and 1 too. Values of one draw may agree, so it takes the effective size of Korn and
// Graubard (1998): that of an independent sample whose mean would have the interval of [Sample.Mean].
// That is at least the number of draws, and no more where the values show no spread.
func (s Sample) Share() Estimate {
	e := s.Mean()
	if e.Low == nil {
		return e
	}
	p, n, z := *e.Mean, float64(e.N), distuv.UnitNormal.Quantile(0.975)
	if p > 0 && p < 1 {
		margin := *e.High - p
		n = min(max(n, p*(1-p)*z*z/(margin*margin)), float64(len(s.Values)))
	}
	center, margin := (p*n+z*z/2)/(n+z*z), z*math.Sqrt(n*p*(1-p)+z*z/4)/(n+z*z)
	e.Low, e.High = new(max(0, center-margin)), new(min(1, center+margin))
	return e
}

// Finite returns x, or nil if it is infinite or NaN.
func Finite(x float64) *float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	return &x
}
