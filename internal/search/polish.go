package search

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"
)

// polish spends what is left of the budget on Nelder and Mead's simplex, which closes in on a minimum far
// sooner than an evolution does. It starts from the best point, and keeps that one's choices.
func (s *searcher) polish(ctx context.Context) error {
	free := s.space.Ordered()
	for size := 0.15; len(free) > 0 && len(s.tried) < s.budget && size > 1e-3; size /= 2 {
		found := slices.DeleteFunc(slices.Clone(s.tried), func(c *candidate) bool { return c.point == nil || math.IsInf(c.loss(), 1) })
		if len(found) == 0 {
			break
		} else if err := s.descendBySimplex(ctx, slices.MinFunc(found, s.compare).point, free, size); err != nil {
			return err
		}
	}
	return nil
}

func (s *searcher) descendBySimplex(ctx context.Context, from []float64, free []int, size float64) (err error) {
	start := make([]float64, len(free))
	for i, coordinate := range free {
		start[i] = from[coordinate]
	}
	stale := 0 // steps in a row to settings that have been tried
	problem := optimize.Problem{
		Func: func(x []float64) float64 {
			point, before := slices.Clone(from), len(s.tried)
			for i, value := range fold(x) {
				point[free[i]] = value
			}
			c := s.at(point)
			if err == nil {
				_, err = s.race(ctx, []*candidate{c}, 1)
			}
			stale++
			if len(s.tried) > before {
				stale = 0
			}
			return min(c.loss(), 1e300) // the simplex takes differences
		},
		Status: func() (optimize.Status, error) {
			if err != nil || len(s.tried) >= s.budget || stale > 4*(len(free)+1) {
				return optimize.FunctionEvaluationLimit, nil //nolint:nilerr // descendBySimplex returns it
			}
			return optimize.NotTerminated, nil
		},
	}
	settings := &optimize.Settings{Converger: &optimize.FunctionConverge{Relative: 1e-3, Iterations: 5 * (len(free) + 1)}}
	_, _ = optimize.Minimize(problem, start, settings, &optimize.NelderMead{SimplexSize: size}) // however it ends, the candidates have its results
	return err
}
