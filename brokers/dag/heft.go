package dag

import (
	"fmt"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/units"
)

const heftDetails = `A task's b-level is its longest path to an exit, in mean times. Tasks may use the gaps between
booked ones. Source: Topcuoglu, Hariri and Wu, "Performance-Effective and Low-Complexity Task Scheduling for
Heterogeneous Computing", IEEE TPDS 13(3), 2002.`

// heft gives ties to the earlier task, then the earlier host. For n tasks and e edges on m cores it takes O(nm + e)
// time if all routes are alike, and otherwise O((n + e)·m) at worst, plus the gaps tried.
type heft struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (h heft) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule := p.NewScheduleWith(h.ScheduleOptions)
	levels := []float64{0} // a task that arrives alone needs no mean over the hosts
	if p.NumTasks() > 1 {
		levels = p.BottomLevels()
	}
	for task := range p.ByPriority(levels) {
		slot := schedule.Earliest(task)
		if p.Noting() && p.NumTasks() > 1 {
			schedule.Note(fmt.Sprintf("b-level %v; %s", units.Seconds(levels[task]), schedule.Describe(slot)))
		} else if p.Noting() {
			schedule.Note(schedule.Describe(slot))
		}
		schedule.Book(slot)
	}
	return schedule.Plan()
}
