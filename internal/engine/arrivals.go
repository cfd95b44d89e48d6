package engine

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

// arrivals reads the workload as the clock reaches it, one job ahead.
type arrivals struct {
	*world
	timer *sim.Timer

	jobs       jobReader
	next       *job
	nextSubmit float64 // +Inf after the last
	untilAside int     // instants with arrivals, before the rest is read on another core; or negative

	traffic  []traffic // not started yet
	underWay int
}

// traffic is a transfer that belongs to no task.
type traffic struct {
	arrivals *arrivals
	spec     *entities.Transfer
	src, dst int
	bytes    float64
}

// longStream is after how many instants with arrivals a run is worth a second core.
const longStream = 200_000

func (a *arrivals) init(w *world, workload *entities.Workload) {
	a.world, a.timer, a.untilAside = w, w.kernel.NewTimer(a.arrive), longStream
	if workload.Traits&entities.Dependencies != 0 { // making a workflow is little beside running it
		a.untilAside = -1
	}
	a.jobs.open(workload.Jobs)
	var err error
	if a.traffic, err = resolveTraffic(w.board.Platform, workload.Transfers); err != nil {
		a.fail(err)
	}
	a.readAhead()
	a.rearm()
}

func (a *arrivals) readAhead() {
	next, err := a.jobs.read()
	a.next, a.nextSubmit = next, math.Inf(1)
	if err != nil {
		a.fail(err)
	}
	if next == nil {
		return
	}
	if submit := next.Spec.Submit(); submit >= a.kernel.Now() {
		a.nextSubmit = submit
	} else {
		a.fail(input.Position{Line: next.Tasks[0].Spec.Line}.Errorf("job %q is submitted at %v, before the one ahead of it", next.Spec.Name(), submit))
	}
}

func (a *arrivals) nextTime() float64 {
	if len(a.traffic) > 0 {
		return min(a.nextSubmit, a.vms.nextSubmit(), a.traffic[0].spec.Start)
	}
	return min(a.nextSubmit, a.vms.nextSubmit())
}

func (a *arrivals) rearm() { a.timer.At(a.nextTime()) }

func (a *arrivals) arrive() {
	now := a.kernel.Now()
	a.recorder.arrival()
	a.vms.arrive()
	if a.untilAside--; a.untilAside == 0 && a.next != nil {
		a.jobs.readAside()
	}
	for a.nextSubmit == now {
		a.lifecycle.admit(a.next)
		a.readAhead()
	}
	a.lifecycle.announce()
	for ; len(a.traffic) > 0 && a.traffic[0].spec.Start == now; a.traffic = a.traffic[1:] {
		t := &a.traffic[0]
		t.arrivals, t.bytes = a, t.spec.Bytes*a.noise.OfTransfer(t.spec.Name)
		a.underWay++
		if err := a.carrier.send(t.src, t.dst, t.bytes, nil, t); err != nil {
			a.fail(err)
		}
	}
	a.rearm()
}

// Delivered implements [network.Receiver].
func (t *traffic) Delivered(route []network.Hop) {
	t.arrivals.underWay--
	t.arrivals.carrier.delivered(t.src, t.dst, t.bytes, t.spec.Start, route)
	t.arrivals.recorder.traffic(t, route)
}
