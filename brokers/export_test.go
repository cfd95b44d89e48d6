package brokers

import "math"

type Timeline = timeline

func NewTimeline(free float64) Timeline { return newTimeline(free) }

// PlainEarliest is Earliest without bounds, tables or anything remembered.
func (s *Schedule) PlainEarliest(task int) Slot {
	first, end := s.problem.hostRange(task)
	best := nowhere(task, first)
	for host := first; host < end; host++ {
		ready, length, slot := s.PlainReady(task, host), s.problem.PlainTime(task, host), nowhere(task, host)
		if s.problem.simple[task] && !s.problem.StagesOut(task) { // each core must beat the best of all before it
			slot = best
		}
		switch {
		case math.IsInf(ready+length, 1):
		case !s.problem.simple[task]:
			s.improveWide(&slot, host, ready)
		default:
			for core := range s.cores(host) {
				if start := s.fit(&s.cores(host)[core], ready, length); sooner(start+length, slot.Finish) {
					slot.Host, slot.Start, slot.Finish, slot.core = host, start, start+length, core
				}
			}
		}
		if sooner(s.problem.Completion(slot), s.problem.Completion(best)) {
			best = slot
		}
	}
	return best
}

// PlainReady walks through all the task's parents.
func (s *Schedule) PlainReady(task, host int) float64 {
	ready := s.launched(task, s.inputsOn(task, host))
	if s.links != nil && !math.IsInf(ready, 1) {
		moved, _ := s.links.fit(task, host, pending{})
		return max(ready, moved)
	}
	return ready
}

// PlainTime asks the run state.
func (p *Problem) PlainTime(task, host int) float64 { return p.estimate(task, host) }

// PlainInputs walks through all the task's parents.
func (t *Trial) PlainInputs(task int) (ready float64, last int) {
	ready, last = t.schedule.problem.Release(task, t.host), none
	for _, e := range t.schedule.problem.parents[task] {
		if arrival := t.arrival(e, t.schedule.Arrival(e, t.host)); arrival > ready {
			ready, last = arrival, e.Parent
		}
	}
	return ready, last
}
