package dag

import (
	"iter"

	"github.com/gridloom/gridloom/brokers"
)

// replanParams are the parameters of [newReplan].
type replanParams struct {
	Base string `default:"heft" doc:"the planner"`
	On   string `default:"arrival" choices:"arrival,end" doc:"whenever tasks arrive, a host goes down or comes up, or a reservation begins or ends; or also whenever a task ends"`
}

// newReplan returns a broker that takes back all tasks that have not started, and has a planner plan
// them again together with those that have arrived. So a later job can overtake an earlier one, and a
// plan can follow the times that tasks really take. It also plans again when hosts change, so a repaired host gets work.
// Estimates count the inputs that are on a host or under way to it, and a transfer goes on if its task keeps the host.
//
// Each round takes the base planner's time for all tasks that have not started.
func newReplan(params replanParams, env *brokers.Env) (brokers.Broker, error) {
	base, err := env.Planner(params.Base)
	return replan{base, params.On == "end"}, err
}

type replan struct {
	base   brokers.Planner
	onEnds bool
}

func (r replan) Decide(view *brokers.View) error {
	if isEmpty(view.Arrived()) && !view.HostsChanged() && (!r.onEnds || isEmpty(view.Ended())) {
		return nil
	}
	for task := range view.Assigned() {
		view.Unassign(task)
	}
	problem := view.Problem()
	if problem.NumTasks() == 0 {
		return nil
	}
	plan, err := r.base.Plan(problem)
	if err == nil {
		view.Follow(problem, plan)
	}
	return err
}

func isEmpty(tasks iter.Seq[brokers.Task]) bool {
	for range tasks {
		return false
	}
	return true
}
