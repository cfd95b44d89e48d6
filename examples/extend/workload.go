package main

import (
	"fmt"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

var scatter = define.Workload("scatter", "One task feeds several of random size.", scatterParams.generate)

type scatterParams struct {
	Width            int         `default:"8" min:"1" max:"1e6" doc:"tasks that are fed"`
	Work             units.Flop  `default:"10Gf" doc:"their mean"`
	Bytes            units.Bytes `default:"1MB" doc:"that they all read"`
	workloads.Stream             // adds the keys jobs, interval, arrivals and burst
}

func (p scatterParams) generate(key sim.Key, _ *workloads.Target) (*entities.Workload, error) {
	return p.Draw("scatter", key, func(name string, key sim.Key) (entities.Job, error) {
		random := key.Named("work").Rand()
		tasks := []entities.Task{{Name: "source", Cores: 1, Nodes: 1}}
		var edges []entities.Dependency
		for i := 1; i <= p.Width; i++ {
			tasks = append(tasks, entities.Task{Name: fmt.Sprint("t", i), Work: float64(p.Work) * random.ExpFloat64(), Cores: 1, Nodes: 1})
			edges = append(edges, entities.Dependency{Parent: 0, Child: i, Datum: 0})
		}
		return entities.NewJob(name, tasks, []entities.Datum{{Name: "input", Bytes: float64(p.Bytes)}}, edges)
	})
}
