package bag

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A Budget bounds a search that goes from a mapping to its neighbours.
type searchBudget struct {
	Evaluations *int `min:"0" doc:"most neighbours tried for each plan; by default 1e8 in a bag, and otherwise 1e7 over the number of tasks"`
}

// A walk is a mapping that changes one step at a time. In a bag it judges a step in
// constant time, from the two machines concerned; otherwise it replays all the tasks.
type walk struct {
	*judge
	places  mapping
	tasksOn [][]int   // by machine; in a bag, in the order served
	ends    []float64 // by machine, or idle
	latest  [3]int    // the machines that end last, in that order, or noMachine
	left    int       // evaluations
	trial   []float64 // scratch

	column   []float64 // each task's time on one machine, which all swaps from there need
	columnOf int
}

const idle = -1.0

// A step moves a task to a machine, and its partner, if it has one, from there to the
// machine that the task leaves.
type step struct{ task, to, partner int }

const noTask = -1

func newWalk(j *judge, places mapping, budget searchBudget) *walk {
	w := &walk{judge: j, places: places, tasksOn: make([][]int, j.count()), ends: make([]float64, j.count()), left: 1e8, columnOf: noMachine}
	if !j.isBag() {
		w.left, w.trial = 1e7/len(places), make([]float64, j.count())
	}
	if budget.Evaluations != nil {
		w.left = *budget.Evaluations
	}
	for _, task := range j.order {
		w.tasksOn[places[task].machine] = append(w.tasksOn[places[task].machine], task)
	}
	for machine := 0; j.isBag() && machine < j.count(); machine++ {
		w.sum(machine)
	}
	w.settle()
	return w
}

// last returns the first of the machines that end last.
func (w *walk) last() int { return w.latest[0] }

func (w *walk) end() float64 { return w.ends[w.last()] }

func (w *walk) timeInFull(ends []float64) {
	for machine := range ends {
		ends[machine] = idle
	}
	w.replay(w.places, func(slot brokers.Slot) { ends[slot.Host] = max(ends[slot.Host], w.p.Completion(slot)) })
}

func (w *walk) remap(s step) {
	if s.partner != noTask {
		w.places[s.partner] = w.place(s.partner, w.places[s.task].machine)
	}
	w.places[s.task] = w.place(s.task, s.to)
}

// take makes a step. In a bag, a task that moves is served last on its new machine.
func (w *walk) take(s step) {
	from := w.places[s.task].machine
	relist := func(task, from, to int) {
		w.tasksOn[from] = slices.DeleteFunc(w.tasksOn[from], func(other int) bool { return other == task })
		w.tasksOn[to] = append(w.tasksOn[to], task)
	}
	relist(s.task, from, s.to)
	if s.partner != noTask {
		relist(s.partner, s.to, from)
	}
	w.remap(s)
	if w.isBag() {
		w.sum(from)
		w.sum(s.to)
	}
	w.settle()
}

// sum adds a machine's times up anew, so that rounding does not build up.
func (w *walk) sum(machine int) {
	w.ends[machine] = w.free[machine]
	for _, task := range w.tasksOn[machine] {
		w.ends[machine] += w.places[task].time
	}
	if len(w.tasksOn[machine]) == 0 {
		w.ends[machine] = idle
	}
}

func (w *walk) settle() {
	if !w.isBag() {
		w.timeInFull(w.ends)
	}
	w.latest = [3]int{noMachine, noMachine, noMachine}
	for machine, end := range w.ends {
		for i := len(w.latest) - 1; i >= 0 && (w.latest[i] == noMachine || end > w.ends[w.latest[i]]); i-- {
			if i+1 < len(w.latest) {
				w.latest[i+1] = w.latest[i]
			}
			w.latest[i] = machine
		}
	}
}

// finished returns the plan of the present mapping, and ends the walk.
func (w *walk) finished() (brokers.Plan, error) {
	if w.isBag() {
		w.order = slices.Concat(w.tasksOn...)
	}
	return w.planOf(w.places)
}
