package dag

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const lmtDetails = `Levelized Min Time. A level's shortest tasks are merged until each has a core, and the largest
chooses first. Source: Iverson, Özgüner and Follen, "Parallelizing Existing Applications in a Distributed Heterogeneous
Environment", HCW 1995. We follow a summary, not the paper, and let tasks use gaps.`

// lmt merges the two tasks of least mean time while a level has more tasks than there are cores. Each then goes to the
// host with a core not yet used in this level on which its time plus the summed time of its inputs and files is least.
// Ties go to the earlier task, then the earlier host. A merged task that no one host can run is split again. Gaps can
// only help.
//
// It takes O((n + e)·m + n log n) time.
type lmt struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (l lmt) Plan(p *brokers.Problem) (brokers.Plan, error) {
	if p.NumTasks() == 1 && !math.IsInf(p.FitsAnyCoreFrom(0), 1) { // its cost is its time, so it goes where a path of one task does
		return cpop(l).Plan(p)
	}
	means, schedule := p.MeanTimes(), p.NewScheduleWith(l.ScheduleOptions)
	hostOf, used := make([]int, p.NumTasks()), make([]int, p.NumHosts())
	cheapest := func(tasks []int) (best int, found bool) {
		least := math.Inf(1)
		for host := range p.Eligible(tasks[0]) {
			if used[host] >= p.Host(host).Cores() {
				continue
			}
			cost := 0.0
			for _, task := range tasks {
				files, _ := p.Task(task).StagingTimes(p.Host(host))
				cost += files + p.Time(task, host) + p.StageOutDelay(task, host)
				for _, e := range p.Parents(task) {
					cost += p.EdgeTime(e, hostOf[e.Parent], host)
				}
			}
			if cost = brokers.Rounded(cost); cost < least {
				best, least, found = host, cost, true
			}
		}
		return best, found
	}
	for _, level := range p.Levels() {
		clear(used)
		for _, group := range mergeSmallest(level, means, usableCores(p, level)) {
			host, found := cheapest(group)
			for _, task := range group {
				var slot brokers.Slot
				if found {
					slot = schedule.Fastest(schedule.On(task, host))
				} else {
					slot = schedule.Earliest(task)
				}
				schedule.Book(slot)
				hostOf[task] = slot.Host
			}
			used[hostOf[group[0]]]++
		}
	}
	return schedule.Plan()
}

func usableCores(p *brokers.Problem, tasks []int) (cores int) {
	for host := 0; host < p.NumHosts() && cores < len(tasks); host++ {
		if slices.ContainsFunc(tasks, func(task int) bool { return p.CanRun(task, host) }) {
			cores += p.Host(host).Cores()
		}
	}
	return cores
}

// mergeSmallest returns at most so many groups of the tasks, largest first.
func mergeSmallest(tasks []int, sizes []float64, most int) [][]int {
	var groups pq.Queue[[]int]
	for i, task := range tasks {
		groups.Push(pq.Item[[]int]{Key: brokers.Rounded(sizes[task]), Tie: task, Value: tasks[i : i+1 : i+1]})
	}
	for groups.Len() > most {
		a, b := groups.Pop(), groups.Pop()
		if len(a.Value) > len(b.Value) { // copy the shorter
			a, b = b, a
		}
		groups.Push(pq.Item[[]int]{Key: brokers.Rounded(a.Key + b.Key), Tie: min(a.Tie, b.Tie), Value: append(b.Value, a.Value...)})
	}
	items := make([]pq.Item[[]int], groups.Len())
	for i := range items {
		items[i] = groups.Pop()
	}
	slices.SortFunc(items, func(a, b pq.Item[[]int]) int { return cmp.Or(cmp.Compare(b.Key, a.Key), a.Tie-b.Tie) })
	merged := make([][]int, len(items))
	for i, item := range items {
		slices.Sort(item.Value)
		merged[i] = item.Value
	}
	return merged
}
