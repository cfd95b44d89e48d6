package engine

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/meter"
	"github.com/gridloom/gridloom/traces"
)

// New returns a run at time 0. The context cancels it. If the workload cannot be begun, Err says why.
func New(ctx context.Context, c Config) *Engine {
	e := &Engine{until: cmp.Or(c.Until, math.Inf(1)), workload: c.Workload}
	e.unwatch = context.AfterFunc(ctx, func() { e.cancelled.Store(true) })
	kernel, graph, observer := &e.kernel, &e.graph, &e.observer

	// The phases of an instant. Each runs only if it has been requested, and only once the instant's timers
	// and the phases above it are quiet.
	var (
		machines *compute.Machines
		launcher *dispatcher

		vmsEnd      = kernel.NewHook(func() { e.vms.EndLives() })
		hostsFail   = kernel.NewHook(e.disrupt)
		filesSettle = kernel.NewHook(func() { e.catalog.Settle() })
		tasksStart  = kernel.NewHook(e.starter.startAll)
		turn        = kernel.NewHook(e.turns.open)
		dispatch    = kernel.NewHook(func() { launcher.enqueueArrivals() })
		vmsIdle     = kernel.NewHook(func() { e.vms.EndIdle() })
		hostsRest   = kernel.NewHook(func() { e.power.RestIdle() })
		links       = network.New(kernel, c.Platform.Topology(), c.Network) // its hook sets the rates of transfers
		setRates    = kernel.NewHook(func() { machines.SetRates() })
		setPStates  = kernel.NewHook(func() { machines.SetPStates() }) // last, so work that takes no time is over
	)

	// The parts that use each other in a circle are declared first.
	var (
		tasks        = new(taskTable)
		attempts     = new(attempts)
		recoverer    = new(recovery)
		reservations = new(reservations)
	)

	launcher = newDispatcher(c.Dispatch, kernel, graph, dispatch)
	run, writers := state.New(state.Config{
		Clock: kernel, Platform: c.Platform, Network: c.Network, VMs: c.Workload.VMs, Files: c.Files, Recovery: c.Recovery, Preemption: c.Preemption,
		Dispatch: c.Dispatch, DispatcherFree: launcher.freeAt, Context: ctx, StopIfCancelled: e.turns.stopIfCancelled, Progress: attempts.progressOf,
		Replicas: func() state.Replicas { return e.mover },
		Catalog:  func() state.Catalog { return e.catalog },
		Rehearse: func(workload *entities.Workload, decide func(*state.Queue)) (float64, error) {
			return rehearse(ctx, e.run, links, workload, decide)
		},
	})
	writers.Data.UseNetwork(links)
	e.run, e.meter = run, meter.New(run.NumHosts()+run.NumStores(), observer)

	machines = compute.New(kernel, c.Platform, e.meter, observer, setRates, setPStates, e.Fail)
	e.calendar = cluster.NewCalendar(kernel, hostsFail)
	e.power = cluster.NewPower(cluster.PowerConfig{
		Kernel: kernel, Run: run, Writer: writers.Hosts, Machines: machines, Meter: e.meter, Observer: observer, Phase: hostsRest,
		CameOn: func(host int) {
			e.starter.reopen(host)
			e.vms.HostIsOn(host)
		},
		LeaseEnded: func(host int) { e.catalog.LeaseEnded(host) },
	})
	transfers := data.NewTransfers(data.TransfersConfig{
		Run: run, Writer: writers.Data, Network: links, Meter: e.meter, Observer: observer, HoldOutputs: e.holdOutputs,
		Fragile: len(c.Failures) > 0 && c.Recovery.Data != entities.DataKept,
	})
	e.mover = data.NewMover(data.Config{
		Run: run, Writer: writers.Data, Graph: graph, Transfers: transfers, Noise: &c.Noise,
		CopyOn: tasks.copyOn, HoldOutputs: e.holdOutputs, SentHome: e.lifecycle.sentHome, Fail: e.Fail,
		Files: func() data.SharedFiles { return e.catalog },
	})
	e.catalog = catalog.New(catalog.Config{
		Run: run, Writer: writers.Data, Graph: graph, Transfers: transfers, Mover: e.mover, Meter: e.meter, Observer: observer, Settings: c.Replication,
		Phase: filesSettle, AnyLeft: func() bool { return e.lifecycle.anyOpen() || e.arrivals.anyJobLeft() },
		OnLost: recoverer.failReaders, Admit: e.lifecycle.admitLate, Fail: e.Fail,
	})
	tenants := clusterTasks{&e.starter, recoverer, &e.lifecycle, &e.arrivals, transfers, e.catalog, e.reconnect, e.watchdog.hostCutOff}
	e.vms = cluster.NewVMs(cluster.VMsConfig{
		Kernel: kernel, Run: run, Writer: writers.Hosts, Machines: machines, Power: e.power, Transfers: transfers, Tasks: tenants, Meter: e.meter,
		Observer: observer, Phase: vmsEnd, IdlePhase: vmsIdle, Turn: turn, Progress: e.watchdog.vmStarted, Fail: e.Fail, RejectWhenFull: c.Workload.RejectVMs,
	})

	e.starter = starter{
		kernel: kernel, run: run, machines: machines, power: e.power, reservations: reservations, phase: tasksStart,
		queues: make([]hostQueue, run.NumHosts()), prefetchJob: func(int) {},
	}
	machines.OnEnding = e.starter.prefetch
	*attempts = newAttempts(attemptsConfig{
		run: run, writer: writers.Tasks, graph: graph, tasks: tasks, mover: e.mover, catalog: e.catalog, machines: machines, power: e.power, vms: e.vms, starter: &e.starter,
		dispatcher: launcher, observer: observer, recovery: c.Recovery, onStart: e.watchdog.attemptStarted, onNews: e.turns.inform, settle: e.lifecycle.settle,
		onMemoryLost: func(a *attempt) { recoverer.takeBack([]*attempt{a}, traces.CauseFailure) },
	})
	e.lifecycle = lifecycle{
		kernel: kernel, run: run, writer: writers.Tasks, tasks: tasks, attempts: attempts, mover: e.mover, reservations: reservations,
		catalog: e.catalog, noise: &c.Noise, observer: observer, turn: turn, onNews: e.turns.inform,
	}
	*recoverer = recovery{
		run: run, writer: writers.Tasks, tasks: tasks, attempts: attempts, lifecycle: &e.lifecycle, mover: e.mover, reservations: reservations,
		turn: turn, retries: c.Recovery.Retries, fail: e.Fail,
	}
	e.turns = turns{
		kernel: kernel, run: run, writer: writers.Tasks, broker: c.Broker, placer: c.Placer, name: c.BrokerName, observer: observer, phase: turn,
		plans:    &plans{run: run, graph: graph, tasks: tasks, attempts: attempts, mover: e.mover, power: e.power},
		attempts: attempts, machines: machines, power: e.power, vms: e.vms, lifecycle: &e.lifecycle, mover: e.mover, recovery: recoverer, reservations: reservations,
		catalog: e.catalog, begin: e.begin, anyLeft: e.anyLeft, fail: e.Fail, alarm: kernel.NewTimer(turn.Request), epoch: time.Now(),
	}

	var err error
	if e.traffic, err = data.NewTraffic(c.Platform, c.Workload.Transfers, transfers, &c.Noise, func(host int) bool { return e.failures.Lost()[host] }); err != nil {
		e.Fail(err)
		e.traffic = new(data.Traffic)
	} else if c.Until > 0 {
		e.traffic.ExpectStop()
	}
	e.arrivals = arrivals{kernel: kernel, lifecycle: &e.lifecycle, catalog: e.catalog, vms: e.vms, traffic: e.traffic, begin: e.begin, fail: e.Fail, until: e.until}
	e.arrivals.open(c.Workload)
	e.failures = cluster.NewFailures(cluster.FailuresConfig{
		Run: run, Writer: writers.Hosts, Calendar: e.calendar, Power: e.power, VMs: e.vms, Tasks: tenants, Meter: e.meter, Observer: observer, Recovery: c.Recovery,
	}, c.Failures, e.arrivals.next())
	e.linkFailures = data.NewLinkFailures(kernel, transfers, c.LinkFailures, e.arrivals.next(), e.catalog.NoteSevered)
	*reservations = newReservations(run, writers.Tasks, c.Reservations)
	reservations.schedule(e.calendar, recoverer)
	e.watchdog = watchdog{
		run: run, graph: graph, tasks: tasks, attempts: attempts, lifecycle: &e.lifecycle, arrivals: &e.arrivals, mover: e.mover, transfers: transfers, traffic: e.traffic,
		catalog: e.catalog, calendar: e.calendar, vms: e.vms, failures: e.failures, losesData: c.Recovery.Data == entities.DataLost, hasLimit: c.Until > 0,
		brokerName: c.BrokerName, fail: e.Fail,
	}
	return e
}

// clusterTasks implements [cluster.Tasks].
type clusterTasks struct {
	starter   *starter
	recovery  *recovery
	lifecycle *lifecycle
	arrivals  *arrivals
	transfers *data.Transfers
	catalog   *catalog.Catalog
	reconnect func()
	onCutOff  func(host int)
}

// setbacks counts the transfers that have been cancelled, but for copies in the background.
func (t clusterTasks) setbacks() int {
	_, all := t.transfers.Counts()
	_, background := t.catalog.Inconclusive()
	return all - background
}

func (t clusterTasks) Disconnect(failed, lost []int) {
	for _, host := range failed {
		before := t.setbacks()
		t.transfers.CutOff(host)
		if t.setbacks() > before {
			t.onCutOff(host)
		}
	}
	if len(lost) > 0 {
		t.recovery.loseData(lost)
	}
	t.catalog.Disconnect(failed, lost)
	t.reconnect() // some may have to give up
}

func (t clusterTasks) Reconnect() { t.reconnect() }

func (t clusterTasks) LoseMemory(host int)             { t.recovery.mover.LoseMemory(host) }
func (t clusterTasks) Reopen(host int)                 { t.starter.reopen(host) }
func (t clusterTasks) Evict(hosts []int, cause string) { t.recovery.evictFrom(hosts, cause) }
func (t clusterTasks) Rescue(replan bool)              { t.recovery.rescue(replan) }
func (t clusterTasks) MayRunAgain() bool               { return t.recovery.mover.MayLoseResults() }
func (t clusterTasks) RejectUnfit()                    { t.recovery.rejectUnfit() }
func (t clusterTasks) AnyLeft() bool                   { return t.lifecycle.anyOpen() || t.arrivals.anyJobLeft() }
