package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// dispatcher blocks each attempt for the times of [entities.Dispatch], from when its task is ready. It serves
// attempts in the order they came, and those of one instant in the order they were decided.
type dispatcher struct {
	entities.Dispatch
	kernel *sim.Kernel
	graph  *steps.Graph
	phase  sim.Hook

	arrived []launch // in this instant
	queue   []launch // the first is being served, until the timer fires
	served  *sim.Timer
	until   float64

	interrupted bool // an attempt has been taken back while it was here; the watchdog clears it
}

// A launch is one passage of an attempt through the dispatcher.
type launch struct {
	ref    attemptRef
	number int32
}

// open returns the attempt, or nil if it has left the dispatcher since.
func (l launch) open() *attempt {
	if a := l.ref.open(); a != nil && a.isDispatching() && a.extras.launches == l.number {
		return a
	}
	return nil
}

func (a *attempt) isDispatching() bool { return a.extras != nil && a.extras.dispatching }

func newDispatcher(times entities.Dispatch, kernel *sim.Kernel, graph *steps.Graph, phase sim.Hook) *dispatcher {
	d := &dispatcher{Dispatch: times, kernel: kernel, graph: graph, phase: phase}
	d.served = kernel.NewTimer(d.finishFirst)
	return d
}

func (d *dispatcher) takesTime() bool { return d.Dispatch != entities.Dispatch{} }

// admit takes in an attempt whose task is ready.
func (d *dispatcher) admit(a *attempt) {
	opens := a.job.StartedUp()
	if a.Ended() || a.cancelled || a.needsHosts || d.Lag() == 0 && opens <= d.kernel.Now() {
		return
	}
	x := a.ownExtras()
	x.dispatching, x.launches = true, x.launches+1
	d.graph.Block(&a.Step)
	l := launch{refTo(a), x.launches}
	if opens > d.kernel.Now() {
		d.kernel.NewTimer(func() { d.arrive(l) }).At(opens)
	} else {
		d.arrive(l)
	}
}

func (d *dispatcher) arrive(l launch) {
	d.arrived = append(d.arrived, l)
	d.phase.Request()
}

// enqueueArrivals is its phase of an instant.
func (d *dispatcher) enqueueArrivals() {
	d.arrived = slices.DeleteFunc(d.arrived, func(l launch) bool { return l.open() == nil })
	slices.SortFunc(d.arrived, func(x, y launch) int { return bySerial(x.open(), y.open()) })
	d.queue, d.arrived = append(d.queue, d.arrived...), d.arrived[:0]
	if !d.served.Pending() {
		d.serveNext()
	}
}

func (d *dispatcher) serveNext() {
	for len(d.queue) > 0 && d.queue[0].open() == nil {
		d.queue = d.queue[1:]
	}
	if len(d.queue) > 0 {
		d.until = d.kernel.Now() + d.Interval
		d.served.At(d.until)
	}
}

func (d *dispatcher) finishFirst() {
	l := d.queue[0]
	d.queue = d.queue[1:]
	if l.open() != nil {
		d.kernel.NewTimer(func() { d.release(l.open()) }).After(d.Delay)
	}
	d.serveNext()
}

// release lets an attempt go, which may be nil or not here.
func (d *dispatcher) release(a *attempt) {
	if a != nil && a.isDispatching() {
		a.extras.dispatching = false
		d.graph.Unblock(&a.Step)
	}
}

// withdraw is for an attempt that cannot start after all. The dispatcher spends no time on it, unless it has begun to.
func (d *dispatcher) withdraw(a *attempt) {
	d.interrupted = d.interrupted || a.isDispatching()
	d.release(a)
}

// freeAt estimates when it will have served all that have come.
func (d *dispatcher) freeAt() float64 {
	if !d.served.Pending() {
		return d.kernel.Now() + float64(d.Interval*float64(len(d.arrived)))
	}
	return d.until + float64(d.Interval*float64(len(d.queue)-1+len(d.arrived)))
}

// releaseTime estimates when an attempt that has just been admitted will be let go.
func (d *dispatcher) releaseTime(a *attempt) float64 {
	if !a.isDispatching() {
		return d.kernel.Now()
	}
	return max(d.freeAt(), a.job.StartedUp()+d.Interval) + d.Delay
}
