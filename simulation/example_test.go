package simulation_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

// The fast host runs mesh for 1 s and solve for 4 s. The slow one gets the mesh after 2 s, and draws for 3 s.
func Example() {
	platform, err := entities.PlatformOf(network.Star, network.Link{Bandwidth: 1e6},
		entities.Host{Name: "slow", Speed: 1e9}, entities.Host{Name: "fast", Speed: 2e9})
	if err != nil {
		log.Fatal(err)
	}
	job := entities.Draft{Name: "study"}
	mesh := job.Add(entities.Task{Name: "mesh", Work: 2e9})
	solve := job.Add(entities.Task{Name: "solve", Work: 8e9})
	draw := job.Add(entities.Task{Name: "draw", Work: 3e9})
	job.Pass(entities.Datum{Name: "mesh.dat", Bytes: 2e6}, mesh, solve, draw)
	workload, err := entities.WorkloadOf(job)
	if err != nil {
		log.Fatal(err)
	}
	result, err := simulation.Run(context.Background(), simulation.Config{Platform: platform, Workload: workload, BrokerName: "heft"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Makespan)
	// Output: 6
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// study returns the run of the first example, without a broker, and with a user and a deadline.
func study() simulation.Config {
	job, terms := entities.Draft{Name: "study"}, &entities.Terms{User: "ann", Deadline: 10}
	mesh := job.Add(entities.Task{Name: "mesh", Work: 2e9, Terms: terms})
	solve := job.Add(entities.Task{Name: "solve", Work: 8e9, Terms: terms})
	draw := job.Add(entities.Task{Name: "draw", Work: 3e9, Terms: terms})
	job.Pass(entities.Datum{Name: "mesh.dat", Bytes: 2e6}, mesh, solve, draw)
	return simulation.Config{
		Workload: must(entities.WorkloadOf(job)),
		Platform: must(entities.PlatformOf(network.Star, network.Link{Bandwidth: 1e6},
			entities.Host{Name: "slow", Speed: 1e9}, entities.Host{Name: "fast", Speed: 2e9})),
	}
}

// Without a broker, you decide. Here the fast host runs all, for 1 + 4 + 1.5 s.
func ExampleSimulation_Next() {
	s := must(simulation.New(context.Background(), study()))
	for view := s.View(); s.Next(); {
		for task := range view.Ready() {
			fmt.Println(s.Now(), task.Name())
			view.Assign(task, view.Host(1))
		}
	}
	fmt.Println(must(s.Finish()).Makespan)
	// Output:
	// 0 mesh
	// 1 solve
	// 1 draw
	// 6.5
}

// The fast host works from 0 to 5 s, and the slow one from 3 to 6 s.
func ExampleSimulation_AdvanceTo() {
	config := study()
	config.BrokerName = "heft"
	s := must(simulation.New(context.Background(), config))
	for time := 2.0; s.AdvanceTo(time); time += 1.75 {
		fmt.Println(s.Now(), s.View().Host(0).FreeCores(), s.View().Host(1).FreeCores())
	}
	fmt.Println(must(s.Finish()).Makespan)
	// Output:
	// 2 0 0
	// 3.75 0 0
	// 5.5 0 1
	// 6
}

// Round-robin has the slow host run mesh until 2 s. The fast one gets the mesh at 4 s, and solves for 4 s.
func ExampleReplay() {
	var made, read decisions.Log
	config := study()
	config.BrokerName, config.Observers = "round-robin", []events.Observer{simulation.Logging(&made)}
	fmt.Println(must(simulation.Run(context.Background(), config)).Makespan)

	if err := json.Unmarshal(must(json.Marshal(made)), &read); err != nil {
		log.Fatal(err)
	}
	fmt.Println(must(simulation.Replay(context.Background(), study(), read)).Makespan)
	// Output:
	// 8
	// 8
}

func Example_observer() {
	config := study()
	config.BrokerName = "heft"
	config.Observers = []events.Observer{{
		TransferEnded: func(e events.Transfer) { fmt.Println(e.Finish, e.Name(), "has arrived") },
		TaskEnded:     func(e events.TaskEnded) { fmt.Println(e.Time, e.Spec().Name, "is", e.State) },
	}}
	must(simulation.Run(context.Background(), config))
	// Output:
	// 1 mesh is done
	// 3 mesh.dat has arrived
	// 5 solve is done
	// 6 draw is done
}

// The longest task takes 4 s of the 6.
func Example_metric() {
	longestShare := events.Metric{Name: "longest_share", Measure: func(on *events.Observer, _ *entities.Platform) events.Figure {
		longest := 0.0
		on.AttemptEnded = func(e events.AttemptEnded) { longest = max(longest, e.Finish-e.Start) }
		return func(run traces.Metrics) float64 { return longest / run.Makespan }
	}}
	config := study()
	config.BrokerName, config.Metrics = "heft", []events.Metric{longestShare}
	fmt.Printf("%.3f\n", must(simulation.Run(context.Background(), config)).Own["longest_share"])
	// Output: 0.667
}

// A broker keeps a scratch file, which goes however the run ends.
func Example_closing() {
	scratch := brokers.Define("scratch", "HEFT, with a file.", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
		file, err := os.CreateTemp("", "scratch")
		if err != nil {
			return nil, err
		}
		env.OnEnd(func() error { fmt.Println("removing"); return os.Remove(file.Name()) })
		env.OnEnd(func() error { fmt.Println("closing"); return file.Close() })
		return env.Broker("heft")
	})
	config := study()
	config.Brokers, config.BrokerName = []brokers.Definition{scratch}, "scratch"
	fmt.Println(must(simulation.Run(context.Background(), config)).Makespan)
	// Output:
	// closing
	// removing
	// 6
}

// A broker sends each task to a host that has its input, and otherwise to the slow one. So that runs all, for 2 + 8 + 3 s.
func Example_jobsAndData() {
	config := study()
	config.Broker = brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			job, chosen := task.OfJob(), view.Host(0)
			fmt.Println(task.Name(), "of", job.NumTasks(), "tasks that", job.User(), "wants by", job.Deadline())
			for datum := range task.Inputs() {
				for host := range view.Eligible(task) {
					if datum.IsOn(host) {
						fmt.Println("  its input is on", host.Name())
						chosen = host
					}
				}
			}
			view.Assign(task, chosen)
		}
		return nil
	})
	fmt.Println(must(simulation.Run(context.Background(), config)).Makespan)
	// Output:
	// mesh of 3 tasks that ann wants by 10
	// solve of 3 tasks that ann wants by 10
	//   its input is on slow
	// draw of 3 tasks that ann wants by 10
	//   its input is on slow
	// 13
}
