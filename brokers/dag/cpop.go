package dag

import (
	"iter"
	"math"

	"github.com/gridloom/gridloom/brokers"
)

const cpopDetails = `Takes ready tasks by falling b-level + t-level. The critical path goes to the host with the least
sum of its times. Other tasks go where they finish first. Source: Topcuoglu et al. (see heft).`

// cpop uses gaps, and counts the waits for files in choosing the path's host. Ties go to the earlier task, then the
// earlier host. The cost is that of [heft].
//
// If no host can run the whole path, it goes to one that can run the most of it, and the rest is placed like any other
// task.
type cpop struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (c cpop) Plan(p *brokers.Problem) (brokers.Plan, error) {
	path, priority := []int{0}, []float64{0} // a task that arrives alone needs no mean over the hosts
	if p.NumTasks() != 1 {
		bottom := p.BottomLevels()
		path, priority = p.CriticalPath(bottom), p.TopLevels()
		for task := range priority {
			priority[task] += bottom[task]
		}
	}
	pathHost := bestHostFor(p, path)
	critical := make([]bool, p.NumTasks())
	for _, task := range path {
		critical[task] = true
	}

	schedule := p.NewScheduleWith(c.ScheduleOptions)
	for task := range p.ByPriority(priority) {
		if critical[task] {
			if slot := schedule.On(task, pathHost); !math.IsInf(slot.Finish, 1) {
				schedule.Book(schedule.Fastest(slot))
				continue
			}
		}
		schedule.Book(schedule.Earliest(task))
	}
	return schedule.Plan()
}

// hostsFor yields the hosts that may be best for some tasks together, whatever else those have to do.
func hostsFor(p *brokers.Problem, tasks []int) iter.Seq[int] {
	if len(tasks) == 1 {
		return p.Quickest(tasks[0])
	}
	return func(yield func(int) bool) {
		for host := range p.NumHosts() {
			if !yield(host) {
				return
			}
		}
	}
}

func bestHostFor(p *brokers.Problem, path []int) (best int) {
	most, least := -1, 0.0
	for host := range hostsFor(p, path) {
		count, sum, end := 0, 0.0, 0.0
		for _, task := range path {
			if p.CanRun(task, host) {
				files, _ := p.Task(task).StagingTimes(p.Host(host))
				count, sum = count+1, max(sum, files)+p.Time(task, host)
				end = max(end, sum+p.StageOutTime(task, host))
			}
		}
		if end = brokers.Rounded(end); count > most || count == most && end < least {
			best, most, least = host, count, end
		}
	}
	return best
}
