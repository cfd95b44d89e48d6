package bag

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// gaParams are the parameters of [newGA].
type gaParams struct {
	Population  int     `default:"200" min:"2" max:"1e6" doc:"mappings in a generation"`
	Generations int     `default:"1000" min:"0" doc:"most for each plan"`
	Patience    int     `default:"150" min:"1" doc:"it stops after so many generations without gain"`
	Crossover   float64 `default:"0.6" min:"0" max:"1" doc:"chance that a pair swaps tails"`
	Mutation    float64 `default:"0.4" min:"0" max:"1" doc:"chance that a mapping has one task moved"`
	brokers.Adapting
}

const gaDetails = `Parents are drawn with a chance that falls linearly with rank. The best mapping survives, so no plan
is longer than min-min's. Source: Braun et al. (see min-min), who take the best of eight runs where we make one.`

// newGA returns the planner. The first generation is the mapping of [minMin] and random others. In each later one,
// pairs may swap their tails after a random cut, and each may have one task moved to a random eligible machine.
//
// It judges at most population × (generations + 1) mappings. In a bag each takes time linear in the machines and in the
// tasks that are not where Min-Min put them.
func newGA(params gaParams, env *brokers.Env) (brokers.Broker, error) {
	return params.Adapt.Planning(ga{params, env.Rand("search")}), nil
}

type ga struct {
	gaParams
	random *rand.Rand
}

type individual struct {
	changes  variant
	makespan float64
}

type population struct {
	ga
	*baseline
	eligible          choices
	parents, children []individual
}

func (g ga) Plan(p *brokers.Problem) (brokers.Plan, error) {
	if err := checkRoom("population", g.Population, p); err != nil {
		return nil, err
	}
	j, seed, err := adopt(bookSoonestFirst(p, p.Levels()))
	if err != nil {
		return nil, err
	}
	size := max(1, g.Population)
	h := population{g, newBaseline(j, seed), j.choices(), make([]individual, size), make([]individual, size)}
	for i := range h.parents {
		one := &h.parents[i]
		for task := 0; i > 0 && task < len(seed); task++ {
			one.changes = h.with(one.changes, task, h.eligible.draw(task, g.random))
		}
		one.makespan = h.makespanOf(one.changes)
	}
	h.rank()
	for generation, stalled := 0, 0; generation < g.Generations && stalled < g.Patience; generation++ {
		before := h.parents[0].makespan
		h.breed()
		stalled++
		if h.parents[0].makespan < before {
			stalled = 0
		}
	}
	return j.planOf(h.expand(h.parents[0].changes))
}

// rank keeps the first in its place unless another beats it by more than rounding.
func (h *population) rank() {
	byMakespan := func(a, b individual) int { return cmp.Compare(a.makespan, b.makespan) }
	slices.SortStableFunc(h.parents[1:], byMakespan)
	if len(h.parents) > 1 && clearlyBefore(h.parents[1].makespan, h.parents[0].makespan) {
		slices.SortStableFunc(h.parents, byMakespan)
	}
}

func (h *population) breed() {
	best := &h.parents[0]
	h.children[0] = individual{append(h.children[0].changes[:0], best.changes...), best.makespan}
	for i := 1; i < len(h.children); i += 2 {
		pair, cut := [2]*individual{h.pick(), h.pick()}, 0
		if h.random.Float64() < h.Crossover {
			cut = h.random.IntN(len(h.eligible))
		}
		for k := 0; k < 2 && i+k < len(h.children); k++ {
			h.beget(&h.children[i+k], pair[k], pair[1-k], cut)
		}
	}
	h.parents, h.children = h.children, h.parents
	h.rank()
}

// pick takes the better of two ranks, which makes the chance fall linearly.
func (h *population) pick() *individual {
	return &h.parents[min(h.random.IntN(len(h.parents)), h.random.IntN(len(h.parents)))]
}

// beget gives a child one parent's places before the cut, and the other's from there.
func (h *population) beget(child, head, tail *individual, cut int) {
	child.changes = append(append(child.changes[:0], head.changes[:head.changes.before(cut)]...), tail.changes[tail.changes.before(cut):]...)
	if h.random.Float64() < h.Mutation {
		task := h.random.IntN(len(h.eligible))
		child.changes = h.with(child.changes, task, h.eligible.draw(task, h.random))
	}
	child.makespan = tail.makespan
	if !slices.Equal(child.changes, tail.changes) {
		child.makespan = h.makespanOf(child.changes)
	}
}
