package verify

import "math"

// Lengths of time and sums are compared with these allowances. The order of two
// events gets none, since both were read from one clock.
const (
	relativeSlack = 1e-9
	slackSteps    = 16
	unitSlack     = 2e-15 // between two ways of writing one time, such as 246 and 4.1m
)

// clockSlack is how far rounding can move a time near t that was worked out in
// so many stages. It also covers durations below one step of the clock.
func clockSlack(t float64, stages int) float64 {
	return float64(slackSteps+stages) * (math.Nextafter(t, math.Inf(1)) - t)
}

// exceeds reports whether x is above limit by more than rounding, or is NaN.
func exceeds(x, limit, slack float64) bool {
	return !(x <= limit+slack+relativeSlack*math.Abs(limit))
}

func differs(x, want, slack float64) bool {
	return x != want && !(math.Abs(x-want) <= slack+relativeSlack*min(math.Abs(x), math.Abs(want)))
}

// differsOrNull is differs for figures that are null where they do not apply.
func differsOrNull(x, want *float64, slack float64) bool {
	if x == nil || want == nil {
		return x != want
	}
	return differs(*x, *want, slack)
}

func isAmount(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

func isSpan(start, finish float64) bool {
	return isAmount(start) && isAmount(finish) && start <= finish
}
