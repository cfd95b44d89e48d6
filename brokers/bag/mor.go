package bag

import "github.com/gridloom/gridloom/brokers"

const morDetails = `A task moves to the first machine that would finish it before the makespan, until no task can move.
The plan never gets longer. Source: figure 5 of Hsu et al. (see qos-min-min).`

// mor (makespan optimization rescheduling) moves the first task that can move. In a bag, a move from a machine with k
// tasks takes O(km) time for m cores.
type mor struct{ searchBudget }

// Plan implements [brokers.Planner].
func (m mor) Plan(p *brokers.Problem) (brokers.Plan, error) {
	j, places, err := adopt(bookNeedsFirst(p))
	if err != nil {
		return nil, err
	}
	w := newWalk(j, places, m.searchBudget)
	for s, found := firstRelief(w); found; s, found = firstRelief(w) {
		w.take(s)
	}
	return w.finished()
}

func firstRelief(w *walk) (s step, found bool) {
	for _, task := range w.tasksOn[w.last()] {
		for machine := range w.count() {
			s = step{task, machine, noTask}
			if o, legal := w.try(s); legal && w.improves(o) {
				return s, true
			}
		}
	}
	return s, false
}
