package batch

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// priorityParams is the parameters of [newPriority].
type priorityParams struct {
	Order        string `default:"priority" choices:"priority,shortest,wfp3,unicep,f1,f2,f3,f4" doc:"which job goes first: that with the highest priority, the shortest estimate, or the lowest of a published score"`
	Backfill     bool   `doc:"later jobs may pass the first, if that must wait"`
	BackfillRule string `default:"easy" choices:"easy,rlscheduler" doc:"which may: those that do not delay it, or in the order of arrival those that end before it was first expected to start"`
	Hold         bool   `doc:"a job that is first stays so until it starts, even if a better one comes"`
	Preempt      bool   `doc:"a job takes the place of running ones that it goes before, and any that fits starts"`
}

const priorityDetails = `The lowest score goes first. With r a job's estimate, n its cores, s its submit time and w its
wait:
  - wfp3: −(w/r)³·n
  - unicep: −w/(r·log₂ n)
  - f1: n·log₁₀ r + 870·log₁₀ s
  - f2: n·√r + 25,600·log₁₀ s
  - f3: n·r + 6,860,000·log₁₀ s
  - f4: r·√n + 530,000·log₁₀ s

F1 to F4 depend on the log's clock, which rebase and load change. Source: RLScheduler (Zhang et al., SC20). To compare
with its figures, give hold=true. Choosing anew at each event is far better, so a low figure without hold is no win
over its learner.`

// newPriority returns a broker that is [newFCFS] in another order; with backfill [newEASY], and with preempt a
// [preemptive]. Ties go as in [newFCFS]. UNICEP counts at least 2 cores, and a submit time below 0.1 counts as 0.1.
// With preempt, backfill changes nothing and hold is refused; a job that runs keeps its r, and its w goes on growing.
//
// RLScheduler credits WFP3 and UNICEP to Tang et al. (2009), and F1 to F4 to Carastan-Santos and de Camargo (SC17). The
// first two change as jobs wait, so that the first job must be searched for.
func newPriority(params priorityParams, _ *brokers.Env) (brokers.Broker, error) {
	q := queue{holds: params.Hold}
	q.rank, q.score = orderNamed(params.Order)
	switch {
	case params.Preempt && params.Hold:
		return nil, errors.New("hold keeps a job first though a better one comes, and preempt lets the better one go first; choose one")
	case params.Preempt:
		return newPreemptive(q.rank, q.score), nil
	case params.Backfill && params.BackfillRule == "easy":
		q.rule = harmlessPass
	case params.Backfill:
		q.rule = earlyPass
		if q.score == nil {
			q.score = &score{of: func(rank float64, _ int, _ float64) float64 { return rank }}
		}
	}
	return &q, nil
}

// orderNamed returns how an order ranks jobs, and its score if that changes with time.
func orderNamed(name string) (func(*job) float64, *score) {
	switch name {
	case "shortest":
		return shortestFirst, nil
	case "wfp3":
		return shortestFirst, &score{ages: true, of: func(r float64, n int, w float64) float64 {
			waited := ratio(w, r)
			return -waited * waited * waited * float64(n)
		}}
	case "unicep":
		return shortestFirst, &score{ages: true, of: func(r float64, n int, w float64) float64 { return -ratio(w, r*math.Log2(float64(max(n, 2)))) }}
	case "f1":
		return fitted(870, func(r, n float64) float64 { return n * math.Log10(r) }), nil
	case "f2":
		return fitted(25_600, func(r, n float64) float64 { return n * math.Sqrt(r) }), nil
	case "f3":
		return fitted(6_860_000, func(r, n float64) float64 { return n * r }), nil
	case "f4":
		return fitted(530_000, func(r, n float64) float64 { return r * math.Sqrt(n) }), nil
	default:
		return func(j *job) float64 { return -j.task.Priority() }, nil
	}
}

// ratio puts a job of no length first, whatever its wait.
func ratio(wait, length float64) float64 {
	if length == 0 {
		return never
	}
	return wait / length
}

// fitted returns a rank that adds the weighted logarithm of the submit time to a function of the estimate and the cores.
func fitted(weight float64, size func(r, n float64) float64) func(*job) float64 {
	const earliest = 0.1 // second; the logarithm of 0 would drown the size
	return func(j *job) float64 {
		return float64(size(j.estimate, float64(j.cores))) + float64(weight*math.Log10(max(j.task.Submit(), earliest)))
	}
}
