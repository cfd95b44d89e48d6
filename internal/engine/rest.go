package engine

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/pq"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// A sleeper is a host that runs tasks and can rest, and is not rented. It is needed while a run
// lacks nothing but room on it, and is woken in time for the runs that are expected to start.
type sleeper struct {
	needed   int            // runs that are queued or running
	expected pq.Queue[*run] // by their expected starts; some have started or ended
	alarm    *sim.Timer
}

func (s *switches) sleeperAt(host int) *sleeper {
	if s.sleepers == nil {
		return nil
	}
	return s.sleepers[host]
}

// need notes whether a run is queued or running.
func (s *switches) need(r *run, needs bool) {
	if s.sleepers == nil || r.needsHosts() == needs {
		return
	}
	if r.extras == nil {
		r.extras = new(runExtras)
	}
	r.extras.needsHosts = needs
	for _, share := range r.placement.Shares {
		switch z := s.sleepers[share.Host]; {
		case z == nil:
		case needs:
			z.needed++
			s.wake(share.Host)
		default:
			z.needed--
			s.noteIdle(share.Host)
		}
	}
}

func (s *switches) wake(host int) {
	if h := &s.board.Hosts[host]; h.Wanted != power.On {
		h.Wanted = power.On
		s.advance(host)
	}
}

// foresee has the hosts of a run on in time, once its task is placed, and again once that is ready.
func (s *switches) foresee(r *run) {
	if s.sleepers == nil || r.ended {
		return
	}
	booking := r.placement.Booking
	if booking != nil && booking.Timed && booking.Start > s.kernel.Now() {
		s.expect(r, booking.Start)
	} else if r.task.State != entities.Waiting {
		s.expect(r, s.dispatcher.clearOfReservations(r, s.staging.arrival(r)))
	}
}

func (s *switches) expect(r *run, start float64) {
	for _, share := range r.placement.Shares {
		if z := s.sleepers[share.Host]; z != nil && !math.IsInf(start, 1) {
			z.expected.Push(pq.Item[*run]{Key: start, Value: r})
			s.watch(share.Host)
		}
	}
}

// overdue returns when a run that is expected at a time is late by more than rounding.
func overdue(start float64) float64 { return math.Nextafter(start*(1+1e-12), math.Inf(1)) }

// nextStart returns when the next run is expected to start on a host. Those that are overdue count no longer.
func (s *switches) nextStart(host int) float64 {
	z := s.sleepers[host]
	for ; z.expected.Len() > 0; z.expected.Pop() {
		first := z.expected.First()
		if r := first.Value; !r.ended && !r.cancelled && !r.needsHosts() && overdue(first.Key) > s.kernel.Now() {
			return first.Key
		}
	}
	return math.Inf(1)
}

// watch sets the alarm of a host that rests, or wakes it.
func (s *switches) watch(host int) {
	h, z := &s.board.Hosts[host], s.sleeperAt(host)
	if z == nil {
		return
	}
	next := s.nextStart(host)
	if h.Wanted == power.On {
		return
	}
	if at := next - h.Rest(h.Wanted).Leave.Seconds; at <= s.kernel.Now() {
		s.wake(host)
	} else {
		z.alarm.At(at)
	}
}

// isExpectedSoon reports whether an idle host could not rest and be back for its next run. It is then looked at again.
func (s *switches) isExpectedSoon(host int) bool {
	if s.sleeperAt(host) == nil {
		return false
	}
	h := &s.board.Hosts[host]
	mode, after := ownRest(h)
	next, now := s.nextStart(host), s.kernel.Now()
	if rest := h.Rest(mode); next > now+rest.Enter.Seconds+rest.Leave.Seconds {
		return false
	}
	s.idleTimers[host].At(max(next+*after, overdue(next)))
	return true
}
