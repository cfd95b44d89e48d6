package brokers_test

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
)

// makespan runs a broker on three tasks of 4 Gflop, with hosts of 1 and 2 Gflop/s.
func makespan(broker brokers.Definition) float64 {
	scenario := experiment.Scenario{Broker: broker.Name(), Text: `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 2Gf}]}
workload: {tasks: [{id: t, count: 3, work: 4Gf}]}`}
	result, err := experiment.Run(context.Background(), scenario, experiment.Options{Brokers: []brokers.Definition{broker}})
	if err != nil {
		log.Fatal(err)
	}
	return result.Makespan
}

// An online broker that gives each ready task the first host with a free core.
func ExampleFunc() {
	decide := func(view *brokers.View) error {
		for task := range view.Ready() {
			for host := range view.Eligible(task) {
				if host.FreeCores() >= task.Cores() {
					view.Assign(task, host)
					break
				}
			}
		}
		return nil
	}
	fmt.Println(makespan(brokers.Define("first-free", "Gives each ready task the first free host.",
		func(struct{}, *brokers.Env) (brokers.Broker, error) { return brokers.Func(decide), nil })))
	// Output: 4
}

// A broker that sends each task, as it arrives, to queue at the fastest host: 2 s for each.
func ExampleOnArrival() {
	place := func(view *brokers.View, task brokers.Task) {
		view.Assign(task, slices.MinFunc(slices.Collect(view.Eligible(task)), func(a, b brokers.Host) int {
			return cmp.Compare(task.Estimate(a), task.Estimate(b))
		}))
	}
	fmt.Println(makespan(brokers.Define("fastest", "Gives each task the fastest host.",
		func(struct{}, *brokers.Env) (brokers.Broker, error) { return brokers.OnArrival(place), nil })))
	// Output: 6
}

// All of HEFT.
func ExampleSchedule() {
	plan := func(p *brokers.Problem) (brokers.Plan, error) {
		schedule := p.NewSchedule()
		for task := range p.ByPriority(p.BottomLevels()) {
			schedule.Book(schedule.Earliest(task))
		}
		return schedule.Plan()
	}
	fmt.Println(makespan(brokers.DefinePlanner("my-heft", "HEFT again.", brokers.PlannerFunc(plan))))
	// Output: 4
}

// A planner with a parameter, which builds on other planners and keeps their best plan.
func ExampleEnv_Planner() {
	type params struct {
		Among []string `default:"met mct" doc:"planners to try"`
	}
	build := func(p params, env *brokers.Env) (brokers.Broker, error) {
		planners := make([]brokers.Planner, len(p.Among))
		for i, name := range p.Among {
			var err error
			if planners[i], err = env.Planner(name); err != nil {
				return nil, err
			}
		}
		return brokers.Planning(brokers.PlannerFunc(func(problem *brokers.Problem) (best brokers.Plan, _ error) {
			for _, planner := range planners {
				plan, err := planner.Plan(problem)
				if err != nil {
					return nil, err
				} else if best == nil || plan.Finish() < best.Finish() {
					best = plan
				}
			}
			return best, nil
		})), nil
	}
	fmt.Println(makespan(brokers.Define("best-of", "Keeps the shortest plan of several planners.", build)))
	// Output: 4
}
