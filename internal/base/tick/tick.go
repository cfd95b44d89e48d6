// Package tick finds the multiples of a period around a time, for what acts on them
// without a timer for each.
package tick

import "math"

// Around returns the number of the last multiple of the period that is not after now, and
// the time of the next. That is later than now even if the period is finer than the clock.
func Around(now, period float64) (number, next float64) { return Since(0, now, period) }

// Since is [Around] for periods that are counted from an origin.
func Since(origin, now, period float64) (number, next float64) {
	if number = math.Floor((now - origin) / period); origin+float64((number+1)*period) <= now {
		number++
	}
	return number, max(origin+float64((number+1)*period), math.Nextafter(now, math.Inf(1)))
}
