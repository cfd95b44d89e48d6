package bag

import "math"

// An outcome is what a step would lead to.
type outcome struct {
	makespan float64
	changed  float64 // the latest end among the machines that it changes, and the last one
}

// improves reports whether the last machine, and all that change, would end before the
// makespan. That shortens it, or leaves one machine fewer to end then.
func (w *walk) improves(o outcome) bool { return clearlyBefore(o.changed, w.end()) }

// try judges a step. It reports false if that is no legal step, or the budget is spent.
func (w *walk) try(s step) (o outcome, legal bool) {
	w.p.StopIfCancelled()
	from := w.places[s.task].machine
	if s.to == from || w.left == 0 {
		return o, false
	}
	there, back := w.time(s.task, s.to), 0.0
	if s.partner != noTask {
		back = w.timesOn(from)[s.partner]
	}
	if math.IsInf(there+back, 1) {
		return o, false
	}
	w.left--
	if !w.isBag() {
		return w.tryInFull(s), true
	}
	left, reached := w.ends[from]-w.places[s.task].time+back, w.ends[s.to]+there
	switch {
	case s.partner != noTask:
		reached -= w.places[s.partner].time
	case len(w.tasksOn[from]) == 1:
		left = idle
	}
	if len(w.tasksOn[s.to]) == 0 {
		reached = w.free[s.to] + there
	}
	o.changed = max(left, reached)
	o.makespan = o.changed
	for _, machine := range w.latest {
		if machine != noMachine && machine != from && machine != s.to {
			o.makespan = max(o.changed, w.ends[machine])
			if machine == w.last() {
				o.changed = o.makespan
			}
			break
		}
	}
	return o, true
}

func (w *walk) timesOn(machine int) []float64 {
	if machine != w.columnOf {
		w.column, w.columnOf = w.column[:0], machine
		for task := range w.places {
			w.column = append(w.column, w.time(task, machine))
		}
	}
	return w.column
}

func (w *walk) tryInFull(s step) (o outcome) {
	from := w.places[s.task].machine
	w.remap(s)
	w.timeInFull(w.trial)
	w.remap(step{s.task, from, s.partner})
	for machine, end := range w.trial {
		o.makespan = max(o.makespan, end)
		if end != w.ends[machine] || machine == w.last() {
			o.changed = max(o.changed, end)
		}
	}
	return o
}
