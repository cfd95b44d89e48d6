package brokers

import (
	"math"
	"slices"
)

// A booking is a slot, linked to the task's booking before it.
type booking struct {
	Slot
	earlier int32
	copies  int32   // up to this one
	spread  *spread // if there are many
}

// A spread sums up the many copies of one task, to spare a walk through them all.
type spread struct {
	first  Slot
	finish []float64 // by host; +Inf where there is none
}

const mostCopiesWalked = 8

func (s *Schedule) record(slot Slot) {
	b := booking{Slot: slot, earlier: s.latest[slot.Task], copies: 1}
	if b.earlier != none {
		b.copies, b.spread = s.bookings[b.earlier].copies+1, s.bookings[b.earlier].spread
		for _, e := range s.problem.children[slot.Task] {
			s.readiness[e.Child].known = false
			delete(s.late, e.Child)
		}
	}
	if b.spread == nil && b.copies > mostCopiesWalked {
		b.spread = &spread{finish: slices.Repeat([]float64{math.Inf(1)}, s.problem.NumHosts())}
		b.spread.first, _ = s.Booked(slot.Task)
		for i := b.earlier; i != none; i = s.bookings[i].earlier {
			b.spread.finish[s.bookings[i].Host] = s.bookings[i].Finish
		}
	}
	if b.spread != nil {
		b.spread.finish[slot.Host] = slot.Finish
		if slot.Finish < b.spread.first.Finish {
			b.spread.first = slot
		}
	}
	s.latest[slot.Task], s.bookings = int32(len(s.bookings)), append(s.bookings, b)
}

// Booked returns the slot booked for a task, or of several that which finishes first.
func (s *Schedule) Booked(task int) (first Slot, booked bool) {
	for i := s.latest[task]; i != none; i = s.bookings[i].earlier {
		if b := &s.bookings[i]; b.spread != nil {
			return b.spread.first, true
		} else if !booked || b.Finish <= first.Finish {
			first, booked = b.Slot, true
		}
	}
	return first, booked
}

// copies returns how many bookings a task has, which must be some.
func (s *Schedule) copies(task int) int { return int(s.bookings[s.latest[task]].copies) }

func (s *Schedule) bookedOn(task, host int) bool {
	for i := s.latest[task]; i != none; i = s.bookings[i].earlier {
		if b := &s.bookings[i]; b.spread != nil {
			return !math.IsInf(b.spread.finish[host], 1)
		} else if b.Host == host {
			return true
		}
	}
	return false
}

// Arrival returns when an edge would be served on a host, by its parent's best copy
// and with the network to itself.
func (s *Schedule) Arrival(e Edge, host int) float64 {
	arrival := s.dataArrival(e, host)
	if s.problem.lag == 0 {
		return arrival
	}
	first, _ := s.Booked(e.Parent) // the child is dispatched after that one, whichever serves it
	return max(arrival, first.Finish+s.problem.lag)
}

func (s *Schedule) dataArrival(e Edge, host int) float64 {
	p, i, arrival := s.problem, s.latest[e.Parent], math.Inf(1)
	if p.largestOutputs != nil && i != none {
		first, _ := s.Booked(e.Parent)
		return first.Finish + p.EdgeTimeThrough(e, first.Host, first.Manner().Store, host)
	}
	// Where all routes are alike, no other remote copy can beat the first.
	if i != none && s.bookings[i].spread != nil && p.run.Platform().Topology().Uniform() {
		if all := s.bookings[i].spread; all.first.Host != host {
			return min(all.first.Finish+p.moveTime(e.largest, all.first.Host, host), all.finish[host]+p.moveTime(e.largest, host, host))
		}
	}
	for i != none {
		b := &s.bookings[i]
		i = b.earlier
		if b.Finish < arrival {
			arrival = min(arrival, b.Finish+p.moveTime(e.largest, b.Host, host))
		}
	}
	return arrival
}
