package brokers

import "math"

// On returns the slot on, or led by, the host in which the task finishes first.
// Ties go to the earlier core.
func (s *Schedule) On(task, host int) Slot {
	s.problem.StopIfCancelled()
	best := nowhere(task, host)
	s.improve(&best, host, s.problem.Time(task, host))
	return best
}

// OnIn is [Schedule.On] for a task that asks for P-states.
func (s *Schedule) OnIn(task, host int, phases []Phase) Slot {
	best := nowhere(task, host)
	best.manner = &Manner{Phases: phases}
	s.improve(&best, host, s.problem.TimeIn(task, host, phases))
	return best
}

// Earliest returns the slot in which the task finishes first, or if it stages files out, that of least
// [Problem.Completion]. Ties go to a [Problem.Faster] host, then the earlier host, then the earlier core.
func (s *Schedule) Earliest(task int) Slot { return s.Fastest(s.earliest(task)) }

func (s *Schedule) earliest(task int) Slot {
	p := s.problem
	p.StopIfCancelled()
	if p.StagesOut(task) {
		return s.earliestHome(task)
	}
	first, end := p.hostRange(task)
	if s.canSearch(task, end-first) {
		if best, isSure := s.search(task, first); isSure {
			return best
		}
	}
	best := nowhere(task, first)
	if 8*(end-first) <= p.NumHosts() { // too few to be worth a row of times
		for host := first; host < end; host++ {
			s.improve(&best, host, p.Time(task, host))
		}
		return best
	}
	// A later ready time never gives an earlier start. So a host that cannot win from the
	// bound on that is passed over, just as improve would, without a look at its routes.
	r, times, simple := *s.readinessOf(task), p.timesWhereItRuns(task), p.simple[task]
	for host := first; host < end; host++ {
		ready, length := r.on(host), times[host]
		if !sooner(ready+length, best.Finish) {
			continue
		}
		core, start := 0, ready
		if simple {
			if core, start = s.soonestCore(host, ready, length, best.Finish); core == none {
				continue
			}
		}
		switch {
		case p.times == nil && !p.CanRun(task, host):
		case simple && r.exact && s.links == nil:
			best.Host, best.Start, best.Finish, best.core = host, start, start+length, core
		default:
			s.improve(&best, host, length)
		}
	}
	return best
}

func nowhere(task, host int) Slot {
	return Slot{Task: task, Host: host, Start: math.Inf(1), Finish: math.Inf(1)}
}

// improve replaces best if its task, which takes so long on the host, would finish sooner there.
func (s *Schedule) improve(best *Slot, host int, length float64) {
	if s.problem.Now()+length >= best.Finish {
		return
	}
	ready := s.Ready(best.Task, host)
	if !sooner(ready+length, best.Finish) {
		return
	}
	if !s.problem.simple[best.Task] {
		s.improveWide(best, host, ready)
	} else if core, start := s.soonestCore(host, ready, length, best.Finish); core != none {
		best.Host, best.Start, best.Finish, best.core = host, start, start+length, core
	}
}

// soonestCore returns the first of a host's cores on which a run would finish soonest, or none unless
// that is before the time to beat.
func (s *Schedule) soonestCore(host int, ready, length, toBeat float64) (best int, bestStart float64) {
	best = none
	var cores []timeline
	if s.touched == nil {
		cores = s.hosts[host].cores
	} else if h := s.touched[host]; h != nil {
		cores = h.cores
	}
	if cores == nil {
		if (s.touched != nil || len(s.latest) == 1) && s.problem.run.Host(host).Reserved() == nil {
			return s.soonestFree(host, ready, length, toBeat)
		}
		cores = s.cores(host)
	}
	for i := range cores {
		start := s.fit(&cores[i], ready, length)
		if sooner(start+length, toBeat) {
			best, bestStart, toBeat = i, start, start+length
		}
		if start == ready {
			break
		}
	}
	return best, bestStart
}

// soonestFree is soonestCore for a host without bookings or reservations. It spares a few
// tasks a timeline for every core of the platform.
func (s *Schedule) soonestFree(host int, ready, length, toBeat float64) (best int, bestStart float64) {
	best = none
	for i := range s.problem.run.Host(host).Cores {
		start := max(ready, s.problem.FreeAt(Core{host, i}))
		if sooner(start+length, toBeat) {
			best, bestStart, toBeat = i, start, start+length
		}
		if start == ready {
			break
		}
	}
	return best, bestStart
}

// fit returns the earliest start on a timeline, by the schedule's rules.
func (s *Schedule) fit(line *timeline, ready, length float64) float64 {
	for {
		start := ready
		if start < line.end {
			start = line.end
			if !s.skipGaps {
				start = line.Fit(ready, length)
			}
		}
		if line.reserved == nil {
			return start
		} else if ready = line.reserved.Avoid(start, length); ready == start {
			return start
		}
	}
}
