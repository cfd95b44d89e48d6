package brokers

import (
	"math"
	"slices"
)

// A latecomer is one of a task's edges, and when the bookings would serve it on some host.
type latecomer struct {
	edge    int // among the task's parents
	arrival float64
}

const mostLatecomers = 24

// latecomers returns the edges of a task that would be last on a host: the latest first, and equal ones
// in order. They are kept until a parent is copied, so that trying a copy of a task
// with thousands of parents, for each of its thousands of children, need not walk through them all.
func (s *Schedule) latecomers(task, host int) []latecomer {
	if byHost := s.late[task]; byHost != nil && byHost[host] != nil {
		return byHost[host]
	}
	latest := make([]latecomer, 0, mostLatecomers+1)
	for edge, e := range s.problem.parents[task] {
		arrival, at := s.Arrival(e, host), len(latest)
		for at > 0 && latest[at-1].arrival < arrival {
			at--
		}
		if at < mostLatecomers {
			latest = slices.Insert(latest, at, latecomer{edge, arrival})[:min(len(latest)+1, mostLatecomers)]
		}
	}
	if math.IsInf(latest[0].arrival, 1) { // that parent may not be booked yet
		return latest
	}
	if s.late == nil {
		s.late = map[int][][]latecomer{}
	}
	if s.late[task] == nil {
		s.late[task] = make([][]latecomer, s.problem.NumHosts())
	}
	s.late[task][host] = latest
	return latest
}
