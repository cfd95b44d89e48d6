// Package engine is one run: it carries out a broker's decisions on the kernel.
//
// Arrivals bring jobs, whose tasks the lifecycle tracks. The turns call the
// broker, and each decision becomes steps that wait for one another: runs, moves
// and barriers. Staging takes the moves to the network, and the dispatcher the
// runs to the hosts. The calendar brings failures and reservations, after which
// recovery gives tasks back to the broker. The recorder keeps the books. Only this
// package knows true run times.
package engine

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/internal/disruption"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/ledger"
	"github.com/gridloom/gridloom/internal/noise"
	"github.com/gridloom/gridloom/internal/sink"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
)

// Config is everything that a run needs.
type Config struct {
	Platform    *entities.Platform
	Workload    *entities.Workload
	Network     network.Model
	Noise       noise.Noise
	Disruptions disruption.Disruptions
	Broker      brokers.Broker
	BrokerName  string

	RunID    int64
	Sink     *sink.Rows      // or nil, to keep no detail
	Progress func(ended int) // or nil; told now and then how many tasks and transfers have ended
}

// A Result is the figures of a run, and what its user should know.
type Result struct {
	Metrics  traces.Metrics
	Warnings []traces.Warning
}

// world is what the parts of a run share.
type world struct {
	kernel      sim.Kernel
	board       *board.Board
	machines    *compute.Machines
	network     *network.Network
	ledger      *ledger.Ledger
	noise       noise.Noise
	disruptions disruption.Disruptions
	err         error

	arrivals     arrivals
	lifecycle    lifecycle
	turns        turns
	steps        steps
	plans        plans
	staging      staging
	dispatcher   dispatcher
	stores       stores
	carrier      carrier
	switches     switches
	calendar     calendar
	failures     failures
	reservations reservations
	vms          vms
	recovery     recovery
	recorder     recorder
}

// cachedHosts is up to how many the state of hosts and of what runs on them stays in the cache.
const cachedHosts = 16

// fail ends the run after the present event.
func (w *world) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// Run simulates to the end.
func Run(ctx context.Context, config Config) (Result, error) {
	return (&world{board: board.New(config.Platform)}).run(ctx, config)
}

// rehearse is a run within a run, in which a planner tries a plan out.
func rehearse(ctx context.Context, outer Config, workload *entities.Workload, decide func(*board.Board) error) (finish float64, err error) {
	w := &world{board: board.New(outer.Platform)}
	_, err = w.run(ctx, Config{
		Platform: outer.Platform, Network: outer.Network, Workload: workload,
		Broker: brokers.Func(func(*brokers.View) error { return decide(w.board) }), BrokerName: "in rehearsal",
	})
	return w.ledger.Horizon(), err
}

func (w *world) run(ctx context.Context, config Config) (Result, error) {
	began := time.Now()
	w.noise, w.disruptions, w.steps.listed = config.Noise, config.Disruptions, config.Disruptions.Any() || len(w.board.Workers) > 0
	w.board.Network = config.Network
	w.board.Rehearse = func(workload *entities.Workload, decide func(*board.Board) error) (float64, error) {
		return rehearse(ctx, config, workload, decide)
	}
	// Hooks run in this order: VMs end, hosts fail, queued tasks start, the broker sees what is
	// left, idle hosts go to rest, and rates are set once for whatever has started.
	w.vms.init(w, config.Workload)
	w.calendar.init(w)
	w.dispatcher.init(w)
	w.turns.init(w, config.Broker, config.BrokerName)
	w.switches.init(w)
	w.ledger = ledger.New(len(w.board.Hosts) + len(w.board.Stores))
	w.network = network.New(&w.kernel, config.Platform.Topology(), config.Network)
	w.machines = compute.New(&w.kernel, config.Platform, w.ledger)
	if len(w.board.Hosts) > cachedHosts {
		w.machines.OnEnding, w.board.OnPlace = w.dispatcher.foresee, w.dispatcher.expect
	}
	w.lifecycle.world, w.plans.world, w.staging.world, w.recovery.world = w, w, w, w
	if w.machines.Interruptible = w.steps.listed; w.steps.listed {
		w.recovery.lodgers.byHost = make([][]*run, len(w.board.Hosts))
	}
	w.stores.init(w)
	w.carrier.init(w)
	w.recorder.init(w, config)
	w.arrivals.init(w, config.Workload)
	defer w.arrivals.jobs.close()
	w.failures.init(w, w.arrivals.nextTime())
	w.reservations.init(w)

	var cancelled atomic.Bool // quicker to ask than the context
	cancelled.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { cancelled.Store(true) })()

	const stepsPerReport = 256
	for n := 0; w.err == nil && (w.kernel.Step() || w.calendar.await() || w.vms.refusePending(noRoomByTheEnd)); n++ {
		w.steps.advance()
		if cancelled.Load() {
			return Result{}, context.Cause(ctx)
		}
		if n%stepsPerReport == 0 && config.Progress != nil {
			config.Progress(w.recorder.ended)
		}
	}
	if w.err == nil && (w.lifecycle.open > 0 || w.steps.open > 0 || w.arrivals.underWay > 0) {
		w.fail(w.stuck())
	}
	var result Result
	if w.err == nil {
		result = w.recorder.close()
	}
	if w.err != nil {
		return Result{}, blame(w.err, config.Workload.File)
	}
	result.Metrics.PlanSeconds, result.Metrics.WallSeconds = w.turns.spent.Seconds(), time.Since(began).Seconds()
	return result, nil
}

// blame adds the workload's file to errors that are the input's fault.
func blame(err error, file string) error {
	if noRoute, ok := errors.AsType[*board.NoRouteError](err); ok {
		return input.Position{File: file, Line: noRoute.Line}.Locate(noRoute)
	}
	if input.IsError(err) {
		return input.Position{File: file}.Locate(err)
	}
	return err
}
