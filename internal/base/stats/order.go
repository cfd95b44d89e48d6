package stats

import (
	"cmp"
	"math"
	"slices"
)

// tolerance is the relative difference that is put down to rounding.
const tolerance = 1e-9

// Compare is cmp.Compare, but values within a relative 1e-9 are equal. That is
// not transitive, so it is no order to sort by.
func Compare(a, b float64) int {
	if math.Abs(a-b) <= slack(a, b) {
		return 0
	}
	return cmp.Compare(a, b)
}

func slack(a, b float64) float64 { return float64(tolerance * max(math.Abs(a), math.Abs(b))) }

// Ranks returns for each value 1, plus 1 for every lower value and ½ for every other
// equal one, by [Compare]. These are the usual mean ranks of ties, and agree with
// a count of wins even where near-ties form a chain. It takes O(n log n) time.
func Ranks(values []float64) []float64 {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ranks := make([]float64, len(values))
	lower, notHigher := 0, 0
	for _, i := range order {
		for Compare(values[order[lower]], values[i]) < 0 {
			lower++
		}
		for notHigher < len(order) && Compare(values[order[notHigher]], values[i]) <= 0 {
			notHigher++
		}
		ranks[i] = float64(lower+notHigher+1) / 2
	}
	return ranks
}

// Front reports for each point whether it is on the Pareto front: no other is
// lower in one coordinate without being higher in the other, by [Compare].
// It takes O(n²) time at worst.
func Front(points [][2]float64) []bool {
	front := make([]bool, len(points))
	for i, point := range points {
		front[i] = !slices.ContainsFunc(points, func(other [2]float64) bool {
			x, y := Compare(other[0], point[0]), Compare(other[1], point[1])
			return x+y < 0
		})
	}
	return front
}
