package bag

import (
	"github.com/gridloom/gridloom/brokers"
)

const qosMinMinDetails = `Only the tags in a task's "needs" make it go first, and not its memory, times or host.
Source: Hsu, Zhan, Fang and Ma, "Towards Improving QoS-Guided Scheduling in Grids", ChinaGrid 2008.`

// qosMinMin keeps the tasks without needs from taking the few hosts that the others can use. On a workflow it does so
// in each round. Its ties and cost are those of [minMin].
type qosMinMin struct{}

// Plan implements [brokers.Planner].
func (qosMinMin) Plan(p *brokers.Problem) (brokers.Plan, error) {
	return bookNeedsFirst(p).schedule.Plan()
}

func bookNeedsFirst(p *brokers.Problem) *soonestFirst {
	var groups [][]int
	for _, round := range p.Levels() {
		var needy, rest []int
		for _, task := range round {
			if len(p.Task(task).Needs()) > 0 {
				needy = append(needy, task)
			} else {
				rest = append(rest, task)
			}
		}
		groups = append(groups, needy, rest)
	}
	return bookSoonestFirst(p, groups)
}
