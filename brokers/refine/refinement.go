package refine

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

// A refinement is the work on one problem.
type refinement struct {
	*parameters
	*search
	plans []brokers.Plan // the starts, and what was found from them
}

// addStarts leaves out a start that fails, and returns an error if there is then no plan.
func (r *refinement) addStarts(starts []brokers.Planner) (first error) {
	for _, start := range starts {
		plan, err := r.planOf(start)
		first = cmp.Or(first, err)
		if err == nil {
			r.plans = append(r.plans, plan)
		}
	}
	if r.plans != nil {
		return nil
	}
	return first
}

func (r *refinement) planOf(start brokers.Planner) (brokers.Plan, error) {
	plan, err := start.Plan(r.Problem)
	runs := runsOf(plan)
	switch {
	case err != nil:
		return nil, err
	case !r.copies && len(runs) > r.NumTasks():
		return nil, errors.New("every start copies tasks, but copies is false or there are stores")
	case slices.ContainsFunc(runs, r.omitsStalls):
		return r.plan(r.listOf(plan))
	case slices.ContainsFunc(runs, func(run brokers.Run) bool { return run.Planned == nil }): // written by hand
		return r.Sequence(runs)
	}
	return plan, nil
}

func (r *refinement) omitsStalls(run brokers.Run) bool {
	host := r.Host(run.Cores[0].Host)
	return run.Phases != nil && host.Scalable() && host.SwitchLatency() > 0 &&
		(run.Planned == nil || run.Planned.Finish-run.Planned.Start < r.TimeIn(run.Task, host.Index(), run.Phases)+host.SwitchLatency())
}

// pass searches by one measure, within the bound, and returns the best plan so far.
func (r *refinement) pass(m measure, starts []brokers.Plan, budget int) (_ brokers.Plan, err error) {
	if m.bound, err = r.boundFor(m, starts, budget); err != nil {
		return nil, err
	}
	if err := r.improveBest(m, budget); err != nil {
		return nil, err
	}
	candidates := slices.Clip(r.plans)
	// The search keeps to plans that still have their slack, for in the others little can move.
	for i := 0; r.states && i < 2*len(r.plans); i++ {
		base := brokers.PlannerFunc(func(*brokers.Problem) (brokers.Plan, error) { return r.plans[i/2], nil })
		if filled, err := (dvfs.Filling{Base: base, Adjacent: i%2 == 0, Rest: r.Rest}).Plan(r.Problem); err == nil {
			candidates = append(candidates, filled)
		}
	}
	return m.bestOf(candidates)
}

// boundFor returns when a plan must end. If no plan so far does, it searches for a shorter
// one, and if that is too late as well, it is the bound.
func (r *refinement) boundFor(m measure, starts []brokers.Plan, budget int) (bound float64, err error) {
	bound = math.Inf(1)
	if r.Bound == 0 && r.BoundFactor == 0 || m.isMakespan() {
		return bound, nil
	}
	byTime := measure{weigh(r.Problem, weights{makespan: 1}, r.Rest), bound, m.simulate}
	shortest := func(plans []brokers.Plan) float64 {
		least := math.Inf(1)
		for _, plan := range plans {
			finish, failure := byTime.finish(plan)
			least, err = min(least, finish), cmp.Or(err, failure)
		}
		return least
	}
	if r.Bound > 0 {
		bound = r.Now() + float64(r.Bound)
	}
	if r.BoundFactor > 0 {
		bound = min(bound, r.Now()+float64(r.BoundFactor*(shortest(starts)-r.Now())))
	}
	m.bound = bound
	if shortest(r.plans) >= m.latest() && err == nil {
		offered := r.choices
		r.states, r.stores = false, nil
		err = r.improveBest(byTime, budget)
		if shortest(r.plans) >= m.latest() {
			r.Warn("it found no plan within the bound, and kept to the shortest")
		}
		r.choices, bound = offered, max(bound, shortest(r.plans))
	}
	return bound, err
}

// improveBest adds what it finds from the best plan so far.
func (r *refinement) improveBest(m measure, budget int) error {
	best, err := m.bestOf(r.plans)
	if err != nil || budget == 0 {
		return err
	}
	var found brokers.Plan
	if m.isMakespan() && !m.simulate && r.isBag(best) && (m.stream == nil || m.stream.jobs == 1) {
		found, _ = r.balance(best, budget) // nil if it makes none, and then the start stands
	} else {
		found = r.improve(r.listOf(best), budget, r.judgeBy(m))
	}
	if found != nil {
		r.plans = append(r.plans, found)
	}
	return nil
}
