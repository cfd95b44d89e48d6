package studies

import "github.com/gridloom/gridloom/internal/base/stats"

// A direction is the side on which a claim expects a value.
type direction int

const (
	lower  direction = -1
	higher direction = 1
)

// lead estimates by how many percent of the second mean the first is lower, or
// higher. The means are positive. The interval is the delta method's for a ratio of
// paired means R: that of the mean of first − R·second, over the second mean.
func (p pairs) lead(d direction) stats.Estimate {
	gaps := make([]float64, len(p.first))
	for i := range gaps {
		if stats.Compare(p.first[i], p.second[i]) != 0 { // rounding must not add up to a lead
			gaps[i] = float64(d) * (p.first[i] - p.second[i])
		}
	}
	second := p.mean(p.second)
	gap, base := p.mean(gaps).Mean, second.Mean
	if gap == nil || base == nil || *base <= 0 {
		return stats.Estimate{N: second.N}
	}
	ratio := *gap / *base
	linearized := make([]float64, len(gaps))
	for i := range gaps {
		linearized[i] = 100 * (ratio + (gaps[i]-float64(ratio*p.second[i])) / *base)
	}
	return p.mean(linearized)
}

// mean estimates that of a figure for each pair.
func (p pairs) mean(figures []float64) stats.Estimate {
	return stats.Sample{Values: figures, Draws: p.draws}.Mean()
}

// tally estimates the percentages of the pairs in which the first is lower, equal and higher.
func (p pairs) tally() (percentages [3]stats.Estimate) {
	for outcome := range percentages {
		hits := stats.Sample{Values: make([]float64, len(p.first)), Draws: p.draws}
		for i := range p.first {
			if 1+stats.Compare(p.first[i], p.second[i]) == outcome {
				hits.Values[i] = 1
			}
		}
		e := hits.Share()
		for _, share := range []*float64{e.Mean, e.Low, e.High} {
			if share != nil {
				*share *= 100
			}
		}
		percentages[outcome] = e
	}
	return percentages
}
