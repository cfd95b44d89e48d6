package search

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

const (
	population = 12
	mostStale  = 3 // generations, or descents, in a row without a new setting
)

// explore evolves settings until so many have been tried: from the middle of the space, and then from random points.
func (s *searcher) explore(ctx context.Context, settings int) error {
	random := rand.New(rand.NewPCG(uint64(s.seed), 0)) //nolint:gosec // it must repeat
	start := slices.Repeat([]float64{0.5}, s.space.Width())
	for stale := 0; len(s.tried) < settings && stale < mostStale; stale++ {
		before := len(s.tried)
		if err := s.evolve(ctx, newEvolution(start, random), settings); err != nil {
			return err
		} else if len(s.tried) > before {
			stale = -1
		}
		for i := range start {
			start[i] = random.Float64()
		}
	}
	return nil
}

func (s *searcher) evolve(ctx context.Context, e *evolution, settings int) error {
	defer e.close()
	for stale := 0; stale < mostStale && len(s.tried) < settings; stale++ {
		points, before := e.ask(), len(s.tried)
		if points == nil {
			break
		}
		field := make([]*candidate, len(points))
		for i, point := range points {
			field[i] = s.at(point)
		}
		places, err := s.race(ctx, field, 0)
		if err != nil {
			return err
		} else if len(s.tried) > before {
			stale = -1
		}
		e.tell(places)
	}
	return nil
}

// An evolution is one descent of CMA-ES (Hansen, "The CMA Evolution Strategy: A Tutorial", 2016) through the
// unit cube. It drives gonum's method a generation at a time, so that each can be one sweep.
type evolution struct {
	asked, told chan optimize.Task
	generation  []optimize.Task
}

func newEvolution(start []float64, random rand.Source) *evolution {
	const spread = 0.3
	width := len(start)
	var covariance mat.Cholesky
	covariance.Factorize(mat.NewDiagDense(width, slices.Repeat([]float64{spread * spread}, width)))
	// Gonum draws by the covariance alone, and divides its updates by the step size. A large one lets it narrow.
	method := &optimize.CmaEsChol{Population: population, InitStepSize: 10, InitCholesky: &covariance, ForgetBest: true, Src: random}
	tasks := make([]optimize.Task, method.Init(width, population))
	for i := range tasks {
		tasks[i].Location = &optimize.Location{X: slices.Clone(start)}
	}
	e := &evolution{asked: make(chan optimize.Task, population+1), told: make(chan optimize.Task, population+1), generation: make([]optimize.Task, population)}
	go method.Run(e.asked, e.told, tasks)
	return e
}

// ask returns the points of the next generation, or nil if the descent is over.
func (e *evolution) ask() (points [][]float64) {
	for len(points) < len(e.generation) {
		switch task := <-e.asked; task.Op {
		case optimize.FuncEvaluation:
			e.generation[len(points)], points = task, append(points, fold(task.X))
		case optimize.MajorIteration:
			e.told <- task
		default:
			return nil
		}
	}
	return points
}

// tell takes the points' places in the order from best to worst.
func (e *evolution) tell(places []int) {
	for i, task := range e.generation {
		task.F = float64(places[i])
		e.told <- task
	}
}

func (e *evolution) close() {
	e.told <- optimize.Task{Op: optimize.PostIteration}
	close(e.told)
	for range e.asked { // the method ends by closing it
	}
}

// fold reflects a point into the cube. The mirrors stand a little outside it, so that its faces can be reached.
func fold(x []float64) []float64 {
	const margin = 0.03
	const width = 1 + 2*margin
	point := make([]float64, len(x))
	for i := range x {
		point[i] = min(max(math.Abs(math.Remainder(x[i]+margin, 2*width))-margin, 0), 1)
	}
	return point
}
