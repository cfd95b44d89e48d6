package bag

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const metDetails = `Minimum execution time, after Braun et al. (see min-min). It ignores how busy a host is, so of
equal hosts it uses only one.`

// met takes the tasks in listed order. Ties go to the earlier host, and there to the core that finishes first. It
// passes over hosts that a task's inputs cannot reach, and counts no staging out. It takes O(nm) time for n tasks on m
// cores.
type met struct{}

// Plan implements [brokers.Planner].
func (met) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule := newSchedule(p)
	var times []float64
	for _, task := range roundByRound(p) {
		fastest, least := 0, math.Inf(1)
		consider := func(host int, time float64) {
			if (time < least || time == least && p.CanRun(task, host) && p.Faster(task, host, fastest)) && !math.IsInf(schedule.Ready(task, host), 1) {
				fastest, least = host, time
			}
		}
		if p.NumTasks() == 1 && !math.IsInf(p.FitsAnyCoreFrom(task), 1) {
			for host := range p.Quickest(task) {
				consider(host, p.Time(task, host))
			}
		} else {
			times = slices.Grow(times[:0], p.NumHosts())[:p.NumHosts()]
			p.Times(task, times)
			for host, time := range times {
				if time <= least {
					consider(host, time)
				}
			}
		}
		schedule.Book(slotOn(schedule, task, fastest))
	}
	return schedule.Plan()
}
