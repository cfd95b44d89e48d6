package bag

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const rorDetails = `Machines with fewest tasks go first. Each task moves to the first other used machine that would
finish it by the makespan. Tasks stay moved even if their machine cannot be emptied. Source: figure 7 of Hsu et al.
(see qos-min-min).`

// ror (resource optimization rescheduling) visits each used machine once. Its plan never uses more hosts than the one
// it started from. In a bag on m cores it takes O(m) time for each task that it tries to move.
type ror struct{ searchBudget }

// Plan implements [brokers.Planner].
func (r ror) Plan(p *brokers.Problem) (brokers.Plan, error) {
	start := bookNeedsFirst(p)
	j, places, err := adopt(start)
	if err != nil {
		return nil, err
	}
	w := newWalk(j, places, r.searchBudget)
	var unvisited []int
	for machine, tasks := range w.tasksOn {
		if len(tasks) > 0 {
			unvisited = append(unvisited, machine)
		}
	}
	for makespan := w.end(); len(unvisited) > 0; {
		lightest := slices.MinFunc(unvisited, func(a, b int) int { return len(w.tasksOn[a]) - len(w.tasksOn[b]) })
		unvisited = slices.DeleteFunc(unvisited, func(machine int) bool { return machine == lightest })
		for _, task := range slices.Clone(w.tasksOn[lightest]) {
			moveToUsed(w, task, makespan)
		}
	}
	plan, err := w.finished()
	if err != nil || w.isBag() {
		return plan, err
	}
	// Only a wide task's lead is mapped, and its other hosts may have spread out.
	if before, err := start.schedule.Plan(); err != nil || hostsUsed(before) < hostsUsed(plan) {
		return before, err
	}
	return plan, nil
}

func moveToUsed(w *walk, task int, makespan float64) {
	for machine, tasks := range w.tasksOn {
		if len(tasks) == 0 {
			continue
		}
		s := step{task, machine, noTask}
		if o, legal := w.try(s); legal && o.makespan <= makespan {
			w.take(s)
			return
		}
	}
}

func hostsUsed(plan brokers.Plan) int {
	used := map[int]bool{}
	for _, step := range plan {
		for i := 0; step.Run != nil && i < len(step.Run.Cores); i++ {
			used[step.Run.Cores[i].Host] = true
		}
	}
	return len(used)
}
