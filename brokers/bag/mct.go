package bag

import "github.com/gridloom/gridloom/brokers"

const mctDetails = `Minimum completion time, after Braun et al. (see min-min).`

// mct takes the tasks in listed order, and puts each after the last task on its core. Ties go to the earlier host. It
// takes O(nm) time for n tasks on m cores.
type mct struct{}

// Plan implements [brokers.Planner].
func (mct) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule := newSchedule(p)
	for _, task := range roundByRound(p) {
		slot := schedule.Earliest(task)
		if p.Noting() {
			schedule.Note(schedule.Describe(slot))
		}
		schedule.Book(slot)
	}
	return schedule.Plan()
}
