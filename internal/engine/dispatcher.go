package engine

import (
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/internal/prefetch"
	"github.com/gridloom/gridloom/sim"
)

// dispatcher starts the runs that lack nothing but room. Each host has a queue of
// them in the order they were decided, and a run starts when it is first in the
// queue of each of its hosts and all have room. As that order is the same
// everywhere, runs of several hosts cannot deadlock.
//
// It acts once an instant's events are over, so their order has no effect.
type dispatcher struct {
	*world
	hook    sim.Hook
	queues  []hostQueue
	running int
	woken   []int // hosts whose first run may be able to start
}

func (d *dispatcher) init(w *world) {
	d.world, d.hook, d.queues = w, w.kernel.NewHook(d.dispatch), make([]hostQueue, len(w.board.Hosts))
}

func (d *dispatcher) enqueue(r *run) {
	if r.ended {
		return
	}
	if r.placement.Booking != nil { // it may be ahead of its plan
		d.switches.rent(r)
	}
	if d.yieldsToReservation(r) { // before it wakes a host in vain
		return
	}
	d.switches.need(r, true)
	for _, share := range r.placement.Shares {
		h, q := &d.board.Hosts[share.Host], &d.queues[share.Host]
		q.expect(h.PlacedCores - h.RunningCores)
		q.push(r)
	}
	d.wake(r)
}

// withdraw takes a run out of any queues that it is in.
func (d *dispatcher) withdraw(r *run) {
	r.ticket++
	d.wake(r)
}

// wake has the queues of a run's hosts looked at.
func (d *dispatcher) wake(r *run) {
	for _, share := range r.placement.Shares {
		d.wakeHost(share.Host)
	}
}

func (d *dispatcher) wakeHost(host int) {
	if q := &d.queues[host]; !q.woken && !q.empty() {
		q.woken, d.woken = true, append(d.woken, host)
		d.hook.Request()
	}
}

// foresee fetches what the end of a run will touch, and the run that is likely to follow it.
func (d *dispatcher) foresee(ending compute.Owner, host int) {
	if r, isRun := ending.(*run); isRun {
		fetch(r)
	}
	d.expect(host)
	if q := &d.queues[host]; len(q.list) > 0 {
		fetch(q.list[q.head].run)
	}
}

// expect fetches what a run touches of its host, as it starts or ends.
func (d *dispatcher) expect(host int) {
	prefetch.Start(&d.board.Hosts[host])
	prefetch.Value(&d.queues[host])
	d.machines.Prefetch(host)
}

// vacate notes that a run has left its hosts.
func (d *dispatcher) vacate(r *run) {
	d.running--
	for _, share := range r.placement.Shares {
		d.reopen(share.Host)
	}
}

// reopen notes that a host may have more room.
func (d *dispatcher) reopen(host int) {
	q := &d.queues[host]
	for _, waiting := range q.aside {
		d.enqueue(waiting)
	}
	q.aside = nil
	d.wakeHost(host)
}

func (d *dispatcher) dispatch() {
	for i := 0; i < len(d.woken); i++ { //nolint:intrange // starting a wide run wakes further hosts
		q := &d.queues[d.woken[i]]
		for served := 0; !d.hopeless(d.woken[i]); served++ {
			if ahead := int(q.head) + 2; served > 0 && ahead < len(q.list) {
				fetch(q.list[ahead].run)
			}
			if first := q.first(); first == nil || !d.serve(first) {
				break
			}
		}
		q.woken = false
	}
	d.woken = d.woken[:0]
}

// hopeless reports whether no run can leave a host's queue, without looking at any: that
// would be a cache miss for each task. Only plans and reservations take one from a full host.
func (d *dispatcher) hopeless(host int) bool {
	return d.queues[host].planned == 0 && !d.board.AnyReserved && d.machines.Full(host)
}

// serve reports whether a run has left its queues. A planned one that lacks room
// steps aside, as its plan has already said who must wait for it. So does any that would
// run into a reservation.
func (d *dispatcher) serve(r *run) bool {
	shares := r.placement.Shares
	if d.yieldsToReservation(r) {
		return true
	}
	// A wide run is asked about by each of its hosts; what stopped it last time
	// mostly stops it still.
	for i := range shares {
		at := (int(r.stuckOn) + i) % len(shares)
		if d.queues[shares[at].Host].first() != r || r.placement.Booking == nil && !d.machines.HasRoom(shares[at], nil, r.memory()) {
			r.stuckOn = int32(at)
			return false
		}
	}
	for _, share := range shares {
		d.queues[share.Host].pop()
	}
	d.wake(r)
	for i, cores := 0, r.bookedCores(); len(cores) > 0; i, cores = i+1, cores[shares[i].Cores:] {
		if q := &d.queues[shares[i].Host]; !d.machines.HasRoom(shares[i], cores[:shares[i].Cores], r.memory()) {
			q.aside = append(q.aside, r)
			return true
		}
	}
	d.start(r)
	return true
}

// clearOfReservations returns the first start, from the given one on, at which a run meets no reservation of others.
func (d *dispatcher) clearOfReservations(r *run, start float64) float64 {
	if !d.board.AnyReserved || r.task.job.reserved {
		return start
	}
	return d.board.AvoidWindows(r.placement.Shares, start, r.placement.Estimate)
}

// yieldsToReservation reports whether a run would meet a reservation if it started now. It is then queued again once it would not.
func (d *dispatcher) yieldsToReservation(r *run) bool {
	now := d.kernel.Now()
	free := d.clearOfReservations(r, now)
	if free <= now {
		return false
	}
	d.withdraw(r)
	if d.switches.sleepers != nil {
		d.switches.need(r, false)
		d.switches.expect(r, free)
	}
	d.kernel.NewTimer(func() { d.enqueue(r) }).At(free)
	return true
}

func (r *run) bookedCores() []int {
	if r.placement.Booking == nil {
		return nil
	}
	return r.placement.Booking.Cores
}

func (d *dispatcher) start(r *run) {
	d.running, d.calendar.fruitless, d.calendar.idle = d.running+1, 0, 0
	r.markStarted()
	d.board.Now = d.kernel.Now()
	d.board.Start(r.placement)
	d.recorder.start(r)
	d.recovery.start(r)
	phases := r.placement.Phases
	if r.placement.Estimate == 0 { // it is not worth a switch
		phases = nil
	}
	r.running = true
	r.execution = d.machines.Start(compute.Request{
		Shares: r.placement.Shares, Cores: r.bookedCores(), Memory: r.memory(), Walltime: r.task.Spec.TermsOrNone().Walltime, Phases: phases,
		Followers: d.queues[r.placement.Lead()].length(),
	}, r)
}
