package engine

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
)

// starter starts the attempts that lack nothing but room. Each host has a queue of them in the order
// they were decided, and an attempt starts when it is first in the queue of each of its hosts and all have
// room. As that order is the same everywhere, attempts of several hosts cannot deadlock.
//
// It acts once an instant's events are over, so their order has no effect.
type starter struct {
	kernel       *sim.Kernel
	run          *state.Run
	machines     *compute.Machines
	power        *cluster.Power
	reservations *reservations
	phase        sim.Hook
	prefetchJob  func(slot int)

	queues []hostQueue
	woken  []int // hosts whose first attempt may be able to start
}

func (s *starter) enqueue(a *attempt) {
	if a.isPlanned() { // it may be ahead of its plan
		s.power.Rent(a.placement.Shares())
	}
	if s.yieldsToReservation(a) { // before it wakes a host in vain
		return
	}
	s.need(a, true)
	for _, share := range a.placement.Shares() {
		q := &s.queues[share.Host]
		if q.list == nil {
			q.list = make([]queued, 0, min(s.run.Host(share.Host).Placed().Cores, mostExpected))
		}
		q.push(a)
	}
	s.wake(a)
}

// requeue enqueues an attempt that has stood aside, unless it has ended meanwhile.
func (s *starter) requeue(ref attemptRef) {
	if a := ref.open(); a != nil {
		s.enqueue(a)
	}
}

// need notes whether an attempt is queued or running, which keeps its hosts on.
func (s *starter) need(a *attempt, needs bool) {
	if a.needsHosts == needs {
		return
	}
	a.needsHosts = needs
	if needs {
		s.power.Need(a.placement.Shares(), +1)
	} else {
		s.power.Need(a.placement.Shares(), -1)
	}
}

// withdraw takes an attempt out of any queues that it is in.
func (s *starter) withdraw(a *attempt) {
	a.ticket++
	s.wake(a)
}

// wake has the queues of an attempt's hosts looked at.
func (s *starter) wake(a *attempt) {
	for _, share := range a.placement.Shares() {
		s.wakeHost(share.Host)
	}
}

func (s *starter) wakeHost(host int) {
	if q := &s.queues[host]; !q.woken && !q.empty() {
		q.woken, s.woken = true, append(s.woken, host)
		s.phase.Request()
	}
}

// reopen notes that a host may have more room.
func (s *starter) reopen(host int) {
	q := &s.queues[host]
	for _, waiting := range q.aside {
		s.requeue(waiting)
	}
	q.aside = nil
	s.wakeHost(host)
}

// prefetch is for attempts that will soon end, and those that will follow them on their hosts. Each pass
// reads only what the one before has asked for.
func (s *starter) prefetch(endings []compute.Ending) {
	for _, e := range endings {
		a, _ := e.Owner.(*attempt)
		prefetch.Value(a)
		prefetch.Value(s.run.Host(e.Host))
		prefetch.Value(&s.queues[e.Host])
	}
	for _, e := range endings {
		a, _ := e.Owner.(*attempt)
		prefetch.Value(a.task)
		prefetch.Value(a.job)
		prefetch.Value(a.placement)
		s.queues[e.Host].prefetchEntry()
	}
	for _, e := range endings {
		a, _ := e.Owner.(*attempt)
		prefetch.Value(a.task.Task)
		s.prefetchJob(a.job.Slot())
		s.queues[e.Host].prefetch()
	}
}

func (s *starter) startAll() {
	for i := 0; i < len(s.woken); i++ { //nolint:intrange // starting a wide attempt wakes further hosts
		q := &s.queues[s.woken[i]]
		for !s.hopeless(s.woken[i]) {
			if first := q.first(); first == nil || !s.serve(first) {
				break
			}
		}
		q.woken = false
	}
	s.woken = s.woken[:0]
}

// hopeless reports whether no attempt can leave a host's queue, without looking at any: that
// would be a cache miss for each task. Only plans and reservations take one from a full host.
func (s *starter) hopeless(host int) bool {
	return s.queues[host].planned == 0 && !s.run.AnyReserved() && s.machines.Full(host)
}

// serve reports whether an attempt has left its queues. One that keeps the order of a plan steps aside if it lacks
// room, as that has already said who must wait for it.
func (s *starter) serve(a *attempt) bool {
	if s.yieldsToReservation(a) {
		return true
	}
	// A wide attempt is asked about by each of its hosts; what stopped it last time mostly stops it still.
	shares := a.placement.Shares()
	for i := range shares {
		at := (int(a.stuckOn) + i) % len(shares)
		host := shares[at].Host
		if s.queues[host].first() != a || !a.placement.InOrder() && !s.hasRoom(a, shares[at], nil) {
			a.stuckOn = int32(at)
			return false
		}
	}
	for _, share := range shares {
		s.queues[share.Host].pop()
	}
	if lead := shares[0].Host; s.machines.TimeShared(lead) { // the next starts too
		s.queues[lead].prefetch()
	}
	s.wake(a)
	for i, cores := 0, a.placement.Cores(); len(cores) > 0; i, cores = i+1, cores[shares[i].Cores:] {
		q := &s.queues[shares[i].Host]
		if !s.hasRoom(a, shares[i], cores[:shares[i].Cores]) {
			q.aside = append(q.aside, refTo(a))
			return true
		}
	}
	a.owner.start(a)
	return true
}

func (s *starter) hasRoom(a *attempt, share entities.Share, cores []int) bool {
	passes := a.isPlanned() && !a.placement.InOrder()
	if h := s.run.Host(share.Host); passes && h.RunningCores()+share.Cores > h.Cores { // a plan shares no core, even on a time-shared host
		return false
	}
	return s.machines.HasRoom(share.Host, a.needs(share), cores) && s.run.UnitsAreFree(a.placement, share.Host)
}

// clearOfReservations returns the first start, from the given one on, at which an attempt meets no reservation of others.
func (s *starter) clearOfReservations(a *attempt, start float64) float64 {
	if !s.run.AnyReserved() || s.reservations.holds(a.task.Task) {
		return start
	}
	return s.run.AvoidWindows(a.placement.Shares(), start, a.placement.Estimate())
}

// yieldsToReservation reports whether an attempt would meet a reservation if it started now. It then stands aside until it would not.
func (s *starter) yieldsToReservation(a *attempt) bool {
	free := s.clearOfReservations(a, s.run.Now())
	if free <= s.run.Now() {
		return false
	}
	ref := refTo(a)
	s.withdraw(a)
	s.need(a, false)
	if s.power.AnyRests() {
		s.power.Expect(a.placement.Shares(), free, ref)
	}
	s.kernel.NewTimer(func() { s.requeue(ref) }).At(free)
	return true
}
