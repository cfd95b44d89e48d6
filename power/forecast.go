package power

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/sim"
)

// Forecast returns the series with an error added to each step, and no value below the floor. The errors are independent and
// normal, and their standard deviation is a share of the series' mean size, as in Wiesner et al., "Let's Wait Awhile", 2021.
// They depend only on the key and the steps, so equal series have equal forecasts.
// A series that repeats has the same errors in each period.
func (s *Series) Forecast(key sim.Key, deviation, floor float64) *Series {
	for i, time := range s.times {
		key = key.Indexed(int(math.Float64bits(time))).Indexed(int(math.Float64bits(s.values[i])))
	}
	random, spread, values := key.Rand(), deviation*s.meanSize(), slices.Clone(s.values)
	for i := range values {
		values[i] = min(max(floor, values[i]+float64(spread*random.NormFloat64()), -math.MaxFloat64), math.MaxFloat64)
	}
	forecast, err := NewSeries(s.times, values, s.period)
	if err != nil { // its figures are so large that their mean is no number
		return s
	}
	return forecast.EndingAt(s.end)
}

// meanSize returns the mean of the absolute values over time. If the series does not repeat, its last step counts as long as the one before.
func (s *Series) meanSize() float64 {
	last := len(s.times) - 1
	if last == 0 {
		return math.Abs(s.values[0])
	}
	end := s.period
	if end == 0 {
		end = s.times[last] + (s.times[last] - s.times[last-1])
	}
	mean := float64(math.Abs(s.values[last]) * ((end - s.times[last]) / end))
	for i, value := range s.values[:last] {
		mean += float64(math.Abs(value) * ((s.times[i+1] - s.times[i]) / end))
	}
	return mean
}
