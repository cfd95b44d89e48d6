package bag

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const maxMinDetails = `Each task goes where it finishes first. Source: Braun et al. (see min-min).`

// maxMin puts each task after the last on its core. Ties go to the earlier task, then the earlier host. Finishes are
// compared bit for bit, as in the published figures: one early choice between two that are equal on paper can move the
// makespan by a hundredth.
//
// For n tasks on m cores it takes O(n²m) time at worst, and O(nm) if they are independent and their times are work over
// speed.
type maxMin struct{}

// Plan implements [brokers.Planner].
func (maxMin) Plan(p *brokers.Problem) (brokers.Plan, error) {
	m := newGreedyMachines(p)
	for _, round := range p.Levels() {
		bookLatestFirst(m, round)
	}
	return m.plan()
}

// A witness is a machine on which a task would finish by a certain time. To show that
// the task is not next, that need not be its best machine.
type witness struct {
	task, machine int
	finish        float64
	isBest        bool
}

func (w *witness) beats(other *witness) bool {
	return w.finish > other.finish || w.finish == other.finish && w.task < other.task
}

func bookLatestFirst(m *machines, tasks []int) {
	best := func(task int) witness {
		w := witness{task: task, finish: math.Inf(1), isBest: true}
		base, added := m.finishes(task)
		for machine := range base {
			if finish := base[machine] + added[machine]; finish <= w.finish && m.beats(task, option{machine, finish}, option{w.machine, w.finish}) {
				w.machine, w.finish = machine, finish
			}
		}
		return w
	}
	// Of the plain tasks only the longest can win, so the others wait behind it.
	plain, others := lineUpPlain(m.p, tasks, longestFirst)
	var waiting []witness
	for _, task := range others {
		waiting = append(waiting, best(task))
	}
	// The sooner a likely winner is met, the less proof the rest need.
	slices.SortStableFunc(waiting, func(a, b witness) int { return cmp.Compare(b.finish, a.finish) })
	const nobody = -1
	for called := nobody; len(waiting)+len(plain) > 0; {
		if called == nobody && len(plain) > 0 {
			called, waiting, plain = plain[0], slices.Insert(waiting, 0, best(plain[0])), plain[1:]
		}
		winner := latestOf(m, waiting)
		task := waiting[winner].task
		m.book(task, best(task).machine)
		waiting = slices.Delete(waiting, winner, winner+1)
		if task == called {
			called = nobody
		}
	}
}

// latestOf returns the index of the task whose soonest finish is latest.
func latestOf(m *machines, waiting []witness) (index int) {
	winner := &witness{finish: -1}
	for i := range waiting {
		w := &waiting[i]
		if m.delayed(w.task, w.machine) {
			w.finish, w.isBest = m.finish(w.task, w.machine), false
		}
		if !w.isBest && w.beats(winner) {
			w.undercut(m, winner)
		}
		if w.beats(winner) {
			index, winner = i, w
		}
	}
	return index
}

// undercut looks for a machine on which the task would lose to a rival. Failing that it
// has found the best. Tasks begin at different machines, so that few share a witness.
func (w *witness) undercut(m *machines, rival *witness) {
	base, added := m.finishes(w.task)
	first := (w.machine + w.task) % len(base)
	for _, span := range [2][2]int{{first, len(base)}, {0, first}} {
		for machine := span[0]; machine < span[1]; machine++ {
			if finish := base[machine] + added[machine]; finish < w.finish {
				w.machine, w.finish = machine, finish
				if !w.beats(rival) {
					return
				}
			}
		}
	}
	w.isBest = true
}
