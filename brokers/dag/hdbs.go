package dag

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const hdbsDetails = `Each task goes where it finishes first, with its ancestors copied there for as long as that brings
its start forward. It tries at most 256 copies on each of 16 hosts. Source: Kwok, "Parallel Program Execution on a
Heterogeneous PC Cluster Using Task Duplication", HCW 2000. We follow a summary, not the paper.`

// hdbs takes the tasks of the critical path in order, each after those of its ancestors that are not placed yet, and
// then the rest. Ancestors and the rest go by falling b-level. Copies go into gaps, recursively. Ties go to the earlier
// task, then the earlier host. Only tasks of one core are copied, or get copies.
//
// The 16 hosts are those that do best with 4 copies. Booked links make trials far dearer, most of all for tasks of many
// parents.
type hdbs struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (h hdbs) Plan(p *brokers.Problem) (brokers.Plan, error) {
	c := newCopier(p, h.ScheduleOptions, mostTries)
	order := pathFirst(p)
	var buffer []brokers.Slot
	for i := range order {
		buffer = c.place(order[i:i+1], buffer)
	}
	return c.schedule.Plan()
}

// pathFirst returns the critical path's tasks, each after its ancestors, then the rest.
func pathFirst(p *brokers.Problem) []int {
	bottom := p.BottomLevels()
	order, listed := make([]int, 0, p.NumTasks()), make([]bool, p.NumTasks())
	var visit func(task int)
	visit = func(task int) {
		if listed[task] {
			return
		}
		var parents []int
		for _, e := range p.Parents(task) {
			if !listed[e.Parent] {
				parents = append(parents, e.Parent)
			}
		}
		slices.SortFunc(parents, func(a, b int) int {
			return cmp.Or(cmp.Compare(brokers.Rounded(bottom[b]), brokers.Rounded(bottom[a])), a-b)
		})
		for _, parent := range parents {
			visit(parent)
		}
		listed[task], order = true, append(order, task)
	}
	for _, task := range p.CriticalPath(bottom) {
		visit(task)
	}
	for task := range p.ByPriority(bottom) {
		visit(task)
	}
	return order
}
