package brokers

import "math"

// A Trial is slots on one host that are not booked yet: copies of a task's
// ancestors, say, and then the task. It costs little to make or drop, so a planner
// can make one for every host and book the slots of the best.
//
// Its tasks must be [Problem.Copyable]. If the schedule books links, the inputs of each slot take theirs from the later ones.
type Trial struct {
	schedule *Schedule
	host     int
	slots    []Slot
	finish   []float64 // by task; +Inf if it is not in the trial

	moves       []bookedMove // of its slots, if links are booked
	movesBefore []int        // by slot
}

// Try returns an empty trial on the host. It is valid until the next call, or booking.
func (s *Schedule) Try(host int) *Trial {
	s.problem.StopIfCancelled()
	t := &s.trial
	if t.finish == nil {
		t.schedule, t.finish = s, make([]float64, s.problem.NumTasks())
		for task := range t.finish {
			t.finish[task] = math.Inf(1)
		}
	}
	t.Truncate(0)
	t.host = host
	return t
}

// Slots returns the slots added, in order. Copy them to keep them.
func (t *Trial) Slots() []Slot { return t.slots }

// Add adds a slot from [Trial.Fit].
func (t *Trial) Add(slot Slot) {
	if links := t.schedule.links; links != nil {
		t.movesBefore = append(t.movesBefore, len(t.moves))
		if !math.IsInf(slot.Finish, 1) {
			links.fit(slot.Task, t.host, pending{t.moves, t.finish})
			t.moves = append(t.moves, links.wanted...)
		}
	}
	t.slots, t.finish[slot.Task] = append(t.slots, slot), slot.Finish
}

// Truncate takes back all but the first n slots.
func (t *Trial) Truncate(n int) {
	for i := n; i < len(t.slots); i++ {
		t.finish[t.slots[i].Task] = math.Inf(1)
	}
	if n < len(t.movesBefore) {
		t.moves, t.movesBefore = t.moves[:t.movesBefore[n]], t.movesBefore[:n]
	}
	t.slots = t.slots[:n]
}

// Has reports whether the task is on the host already, booked or in the trial.
func (t *Trial) Has(task int) bool {
	return !math.IsInf(t.finish[task], 1) || t.schedule.bookedOn(task, t.host)
}

// Inputs returns when all of a task's inputs would be on the host, and the parent
// that is last. That is −1 if the task waits for none beyond its release.
func (t *Trial) Inputs(task int) (ready float64, last int) {
	ready, last = t.inputsAlone(task)
	if links := t.schedule.links; links != nil && !math.IsInf(ready, 1) {
		if moved, parent := links.fit(task, t.host, pending{t.moves, t.finish}); moved > ready {
			return moved, parent
		}
	}
	return ready, last
}

// inputsAlone is Inputs with the network to each input alone.
func (t *Trial) inputsAlone(task int) (ready float64, last int) {
	s := t.schedule
	parents := s.problem.parents[task]
	ready, last = s.problem.Release(task, t.host), none
	if len(parents) > mostLatecomers {
		// A trial only brings inputs sooner, so none after the first that it leaves alone can be last.
		soFar, edge := ready, none
		for _, late := range s.latecomers(task, t.host) {
			arrival := t.arrival(parents[late.edge], late.arrival)
			if arrival > soFar || arrival == soFar && late.edge < edge {
				soFar, edge, last = arrival, late.edge, parents[late.edge].Parent
			}
			if arrival == late.arrival {
				return soFar, last
			}
		}
		last = none
	}
	for _, e := range parents {
		if arrival := t.arrival(e, s.Arrival(e, t.host)); arrival > ready {
			ready, last = arrival, e.Parent
		}
	}
	return ready, last
}

// arrival returns when an edge would be served, given when the bookings would serve it.
func (t *Trial) arrival(e Edge, booked float64) float64 {
	if local := t.finish[e.Parent]; local < booked {
		p := t.schedule.problem
		arrival := min(booked, local+p.moveTime(e.largest, t.host, t.host))
		if p.lag > 0 {
			arrival = max(arrival, t.firstFinish(e.Parent)+p.lag)
		}
		return arrival
	}
	return booked
}

// Fit returns the slot in which the task would finish first, if it is ready at the
// time that [Trial.Inputs] gave.
func (t *Trial) Fit(task int, ready float64) Slot {
	s := t.schedule
	best, length := nowhere(task, t.host), s.problem.Time(task, t.host)
	if !s.problem.Copyable(task) {
		s.fail("task %q cannot go into a trial: it is not simple", s.name(task))
	}
	cores, ready := s.cores(t.host), t.launched(task, ready)
	for core := 0; core < len(cores) && ready+length < best.Finish; core++ {
		start := s.fit(&cores[core], ready, length)
		for i := 0; i < len(t.slots); i++ { // it starts over after each clash
			if other := &t.slots[i]; other.core == core && start < other.Finish && (other.Start < start+length || s.skipGaps) {
				start, i = s.fit(&cores[core], other.Finish, length), -1
			}
		}
		if sooner(start+length, best.Finish) {
			best.Start, best.Finish, best.core = start, start+length, core
		}
	}
	return best
}
