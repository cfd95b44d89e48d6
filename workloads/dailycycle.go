package workloads

import (
	"math"
	"slices"
)

const (
	halfHours     = 48
	secondsPerDay = 86400
)

// A dailyCycle has the share of a day's arrivals that come before each half hour, and last 1.
type dailyCycle [halfHours + 1]float64

// newDailyCycle follows Lublin and Feitelson, whose day runs from 5:00 to 5:00. They number its half hours from 11
// to 58, and give each the mass of a distribution within a half of its number.
func newDailyCycle(number gamma) *dailyCycle {
	const first = 11
	var day dailyCycle
	cdf := number.from(nil).CDF
	for i := range halfHours {
		n := float64(i + 1)
		if n < first {
			n += halfHours
		}
		day[i+1] = day[i] + cdf(n+0.5) - cdf(n-0.5)
	}
	for i := range day {
		day[i] /= day[halfHours]
	}
	return &day
}

// clock returns when as many jobs have arrived as would in so many seconds at the mean rate.
func (d *dailyCycle) clock(elapsed float64) float64 {
	days, share := math.Modf(elapsed / secondsPerDay)
	next, _ := slices.BinarySearch(d[1:], share)
	within := (share - d[next]) / (d[next+1] - d[next])
	return secondsPerDay * (days + (float64(next)+within)/halfHours)
}
