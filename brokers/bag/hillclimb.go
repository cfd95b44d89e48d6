package bag

import (
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// hillClimbParams are the parameters of [newHillClimb].
type hillClimbParams struct {
	searchBudget
	brokers.Adapting
}

// newHillClimb returns the planner that starts from a random mapping, and goes to the
// best neighbour until none is better. A neighbour moves one task to another machine, or
// swaps the machines of two. It is better if it ends sooner, or leaves fewer machines to
// end last. Of those with the least makespan, the best is that whose changed machines
// end first, and then the earlier task, with moves before swaps.
//
// It follows section 3.2 of Krnáč's thesis, which has only swaps. In a bag only a task
// on the machine that ends last can help, so for k of those a step takes O(k(n + m)) time.
func newHillClimb(params hillClimbParams, env *brokers.Env) (brokers.Broker, error) {
	return params.Adapt.Planning(hillClimb{params.searchBudget, env.Rand("search")}), nil
}

type hillClimb struct {
	budget searchBudget
	random *rand.Rand
}

func (h hillClimb) Plan(p *brokers.Problem) (brokers.Plan, error) {
	j := newJudge(p, roundByRound(p))
	w := newWalk(j, j.randomMapping(j.choices(), h.random), h.budget)
	for s, found := bestNeighbour(w); found; s, found = bestNeighbour(w) {
		w.take(s)
	}
	return w.finished()
}

func bestNeighbour(w *walk) (best step, found bool) {
	var least outcome
	consider := func(s step) {
		o, legal := w.try(s)
		if legal && w.improves(o) && (!found || o.makespan < least.makespan || o.makespan == least.makespan && o.changed < least.changed) {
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
		for machine := range w.count() {
			consider(step{task, machine, noTask})
		}
		for partner, p := range w.places {
			consider(step{task, p.machine, partner})
		}
	}
	return best, found
}
