package dag

import (
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

const peftDetails = `For each task and host, the table has the longest path below the task if every descendant got its
best host. A task goes where its finish plus that entry is least. Source: Arabnejad and Barbosa, "List Scheduling
Algorithm for Heterogeneous Systems by an Optimistic Cost Table", IEEE TPDS 25(3), 2014.`

// peft takes ready tasks by their row's mean, and uses gaps. Ties go to the earlier task, then the earlier host. It
// takes the time of [heft], and O(n·m) space.
type peft struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (f peft) Plan(p *brokers.Problem) (brokers.Plan, error) {
	schedule := p.NewScheduleWith(f.ScheduleOptions)
	if p.NumTasks() == 1 && !p.StagesOut(0) { // nothing lies below it
		bookLeast(schedule, 0, schedule.Contenders(0), func(int) float64 { return 0 })
		return schedule.Plan()
	}
	table, rank := optimisticCosts(p)
	for task := range p.ByPriority(rank) {
		bookLeast(schedule, task, p.Eligible(task), func(host int) float64 { return table[task][host] })
	}
	return schedule.Plan()
}

// bookLeast books a task on the first of the hosts with the least sum of its finish and what lies below it there.
func bookLeast(schedule *brokers.Schedule, task int, hosts iter.Seq[int], below func(host int) float64) {
	var best brokers.Slot
	least, found := math.Inf(1), false
	for host := range hosts {
		slot := schedule.On(task, host)
		if cost := brokers.Rounded(slot.Finish + below(host)); cost < least || !found {
			best, least, found = slot, cost, true
		}
	}
	schedule.Book(schedule.Fastest(best))
}

// optimisticCosts uses that a child's best host is either its parent's, or the one
// that is best whatever the parent's is.
func optimisticCosts(p *brokers.Problem) (table [][]float64, rank []float64) {
	hosts := p.NumHosts()
	table, rank = make([][]float64, p.NumTasks()), make([]float64, p.NumTasks())
	cells, through := make([]float64, p.NumTasks()*hosts), make([]float64, hosts)
	for task := range table {
		table[task] = cells[task*hosts : (task+1)*hosts]
	}
	for _, child := range slices.Backward(p.Order()) {
		p.StopIfCancelled()
		count := 0.0
		for host := 0; p.StagesOut(child) && host < hosts; host++ { // one more path below it
			table[child][host] = max(table[child][host], p.StageOutTime(child, host))
		}
		p.Times(child, through)
		for host, time := range through {
			through[host] = table[child][host] + time
			if time < math.Inf(1) || p.CanRun(child, host) {
				rank[child], count = rank[child]+table[child][host], count+1
			}
		}
		rank[child] /= count
		least := slices.Min(through)
		for _, e := range p.Parents(child) {
			elsewhere := least + p.MeanEdgeTime(e)
			for host, cost := range table[e.Parent] {
				table[e.Parent][host] = max(cost, min(through[host], elsewhere))
			}
		}
	}
	return table, rank
}
