package engine

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
)

// dispatcher starts the attempts that lack nothing but room. Each host has a queue of them in the order
// they were decided, and an attempt starts when it is first in the queue of each of its hosts and all have
// room. As that order is the same everywhere, attempts of several hosts cannot deadlock.
//
// It acts once an instant's events are over, so their order has no effect.
type dispatcher struct {
	kernel       *sim.Kernel
	run          *state.Run
	machines     *compute.Machines
	power        *cluster.Power
	reservations *reservations
	phase        sim.Hook

	queues []hostQueue
	woken  []int // hosts whose first attempt may be able to start
}

func (d *dispatcher) enqueue(a *attempt) {
	if a.isPlanned() { // it may be ahead of its plan
		d.power.Rent(a.placement.Shares())
	}
	if d.yieldsToReservation(a) { // before it wakes a host in vain
		return
	}
	d.need(a, true)
	for _, share := range a.placement.Shares() {
		q := &d.queues[share.Host]
		if q.list == nil {
			q.list = make([]queued, 0, min(d.run.Host(share.Host).Placed().Cores, mostExpected))
		}
		q.push(a)
	}
	d.wake(a)
}

// requeue enqueues an attempt that has stood aside, unless it has ended meanwhile.
func (d *dispatcher) requeue(ref attemptRef) {
	if a := ref.open(); a != nil {
		d.enqueue(a)
	}
}

// need notes whether an attempt is queued or running, which keeps its hosts on.
func (d *dispatcher) need(a *attempt, needs bool) {
	if a.needsHosts == needs {
		return
	}
	if a.needsHosts = needs; needs {
		d.power.Need(a.placement.Shares(), +1)
	} else {
		d.power.Need(a.placement.Shares(), -1)
	}
}

// withdraw takes an attempt out of any queues that it is in.
func (d *dispatcher) withdraw(a *attempt) {
	a.ticket++
	d.wake(a)
}

// wake has the queues of an attempt's hosts looked at.
func (d *dispatcher) wake(a *attempt) {
	for _, share := range a.placement.Shares() {
		d.wakeHost(share.Host)
	}
}

func (d *dispatcher) wakeHost(host int) {
	if q := &d.queues[host]; !q.woken && !q.empty() {
		q.woken, d.woken = true, append(d.woken, host)
		d.phase.Request()
	}
}

// reopen notes that a host may have more room.
func (d *dispatcher) reopen(host int) {
	q := &d.queues[host]
	for _, waiting := range q.aside {
		d.requeue(waiting)
	}
	q.aside = nil
	d.wakeHost(host)
}

// prefetch is for an attempt that is about to end, and the one that will follow it on its host. Both have long left the cache.
func (d *dispatcher) prefetch(ending compute.Owner, host int) {
	a, _ := ending.(*attempt)
	prefetch.Value(a)
	prefetch.Value(d.run.Host(host))
	d.queues[host].prefetch()
	prefetch.Value(a.task)
	prefetch.Value(a.job)
	prefetch.Value(a.placement.Task())
}

func (d *dispatcher) dispatch() {
	for i := 0; i < len(d.woken); i++ { //nolint:intrange // starting a wide attempt wakes further hosts
		q := &d.queues[d.woken[i]]
		for !d.hopeless(d.woken[i]) {
			if first := q.first(); first == nil || !d.serve(first) {
				break
			}
		}
		q.woken = false
	}
	d.woken = d.woken[:0]
}

// hopeless reports whether no attempt can leave a host's queue, without looking at any: that
// would be a cache miss for each task. Only plans and reservations take one from a full host.
func (d *dispatcher) hopeless(host int) bool {
	return d.queues[host].planned == 0 && !d.run.AnyReserved() && d.machines.Full(host)
}

// serve reports whether an attempt has left its queues. One that keeps the order of a plan steps aside if it lacks
// room, as that has already said who must wait for it.
func (d *dispatcher) serve(a *attempt) bool {
	if d.yieldsToReservation(a) {
		return true
	}
	// A wide attempt is asked about by each of its hosts; what stopped it last time mostly stops it still.
	shares := a.placement.Shares()
	for i := range shares {
		at := (int(a.stuckOn) + i) % len(shares)
		host := shares[at].Host
		if d.queues[host].first() != a || !a.placement.InOrder() && !d.hasRoom(a, shares[at], nil) {
			a.stuckOn = int32(at)
			return false
		}
	}
	for _, share := range shares {
		d.queues[share.Host].pop()
	}
	if lead := shares[0].Host; d.run.Host(lead).Sharing == entities.TimeShared { // the next starts too
		d.queues[lead].prefetch()
	}
	d.wake(a)
	for i, cores := 0, a.placement.Cores(); len(cores) > 0; i, cores = i+1, cores[shares[i].Cores:] {
		if q := &d.queues[shares[i].Host]; !d.hasRoom(a, shares[i], cores[:shares[i].Cores]) {
			q.aside = append(q.aside, refTo(a))
			return true
		}
	}
	a.owner.start(a)
	return true
}

func (d *dispatcher) hasRoom(a *attempt, share entities.Share, cores []int) bool {
	passes := a.isPlanned() && !a.placement.InOrder()
	if h := d.run.Host(share.Host); passes && h.RunningCores()+share.Cores > h.Cores { // a plan shares no core, even on a time-shared host
		return false
	}
	return d.machines.HasRoom(share.Host, a.needs(share), cores) && d.run.UnitsAreFree(a.placement, share.Host)
}

// clearOfReservations returns the first start, from the given one on, at which an attempt meets no reservation of others.
func (d *dispatcher) clearOfReservations(a *attempt, start float64) float64 {
	if !d.run.AnyReserved() || d.reservations.holds(a.task.Task) {
		return start
	}
	return d.run.AvoidWindows(a.placement.Shares(), start, a.placement.Estimate())
}

// yieldsToReservation reports whether an attempt would meet a reservation if it started now. It then stands aside until it would not.
func (d *dispatcher) yieldsToReservation(a *attempt) bool {
	free := d.clearOfReservations(a, d.run.Now())
	if free <= d.run.Now() {
		return false
	}
	ref := refTo(a)
	d.withdraw(a)
	d.need(a, false)
	if d.power.AnyRests() {
		d.power.Expect(a.placement.Shares(), free, ref)
	}
	d.kernel.NewTimer(func() { d.requeue(ref) }).At(free)
	return true
}
