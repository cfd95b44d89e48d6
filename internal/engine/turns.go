package engine

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/pq"
	"github.com/gridloom/gridloom/sim"
)

// turns calls the broker, once for all that changed in an instant.
type turns struct {
	*world
	broker brokers.Broker
	name   string
	view   *brokers.View
	hook   sim.Hook

	alarm     *sim.Timer
	wakes     pq.Queue[struct{}]
	idleTurns int // in a row, with nothing decided and nothing else to come

	epoch time.Time
	spent time.Duration
}

// mostIdleTurns tells a broker that waits for its moment from one that never acts.
const mostIdleTurns = 1_000_000

func (t *turns) init(w *world, broker brokers.Broker, name string) {
	t.world, t.broker, t.name, t.view, t.epoch = w, broker, name, (*brokers.View)(w.board.SeatAt(w.board.Top())), time.Now()
	// With failures, reservations or VMs, a turn has work of its own to do.
	_, arrivalsOnly := broker.(interface{ HeedsOnlyArrivals() })
	w.board.Unheeded = arrivalsOnly && !w.steps.listed
	t.hook = w.kernel.NewHook(t.take)
	t.alarm = w.kernel.NewTimer(t.request)
}

func (t *turns) request() { t.hook.Request() }

// inform is request for the news that a task has become ready or ended.
func (t *turns) inform() {
	if !t.board.Unheeded {
		t.hook.Request()
	}
}

func (t *turns) take() {
	t.board.Now = t.kernel.Now()
	began := time.Since(t.epoch) // reads one clock, where time.Now reads two
	t.reservations.serve()
	err := t.decide()
	t.spent += time.Since(t.epoch) - began

	decisions := &t.board.Decisions
	if decisions.Fault != nil {
		err = decisions.Fault
	}
	if err != nil {
		t.fail(fmt.Errorf("broker %s: %w", t.name, err))
		return
	}
	if len(decisions.Wakes) > 0 || len(t.board.Desks) > 1 { // the alarm and local brokers heed all
		t.board.Unheeded = false
	}
	t.steps.unblocked = slices.Grow(t.steps.unblocked, len(decisions.Assigned))
	for _, placement := range decisions.Assigned {
		t.plans.assign(placement)
	}
	for _, plan := range decisions.Plans {
		t.plans.follow(plan)
	}
	for _, host := range decisions.Switched {
		t.switches.advance(host)
	}
	for _, host := range decisions.Scaled {
		t.machines.SetPState(host, t.board.Hosts[host].Resting)
	}
	if len(decisions.Wakes) > 0 || t.wakes.Len() > 0 {
		t.setAlarm(decisions.Wakes, decisions.Acted())
	}
	if len(decisions.Declined)+len(decisions.Recalled)+len(decisions.Submitted)+len(decisions.VMs) == 0 && !t.vms.reject { // as in most turns
		t.board.EndTurn()
		return
	}
	// These make news for the next turn.
	declined, recalled, submitted := slices.Clone(decisions.Declined), slices.Clone(decisions.Recalled), slices.Clone(decisions.Submitted)
	vms := slices.Clone(decisions.VMs)
	t.board.EndTurn()
	t.vms.afterTurn(vms)
	for _, task := range declined {
		t.lifecycle.decline(task)
	}
	for _, recall := range recalled {
		t.recovery.recall(recall)
	}
	for _, submission := range submitted {
		t.lifecycle.submit(submission)
	}
}

func (t *turns) decide() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it panicked%s: %v", panicSite(), cause)
		}
	}()
	if err := t.broker.Decide(t.view); err != nil {
		return err
	}
	return t.board.ServeLocals(t.board.Top())
}

// panicSite names the innermost place that is the broker's own code.
func panicSite() string {
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		ours := strings.Contains(frame.Function, "/gridloom/brokers.") || strings.Contains(frame.Function, "/gridloom/internal/board.")
		if !ours && !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" at %s:%d", frame.File[strings.LastIndex(frame.File, "/")+1:], frame.Line)
		}
	}
	return ""
}

func (t *turns) setAlarm(asked []float64, decided bool) {
	for _, at := range asked {
		t.wakes.Push(pq.Item[struct{}]{Key: at})
	}
	for t.wakes.Len() > 0 && t.wakes.First().Key <= t.kernel.Now() {
		t.wakes.Pop()
	}
	t.alarm.Stop()
	if t.idleTurns++; decided || t.kernel.Pending() > 0 {
		t.idleTurns = 0
	}
	if t.lifecycle.anyLeft() && t.wakes.Len() > 0 && t.idleTurns < mostIdleTurns {
		t.alarm.At(t.wakes.First().Key)
	}
}
