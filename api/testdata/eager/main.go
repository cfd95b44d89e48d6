// Command eager is simrun with one more planner.
package eager

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/cmd/simrun/cli"
)

var broker = brokers.DefinePlannerType[planner]("eager", "Like HEFT, but favours long tasks.")

func Main() { cli.Main(broker) }

type planner struct {
	Favour float64 `default:"1" min:"0" doc:"how much a task's own time adds to its priority; 0 is HEFT"`
}

// Plan gets all tasks that arrived together. Tasks and hosts are indices.
func (pl planner) Plan(p *brokers.Problem) (brokers.Plan, error) {
	priority := p.BottomLevels()
	for task, time := range p.MeanTimes() {
		priority[task] += pl.Favour * time
	}
	schedule := p.NewSchedule()
	for task := range p.ByPriority(priority) { // never before its parents
		schedule.Book(schedule.Earliest(task)) // or schedule.On(task, host), for one of p.Eligible(task)
	}
	return schedule.Plan()
}
