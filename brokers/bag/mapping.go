package bag

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A mapping has a place for each task. A search looks for the one that ends first.
type mapping []place

// A place keeps its time, so that judging a mapping looks up only what has changed.
type place struct {
	machine int
	time    float64
}

// A judge says when mappings end. Each machine serves its tasks in one fixed order.
type judge struct {
	*machines
	order []int
	sums  []float64 // scratch for a bag: the machines' free times between uses
}

func newJudge(p *brokers.Problem, order []int) *judge {
	m := newMachines(p)
	return &judge{m, order, slices.Clone(m.free)}
}

// adopt returns the mapping that Min-Min or its like has booked, and a judge that
// gives it the same times.
func adopt(booked *soonestFirst) (*judge, mapping, error) {
	plan, err := booked.schedule.Plan()
	if err != nil {
		return nil, nil, err
	}
	j := newJudge(booked.p, booked.order)
	firstOn := make([]int, j.p.NumHosts())
	for machine, core := range slices.Backward(j.cores) {
		firstOn[core.Host] = machine
	}
	if j.isBag() {
		j.order = nil // ties among tasks of no length go as in the plan
	}
	places := make(mapping, j.p.NumTasks())
	for _, step := range plan {
		if run := step.Run; run != nil {
			machine := firstOn[run.Cores[0].Host]
			if j.isBag() {
				machine, j.order = machine+run.Cores[0].Index, append(j.order, run.Task)
			}
			places[run.Task] = j.place(run.Task, machine)
		}
	}
	return j, places, nil
}

func (j *judge) place(task, machine int) place { return place{machine, j.time(task, machine)} }

// makespan returns when the last of the tasks ends. In a bag it takes O(n) time, however
// many machines there are.
func (j *judge) makespan(places mapping) (last float64) {
	j.p.StopIfCancelled()
	if !j.isBag() {
		j.replay(places, func(slot brokers.Slot) { last = max(last, j.p.Completion(slot)) })
		return last
	}
	for _, p := range places {
		if j.sums[p.machine] += p.time; j.sums[p.machine] > last {
			last = j.sums[p.machine]
		}
	}
	if len(j.sums) <= 8*len(places) {
		copy(j.sums, j.free)
		return last
	}
	for _, p := range places {
		j.sums[p.machine] = j.free[p.machine]
	}
	return last
}

// replay books a mapping that is not of a bag, and shows each slot.
func (j *judge) replay(places mapping, visit func(brokers.Slot)) {
	j.schedule.Reset()
	for _, task := range j.order {
		slot := slotOn(j.schedule, task, places[task].machine)
		j.schedule.Book(slot)
		visit(slot)
	}
}

// planOf is the judge's last use.
func (j *judge) planOf(places mapping) (brokers.Plan, error) {
	if !j.isBag() {
		j.schedule.Reset()
	}
	for _, task := range j.order {
		j.book(task, places[task].machine)
	}
	return j.plan()
}

// choices are each task's eligible machines, rising.
type choices [][]int32

func (m *machines) choices() choices {
	all := make(choices, m.p.NumTasks())
	var eligible, ofPlain []int32
	known := make([][]int32, m.count()+1) // the last list of each length, for tasks to share
	for task := range all {
		if m.p.FitsAnyCore(task) && ofPlain != nil {
			all[task] = ofPlain
			continue
		}
		eligible = eligible[:0]
		for machine, core := range m.cores {
			if m.p.CanRun(task, core.Host) {
				eligible = append(eligible, int32(machine))
			}
		}
		if !slices.Equal(known[len(eligible)], eligible) {
			known[len(eligible)] = slices.Clone(eligible)
		}
		all[task] = known[len(eligible)]
		if m.p.FitsAnyCore(task) {
			ofPlain = all[task]
		}
	}
	return all
}

func (c choices) draw(task int, random *rand.Rand) int {
	return int(c[task][random.IntN(len(c[task]))])
}

func (j *judge) randomMapping(c choices, random *rand.Rand) mapping {
	places := make(mapping, len(c))
	for task := range places {
		places[task] = j.place(task, c.draw(task, random))
	}
	return places
}

// checkRoom refuses a population that would not fit in memory.
func checkRoom(key string, mappings int, p *brokers.Problem) error {
	const mostPlaces = 1 << 27
	if mappings > mostPlaces/p.NumTasks() {
		return fmt.Errorf("%s times tasks may be at most %d, not %d × %d", key, mostPlaces, mappings, p.NumTasks())
	}
	return nil
}
