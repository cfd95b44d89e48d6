package energy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

const cpopMECPDetails = `If nothing has watts, it is cpop. Source: Xiao et al. (see heft-mecp). Tasks go in CPOP's
order, as their text says, though their listing goes by b-level. Their step 7 sends the path's data to the compute
node; we send them to the store.`

// cpopMECP counts the path's work, writes and reads. Ties go to the host and store that take least time, and then to
// the earlier. If no host can run the whole path, it goes to one that can run the most of it.
//
// Choosing the pair takes O(m·k) time for each task and edge of the path.
type cpopMECP struct{ brokers.ScheduleOptions }

// Plan implements [brokers.Planner].
func (c cpopMECP) Plan(p *brokers.Problem) (brokers.Plan, error) {
	bottom, priority := p.BottomLevels(), p.TopLevels()
	floats.Add(priority, bottom)
	path := p.CriticalPath(bottom)
	schedule, stores := p.NewScheduleWith(c.ScheduleOptions), newStoreChooser(p)
	pathHost, pathStore := stores.bestPairFor(path)
	for task := range p.ByPriority(priority) {
		if len(path) > 0 && task == path[0] {
			path = path[1:]
			if slot := schedule.On(task, pathHost); !math.IsInf(slot.Finish, 1) {
				schedule.Book(stores.choose(slot, pathStore))
				continue
			}
		}
		schedule.Book(stores.choose(schedule.Earliest(task), none))
	}
	return schedule.Plan()
}

// A pathCost is what a path takes on a host, or on a host and a store.
type pathCost struct{ leftOut, joules, seconds float64 }

func (a pathCost) less(b pathCost) bool {
	key := func(c pathCost) []float64 {
		return []float64{c.leftOut, brokers.Rounded(c.joules), brokers.Rounded(c.seconds)}
	}
	return slices.Compare(key(a), key(b)) < 0
}

// bestPairFor returns none for the store if no store has watts, or none is in reach.
func (c *storeChooser) bestPairFor(path []int) (bestHost, bestStore int) {
	bytes := make([]float64, len(path))
	for i, task := range path {
		bytes[i] = outputBytes(c.p.Task(task))
	}
	least := pathCost{leftOut: math.Inf(1)}
	consider := func(cost pathCost, host, store int) {
		if cost.less(least) {
			bestHost, bestStore, least = host, store, cost
		}
	}
	for host := range c.p.NumHosts() {
		work := workOn(c.p, path, host)
		if c.stores == nil {
			consider(work, host, none)
			continue
		}
		consider(pathCost{work.leftOut, math.Inf(1), work.seconds}, host, none)
		for store := range c.stores {
			seconds := 0.0
			for i := 0; i+1 < len(path); i++ {
				seconds += c.seconds(path[i], host, bytes[i], &c.stores[store], path[i+1])
			}
			if !math.IsInf(seconds, 1) {
				consider(pathCost{work.leftOut, work.joules + float64(c.stores[store].watts*seconds), work.seconds + seconds}, host, store)
			}
		}
	}
	return bestHost, bestStore
}

func workOn(p *brokers.Problem, path []int, host int) (cost pathCost) {
	work := 0.0
	for _, task := range path {
		if !p.CanRun(task, host) {
			cost.leftOut++
			continue
		}
		x := dvfs.Placing{Problem: p, Task: task, Host: host}
		cost.joules += float64(x.Cores() * x.Energy(nil))
		files, _ := p.Task(task).StagingTimes(p.Host(host))
		work = max(work, files) + p.Time(task, host)
		cost.seconds = max(cost.seconds, work+p.StageOutTime(task, host))
	}
	return cost
}
