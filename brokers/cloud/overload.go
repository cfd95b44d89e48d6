package cloud

import (
	"math"
	"slices"
)

// rounding keeps a load that is at a threshold on paper from counting as on the wrong side.
const rounding = 1 + 1e-13

// An OverloadTest reports whether a host that has VMs is overloaded. It is also asked about
// hosts as they would be after a move, so it should keep no state.
type OverloadTest func(host *Carrier) bool

// With fewer samples than they need, the adaptive tests use a fixed threshold.
const (
	samplesForSpread  = 12
	samplesForTrend   = 10
	fallbackThreshold = 0.7
)

// Threshold finds a host overloaded whose load is above the limit.
func Threshold(limit float64) OverloadTest {
	return func(host *Carrier) bool { return host.Load() > limit*rounding }
}

// IQR finds a host overloaded whose load is above 1 − safety × the interquartile range of its history.
func IQR(safety float64) OverloadTest {
	return bySpread(safety, func(history []float64) float64 {
		slices.Sort(history)
		return quantile(history, 0.75) - quantile(history, 0.25)
	})
}

// MAD is like [IQR], with the median absolute deviation from the median.
func MAD(safety float64) OverloadTest {
	return bySpread(safety, medianDeviation)
}

// medianDeviation sorts the values. The deviations then fall from both ends inwards, so they
// need no sort of their own.
func medianDeviation(values []float64) float64 {
	slices.Sort(values)
	median, low, high := quantile(values, 0.5), 0, len(values)-1
	var previous, last float64
	for range len(values)/2 + 1 {
		previous = last
		if median-values[low] > values[high]-median {
			last, low = median-values[low], low+1
		} else {
			last, high = values[high]-median, high-1
		}
	}
	if len(values)%2 == 1 {
		return last
	}
	return last + (previous-last)/2
}

func bySpread(safety float64, spread func(history []float64) float64) OverloadTest {
	return func(host *Carrier) bool {
		limit := fallbackThreshold
		if history := host.History(); len(history) >= samplesForSpread {
			limit = 1 - float64(safety*spread(history))
		}
		return host.Load() > limit*rounding
	}
}

// quantile is linear between order statistics, as by default in R and NumPy. The share is below 1.
func quantile(sorted []float64, share float64) float64 {
	whole, part := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[int(whole)+1]
	return below + float64((above-below)*part)
}

// Trend finds a host overloaded if safety × its next load is at least 1, by a least-squares
// line through the last ten.
func Trend(safety float64) OverloadTest {
	return func(host *Carrier) bool {
		history := host.History()
		if len(history) < samplesForTrend {
			return host.Load() > fallbackThreshold*rounding
		}
		const n = samplesForTrend
		next := 0.0
		for i, load := range history[len(history)-n:] { // the line's value at n is linear in the loads
			next += float64(load * (float64(6*i-2*(n-1)) / (n * (n - 1))))
		}
		return safety*next*rounding >= 1
	}
}
