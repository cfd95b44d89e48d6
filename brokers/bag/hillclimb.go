package bag

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// hillClimbParams are the parameters of [newHillClimb].
type hillClimbParams struct {
	SwapOnly bool `doc:"as in Krnáč's thesis: only swaps, and only while the makespan falls"`
	searchBudget
	brokers.Adapting
}

const hillClimbDetails = `A step helps if the plan ends sooner, or fewer machines end last. Raise evaluations for
thousands of tasks. Source: section 3.2 of Krnáč, "Algorithms of load balancing in grid environment", 2013. The thesis
only swaps, which never changes how many tasks a machine has.`

// newHillClimb returns the planner. A neighbour moves one task to another machine, or swaps the machines of two. Of
// those with the least makespan, the best is that whose changed machines end first, and then the earlier task, with
// moves before swaps. With SwapOnly the first of the best is taken.
//
// In a bag only a task on the machine that ends last can help, so for k of those a step takes O(k(n + m)) time.
func newHillClimb(params hillClimbParams, env *brokers.Env) (brokers.Broker, error) {
	return params.Adapt.Planning(hillClimb{params, env.Rand("search")}), nil
}

type hillClimb struct {
	hillClimbParams
	random *rand.Rand
}

func (h hillClimb) Plan(p *brokers.Problem) (brokers.Plan, error) {
	j := newJudge(p, roundByRound(p))
	w := newWalk(j, j.randomMapping(j.choices(), h.random), h.searchBudget)
	for s, found := h.bestNeighbour(w); found; s, found = h.bestNeighbour(w) {
		w.take(s)
	}
	return w.finished()
}

func (h hillClimb) bestNeighbour(w *walk) (best step, found bool) {
	var least outcome
	consider := func(s step) {
		o, legal := w.try(s)
		if legal && h.accepts(w, o) && (!found || h.prefers(o, least)) {
			best, least, found = s, o, true
		}
	}
	tasks := slices.Sorted(slices.Values(w.tasksOn[w.last()]))
	for task := 0; !w.isBag() && task < len(w.places); task++ {
		if w.places[task].machine != w.last() {
			tasks = append(tasks, task)
		}
	}
	for _, task := range tasks {
		if w.left == 0 {
			break
		}
		for machine := 0; !h.SwapOnly && machine < w.count(); machine++ {
			consider(step{task, machine, noTask})
		}
		for partner, p := range w.places {
			consider(step{task, p.machine, partner})
		}
	}
	return best, found
}

func (h hillClimb) accepts(w *walk, o outcome) bool {
	if h.SwapOnly {
		return clearlyBefore(o.makespan, w.end())
	}
	return w.improves(o)
}

func (h hillClimb) prefers(o, to outcome) bool {
	return o.makespan < to.makespan || !h.SwapOnly && o.makespan == to.makespan && o.changed < to.changed
}
