package dag

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/race"
)

const dlsDetails = `The dynamic level is the task's static level, less its start on the host, plus its gain there over
its median time. It uses no gaps. Source: DL1 of Sih and Lee, "A Compile-Time Scheduling Heuristic for
Interconnection-Constrained Heterogeneous Processor Architectures", IEEE TPDS 4(2), 1993.`

// dls takes the static level to be the longest path to an exit in median times, without edges. Ties go to the earlier
// task, then the earlier host.
//
// It takes O(n·(n + e)·m) time at worst, and O((n log n + e)·m) for tasks of one core that do not tie, without stores,
// reservations or booked links.
type dls struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (d dls) Plan(p *brokers.Problem) (brokers.Plan, error) {
	if p.NumTasks() == 1 { // it has no rival, and needs no median over the hosts
		d.WithoutGaps = true
		return heft(d).Plan(p)
	}
	// The dynamic level is static level + median − completion.
	bonus := make([]float64, p.NumTasks())
	scratch := make([]float64, p.NumHosts())
	for task := range bonus {
		bonus[task] = median(p, task, p.Time, scratch)
	}
	static := slices.Clone(bonus)
	for _, task := range slices.Backward(p.Order()) {
		if p.StagesOut(task) {
			static[task] += median(p, task, p.StageOutTime, scratch)
		}
		for _, e := range p.Children(task) {
			static[task] = max(static[task], bonus[task]+static[e.Child])
		}
	}
	ready := race.New(p, d.ScheduleOptions, func(task int, finish float64) float64 { return finish - static[task] - bonus[task] })
	waiting := make([]int, p.NumTasks())
	for task := range waiting {
		if waiting[task] = len(p.Parents(task)); waiting[task] == 0 {
			ready.Enter(task)
		}
	}
	for slot, found := ready.Leader(); found; slot, found = ready.Leader() {
		ready.Book(slot)
		for _, e := range p.Children(slot.Task) {
			if waiting[e.Child]--; waiting[e.Child] == 0 {
				ready.Enter(e.Child)
			}
		}
	}
	return ready.Schedule.Plan()
}

// median returns that of a task's times on its hosts.
func median(p *brokers.Problem, task int, time func(task, host int) float64, scratch []float64) float64 {
	times := scratch[:0]
	for host := range p.Eligible(task) {
		times = append(times, time(task, host))
	}
	slices.Sort(times)
	return (times[len(times)/2] + times[(len(times)-1)/2]) / 2
}
