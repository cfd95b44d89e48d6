package engine

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/simulation/internal/cluster"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/data"
)

// turns calls the broker, once for all that changed in an instant, and has its decisions carried out.
type turns struct {
	kernel   *sim.Kernel
	run      *state.Run
	writer   state.TaskWriter
	broker   brokers.Broker // or nil
	placer   brokers.Broker // or nil
	name     string
	observer *events.Observer
	phase    sim.Hook

	attempts     *attempts
	plans        *plans
	lifecycle    *lifecycle
	recovery     *recovery
	reservations *reservations
	mover        *data.Mover
	catalog      *catalog.Catalog
	machines     *compute.Machines
	power        *cluster.Power
	vms          *cluster.VMs
	begin        func()
	anyLeft      func() bool
	fail         func(error)

	isOpen   bool
	inBroker bool // and not in a caller that decides itself

	alarm     *sim.Timer
	wakes     pq.Queue[struct{}]
	idleTurns int // in a row, with nothing decided and nothing else to come

	epoch time.Time
	spent time.Duration
}

// mostIdleTurns tells a broker that waits for its moment from one that never acts.
const mostIdleTurns = 1_000_000

// inform requests a turn because a task has become ready, or it or a copy has ended. A broker that heeds only arrivals gets
// this turn only while its alarm is pending.
func (t *turns) inform(task *state.Task) {
	if t.run.Top().HeedsAll() || task.Queue() != t.run.Top() || t.alarm.Pending() {
		t.phase.Request()
	}
}

// open begins a turn. The loop then takes it, unless it stops there first.
func (t *turns) open() {
	t.isOpen = true
	t.reservations.serve()
	if t.placer != nil {
		if err := t.placer.Decide((*brokers.View)(t.run.Top())); err != nil {
			t.fail(err)
		}
	}
}

// isDue reports whether a turn is open, or somebody has decided while the run stood still.
func (t *turns) isDue() bool { return t.isOpen || t.writer.Effects().Any }

// onlyAlarmIsSet reports whether nothing but the broker's next wake-up keeps the run alive.
func (t *turns) onlyAlarmIsSet() bool { return t.kernel.Pending() == 1 && t.alarm.Pending() }

func (t *turns) watchDecisions() {
	t.writer.Watch(func(d decisions.Decision) {
		t.observer.Decided(decisions.Entry{Turn: t.run.Turn() + 1, At: t.run.Now(), Paused: !t.isOpen, Decision: d})
	})
}

func (t *turns) take() {
	t.isOpen = true
	began := time.Since(t.epoch) // reads one clock, where time.Now reads two
	err := t.decide()
	t.spent += time.Since(t.epoch) - began
	t.isOpen = false

	if illegal := t.writer.Effects().Illegal; illegal != nil {
		err = illegal
	}
	if err != nil && t.run.Context().Err() != nil {
		t.fail(context.Cause(t.run.Context()))
		return
	} else if err != nil {
		t.fail(fmt.Errorf("broker %s: %w", t.name, err))
		return
	}
	t.carryOut(t.writer.Effects())
	t.makeNews(t.writer.EndTurn())
}

// stopIfCancelled unwinds the broker, from any depth, as far as decide.
func (t *turns) stopIfCancelled() {
	if err := t.run.Context().Err(); err != nil && t.inBroker {
		panic(err)
	}
}

func (t *turns) decide() (err error) {
	t.inBroker = true
	defer func() {
		t.inBroker = false
		if cause := recover(); cause == state.ErrExpired { //nolint:errorlint // it is the very value
			err = fmt.Errorf("%w (the use is%s)", state.ErrExpired, PanicSite())
		} else if cause != nil {
			err = fmt.Errorf("it panicked%s: %v", PanicSite(), cause)
		}
	}()
	if t.broker != nil {
		if err := t.broker.Decide((*brokers.View)(t.run.Top())); err != nil {
			return err
		}
	}
	return t.writer.ServeLocals()
}

// PanicSite names the innermost place of the panic under way that is a user's own code.
func PanicSite() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	inPanic := false // and no longer in what recovers from it
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		inPanic = inPanic || frame.Function == "runtime.gopanic"
		ours := strings.Contains(frame.Function, "/gridloom/brokers.") || strings.Contains(frame.Function, "/gridloom/internal/state.")
		if inPanic && !ours && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" at %s:%d", frame.File[strings.LastIndex(frame.File, "/")+1:], frame.Line)
		}
	}
	return ""
}

func (t *turns) carryOut(effects *state.Effects) {
	if observe := t.observer.JobSold; observe != nil {
		for _, sale := range effects.Sales {
			observe(sale)
		}
	}
	t.recovery.stop(effects.Stopped)
	t.attempts.assign(effects.Assigned)
	for _, plan := range effects.Plans {
		t.plans.follow(plan)
	}
	t.mover.Settle()
	for _, asked := range effects.Copies {
		t.catalog.Replicate(asked)
	}
	for _, host := range effects.Switched {
		t.power.Advance(host)
	}
	for _, host := range effects.Scaled {
		t.machines.SetPState(host, t.run.Host(host).RestingPState())
	}
	if len(effects.Wakes) > 0 || t.wakes.Len() > 0 {
		t.setAlarm(effects.Wakes, effects.Acted)
	}
}

// makeNews carries out the decisions that the next turn is to hear of.
func (t *turns) makeNews(late state.LateEffects) {
	t.vms.AfterTurn(late.VMs)
	if late.TakenBack != nil {
		t.recovery.announce(late.TakenBack)
	}
	for _, task := range late.Declined {
		t.lifecycle.decline(task)
	}
	for _, recall := range late.Recalled {
		t.recovery.recall(recall.From, recall.To)
	}
	for _, submission := range late.Submitted {
		t.begin()
		if err := t.lifecycle.submit(submission); err != nil {
			t.fail(err)
			return
		}
	}
}

func (t *turns) setAlarm(asked []float64, acted bool) {
	for _, at := range asked {
		t.wakes.Push(pq.Item[struct{}]{Key: at})
	}
	for t.wakes.Len() > 0 && t.wakes.First().Key <= t.kernel.Now() {
		t.wakes.Pop()
	}
	t.alarm.Stop()
	t.idleTurns++
	if acted || t.kernel.Pending() > 0 {
		t.idleTurns = 0
	}
	if t.anyLeft() && t.wakes.Len() > 0 && t.idleTurns < mostIdleTurns {
		t.alarm.At(t.wakes.First().Key)
	}
}
