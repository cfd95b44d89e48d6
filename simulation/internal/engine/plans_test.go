package engine_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// On the only core, a plan has last wait for middle, which waits for first. That is planned only afterwards.
func TestAnAncestorThatIsPlannedLateDoesNotQueueBehindItsDescendant(t *testing.T) {
	const text = `
platform: {hosts: [{name: h, speed: 1}]}
workload: {tasks: [{id: first, work: 2}, {id: middle, work: 3, after: [first]}, {id: last, work: 4, after: [middle]}]}`
	heft := runtest.Planner(t, "heft")
	outcome := runtest.Run(t, text, brokers.Func(func(view *brokers.View) error {
		tasks := slices.Collect(view.Unplaced())
		if len(tasks) < 3 {
			return nil
		}
		view.Assign(tasks[1], view.Host(0))
		for _, task := range []brokers.Task{tasks[2], tasks[0]} {
			problem, err := view.ProblemOf([]brokers.Task{task})
			if err != nil {
				return err
			}
			plan, err := heft.Plan(problem)
			if err != nil {
				return err
			}
			view.Follow(problem, plan)
		}
		return nil
	}))
	if outcome.Makespan != 9 {
		t.Errorf("the makespan is %v, want 9", outcome.Makespan)
	}
}
