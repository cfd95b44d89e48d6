package cloud

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// PlanChecked assigns paths to the tasks in the given order, and before each checks the shortcuts against their plain twins.
// The times that it ends with must be those of the plan.
func (c ICPCP) PlanChecked(p *brokers.Problem, order []int) (brokers.Plan, error) {
	a := newAssignment(p)
	c.setDeadlines(a)
	for _, last := range order {
		if a.assigned(last) {
			continue
		}
		path := []int{last}
		if parent := a.criticalParent(last); parent != none {
			path = []int{parent, last}
		}
		if err := a.checkShortcuts(path); err != nil {
			return nil, err
		}
		assignPathTo(a, last)
	}
	plan, err := p.Sequence(a.runs())
	for _, step := range plan {
		if run := step.Run; run.Planned.Finish != a.finish[run.Task] {
			return nil, fmt.Errorf("task %d ends at %v, and in the plan at %v", run.Task, a.finish[run.Task], run.Planned.Finish)
		}
	}
	return plan, err
}

func (a *assignment) checkShortcuts(path []int) error {
	late := 0.0
	for task, finish := range a.finish {
		late = max(late, overBy(finish, a.deadline[task]))
	}
	if a.lateness() != late {
		return fmt.Errorf("the lateness is %v, want %v", a.lateness(), late)
	}
	follows, precedes := a.reached(path[0], a.successors), a.reached(path[len(path)-1], a.predecessors)
	places := a.placesFor(path)
	for core, queue := range a.queues {
		for index := 0; index <= len(queue) && len(queue) > 0; index++ {
			want := (index == 0 || !follows[queue[index-1]]) && (index == len(queue) || !precedes[queue[index]])
			if got := slices.ContainsFunc(places, func(at place) bool { return at.core == core && at.index == index }); got != want {
				return fmt.Errorf("place %d in %v is listed for path %v: %t, want %t", index, queue, path, got, want)
			}
		}
	}
	return nil
}

func (a *assignment) reached(from int, neighbours func(task int, visit func(int))) []bool {
	marks := make([]bool, a.NumTasks())
	var visit func(task int)
	visit = func(task int) {
		if !marks[task] {
			marks[task] = true
			neighbours(task, visit)
		}
	}
	visit(from)
	return marks
}
