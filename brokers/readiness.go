package brokers

import "math"

// A readiness sums up when a task's inputs would be on each host, links aside, so that trying a
// host need not walk through its parents.
//
// Where all routes are alike, and none is slower inside a host than between two, the
// input that would be last on a host of no parent is last on every host but its own, the home:
// moving to another parent's host only brings that parent's input sooner. Otherwise
// the times are only bounds: no input comes before its parent has ended.
type readiness struct {
	atHome, elsewhere float64
	toDispatch        float64 // see [Problem.readyToDispatch]; only with a dispatchBook
	home              int32   // or none
	known, exact      bool
}

func (r *readiness) on(host int) float64 {
	if host == int(r.home) {
		return r.atHome
	}
	return r.elsewhere
}

// Ready returns when all of a task's inputs would be on the host, and its dispatch be over.
func (s *Schedule) Ready(task, host int) float64 {
	r := s.readinessOf(task)
	ready := r.on(host)
	if !r.exact {
		ready = s.inputsOn(task, host)
	}
	ready = s.launched(task, ready)
	if s.links != nil && !math.IsInf(ready, 1) {
		moved, _ := s.links.fit(task, host, pending{})
		return max(ready, moved)
	}
	return ready
}

// inputsOn is Ready with the network to each input alone.
func (s *Schedule) inputsOn(task, host int) float64 {
	ready := s.problem.Release(task, host)
	for _, e := range s.problem.parents[task] {
		ready = max(ready, s.Arrival(e, host))
	}
	return ready
}

// readinessOf is kept until one of the task's parents is copied.
func (s *Schedule) readinessOf(task int) *readiness {
	r := &s.readiness[task]
	if !r.known {
		*r = s.assess(task)
		if s.dispatcher != nil {
			r.toDispatch = s.readyToDispatch(task)
		}
	}
	return r
}

func (s *Schedule) assess(task int) readiness {
	p := s.problem
	release := p.run.DispatchFrom(p.tasks[task]) + p.lag
	ended, last, home := release, release, none
	exact := p.outside[task] == nil && !p.tasks[task].StagesIn() && s.dispatcher == nil
	for _, e := range p.parents[task] {
		if s.latest[e.Parent] == none {
			s.fail("task %q was tried before its parent %q was booked", s.name(task), s.name(e.Parent))
			return readiness{home: none}
		}
		parent := &s.bookings[s.latest[e.Parent]]
		if parent.copies > 1 {
			first, _ := s.Booked(e.Parent)
			ended, exact = max(ended, first.Finish+p.lag), false
			continue
		}
		ended, exact = max(ended, parent.Finish+p.lag), exact && p.alike
		if exact && e.largest != noData {
			if arrival := parent.Finish + p.remote.Time(e.largest); arrival > last {
				last, home = arrival, parent.Host
			}
		}
	}
	if !exact {
		return readiness{elsewhere: ended, home: none, known: true}
	}
	r := readiness{elsewhere: max(last, ended), home: int32(home), known: true, exact: true}
	if home != none {
		r.atHome = s.inputsOn(task, home)
	}
	return r
}
