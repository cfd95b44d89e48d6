package engine

import (
	"context"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/meter"
	"github.com/gridloom/gridloom/simulation/internal/steps"
)

// Config is everything that a run needs.
type Config struct {
	Platform     *entities.Platform
	Workload     *entities.Workload
	Network      network.Model
	Noise        entities.Noise
	Failures     []entities.Failure // of hosts
	LinkFailures []entities.Failure // of those that the topology has as failing
	Recovery     entities.Recovery
	Preemption   entities.Preemption
	Dispatch     entities.Dispatch
	Reservations []entities.Reservation
	Files        state.SharedFiles // those of the workload
	Replication  replication.Settings
	Until        float64 // when to stop; 0 for no limit

	Broker     brokers.Broker // or nil, if the caller decides
	BrokerName string
	Placer     brokers.Broker // or nil; places VMs as each turn opens, before the caller decides
}

// An Engine is one run. Only this file and assemble.go see all its parts.
type Engine struct {
	kernel   sim.Kernel
	run      *state.Run
	graph    steps.Graph
	meter    *meter.Meter
	observer events.Observer

	mover        *data.Mover
	catalog      *catalog.Catalog
	traffic      *data.Traffic
	calendar     *cluster.Calendar
	power        *cluster.Power
	vms          *cluster.VMs
	failures     *cluster.Failures
	linkFailures *data.LinkFailures

	arrivals  arrivals
	lifecycle lifecycle
	turns     turns
	starter   starter
	watchdog  watchdog

	workload  *entities.Workload
	until     float64 // +Inf for no limit
	err       error
	cancelled atomic.Bool // quicker to ask than the context
	unwatch   func() bool // the context
	over      bool
}

// A Stop is why [Engine.Advance] has returned.
type Stop int

// The stops.
const (
	AtEnd Stop = iota // or by an error
	AtTurn
	AtTime
)

// Advance goes on until the run is over, or all has happened up to a time, which may be +Inf. With toTurn
// it also stops as the next turn begins, before the broker's part of it.
func (e *Engine) Advance(until float64, toTurn bool) Stop {
	e.noticeCancel()
	limit := min(until, e.until)
	for !e.over && e.err == nil {
		switch {
		case e.cancelled.Load():
			e.Fail(context.Cause(e.run.Context()))
		case e.turns.isDue():
			e.turns.take()
		case e.turns.alarm.Pending() && !e.anyLeft(): // the last VM may have been rejected since the broker's turn
			e.turns.alarm.Stop()
		case e.turns.onlyAlarmIsSet() && math.IsInf(limit, 1) && e.watchdog.stallsInVain():
			e.Fail(e.watchdog.stuck())
		case e.turns.onlyAlarmIsSet() && e.watchdog.vmsWaitInVain():
			if !e.kernel.StepUntil(e.kernel.Now()) { // the rest of the instant may yet start something
				e.vms.GiveUp()
			}
		case !math.IsInf(limit, 1) && (e.kernel.Pending() > 0 || !math.IsInf(until, 1) && e.turns.broker == nil && e.anyLeft()):
			if !e.stepUntil(limit) && e.pauseOrFinish(until) {
				return AtTime
			}
		case e.kernel.Step() || e.watchdog.await() || e.noticeCancel():
		case e.isToBeStopped(): // it stands still, but its hosts go on drawing power and failing
			if !e.kernel.StepUntil(limit) && e.pauseOrFinish(until) {
				return AtTime
			}
		default:
			e.finish()
		}
		e.graph.Advance()
		if toTurn && e.turns.isOpen && e.err == nil {
			return AtTurn
		}
	}
	return AtEnd
}

// pauseOrFinish is for when nothing more happens by a caller's time, or by the run's own limit. It reports whether the first is sooner.
func (e *Engine) pauseOrFinish(until float64) (paused bool) {
	if until < e.until {
		e.kernel.RunUntil(until)
		return true
	}
	e.finish()
	return false
}

// noticeCancel asks the context itself, since it sets the flag from another goroutine, a little late.
func (e *Engine) noticeCancel() bool {
	if e.run.Context().Err() != nil {
		e.cancelled.Store(true)
	}
	return e.cancelled.Load()
}

// stepUntil is [sim.Kernel.StepUntil] for a run. With no timer pending, it awaits the calendar just as a run without a limit
// does, so that both count the same events.
func (e *Engine) stepUntil(until float64) bool {
	if e.kernel.Pending() == 0 && (e.kernel.Step() || e.calendar.Next() <= until && e.calendar.Await()) {
		return true
	}
	return e.kernel.StepUntil(until)
}

// anyLeft reports whether a task or a VM has yet to end, or to arrive.
func (e *Engine) anyLeft() bool {
	return e.lifecycle.open > 0 || e.arrivals.anyJobLeft() || e.vms.AnyLeft()
}

// begin is the first submit, and does nothing after that.
func (e *Engine) begin() {
	if !e.meter.Begun() {
		e.meter.Begin(e.kernel.Now())
		e.power.Begin()
		e.catalog.Begin()
	}
}

// disrupt is the phase in which hosts fail and come back.
func (e *Engine) disrupt() {
	e.calendar.Happen()
	e.watchdog.look()
	if e.meter.Begun() && e.anyLeft() {
		e.turns.phase.Request()
	}
}

// reconnect has what waits for a repair look again.
func (e *Engine) reconnect() {
	e.mover.Retry()
	e.catalog.Retry()
	if err := e.traffic.Retry(); err != nil {
		e.Fail(err)
	}
}

// holdOutputs counts what must leave a host before its lease, or as an idle VM its life, may end.
func (e *Engine) holdOutputs(endpoint, change int) {
	e.power.HoldOutputs(endpoint, change)
	e.vms.HoldOutputs(endpoint, change)
}

// finish closes the books of a run to which no event is to come, or none before its time limit.
func (e *Engine) finish() {
	e.over = true
	var ended events.RunEnded
	if e.isToBeStopped() {
		ended.Stopped, ended.Stuck = true, e.stop()
	} else if e.lifecycle.open > 0 || e.catalog.AnyHeld() || e.graph.Open() > 0 || e.traffic.AnyOpen() || e.watchdog.transfers.AnyStuck() {
		e.Fail(e.watchdog.stuck())
		return
	}
	e.vms.Close()
	e.failures.Close()
	e.linkFailures.Close()
	e.catalog.Close()
	if observe := e.observer.RunEnded; observe != nil {
		ended.Start, ended.Finish = e.meter.Span()
		ended.Events = int64(e.kernel.Events())
		observe(ended)
	}
	e.power.Close()
	e.mover.Close(e.observer.StoreClosed)
}

// Fail ends the run after the present event.
func (e *Engine) Fail(err error) {
	if e.err == nil {
		e.err = blame(err, e.workload)
	}
}

// blame adds the workload's file to errors that are the input's fault.
func blame(err error, workload *entities.Workload) error {
	if noRoute, ok := errors.AsType[*state.NoRouteError](err); ok {
		return workload.Blame(input.Position{Line: noRoute.Line}.Locate(noRoute))
	}
	if input.IsError(err) {
		return workload.Blame(err)
	}
	return err
}

// Err returns what has ended the run early, if anything has.
func (e *Engine) Err() error { return e.err }

// State returns what brokers see of the run.
func (e *Engine) State() *state.Run { return e.run }

// Observe adds an observer.
func (e *Engine) Observe(o events.Observer) {
	e.observer.Add(o)
	if o.Decided != nil {
		e.turns.watchDecisions()
	}
}

// PrefetchJobs has a function told the slot of each job that may soon end, for an observer that keeps a table by slot.
func (e *Engine) PrefetchJobs(prefetch func(slot int)) { e.starter.prefetchJob = prefetch }

// InTurn reports whether a turn is open, or decisions wait for one.
func (e *Engine) InTurn() bool { return e.turns.isDue() }

// TimeDeciding returns how long the broker has taken, on the wall clock.
func (e *Engine) TimeDeciding() time.Duration { return e.turns.spent }

// Close lets go of the workload and the context.
func (e *Engine) Close() {
	e.over = true
	e.unwatch()
	e.arrivals.jobs.close()
}

// rehearse is a run within a run, in which a planner tries a plan out. Its links keep the bandwidths that estimates now give them.
func rehearse(ctx context.Context, outer *state.Run, links *network.Network, workload *entities.Workload, decide func(*state.Queue)) (finish float64, err error) {
	dispatch := outer.Dispatch()
	dispatch.Startup = 0 // the submit times have it
	e := New(ctx, Config{Platform: outer.Platform().WithTopology(links.Frozen()), Network: outer.Network(), Dispatch: dispatch, Workload: workload, BrokerName: "in rehearsal"})
	defer e.Close()
	for e.Advance(math.Inf(1), true) == AtTurn {
		decide(e.run.Top())
	}
	_, finish = e.meter.Span()
	return finish, e.err
}
