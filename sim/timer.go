package sim

import (
	"fmt"
	"math"
)

// A Timer calls its function at the time it is set to. It can be set again and
// again, and doing so allocates nothing.
type Timer struct {
	kernel     *Kernel
	handler    Handler
	serial     uint64 // of its live event; 0 when it is not set
	background bool
	borrowed   bool // lent by the kernel for one event
}

// After calls fire once, after the given delay. It allocates nothing once the
// kernel has warmed up. To be able to cancel, use a [Timer].
func (k *Kernel) After(delay float64, fire func()) {
	if len(k.spare) == 0 {
		k.spare = append(k.spare, &Timer{kernel: k, borrowed: true})
	}
	t := k.spare[len(k.spare)-1]
	k.spare = k.spare[:len(k.spare)-1]
	t.handler = handlerFunc(fire)
	t.After(delay)
}

// NewTimer returns a timer that is not set yet.
func (k *Kernel) NewTimer(fire func()) *Timer {
	return k.NewTimerFor(handlerFunc(fire))
}

// A Handler is told when its timer fires. Unlike a function, it needs no allocation beside the
// thing that it belongs to.
type Handler interface{ Fire() }

type handlerFunc func()

func (f handlerFunc) Fire() { f() }

// NewTimerFor is [Kernel.NewTimer] for a handler.
func (k *Kernel) NewTimerFor(handler Handler) *Timer {
	return &Timer{kernel: k, handler: handler}
}

// NewBackgroundTimer returns a timer that fires like any other while the run
// lasts, but does not keep it going.
func (k *Kernel) NewBackgroundTimer(fire func()) *Timer {
	return &Timer{kernel: k, handler: handlerFunc(fire), background: true}
}

// Every calls tick once a period, from one period after now, until the returned
// background timer is stopped. Tick n is at now + n·period: times are
// multiplied, not accumulated, so they do not drift.
func (k *Kernel) Every(period float64, tick func()) *Timer {
	if !(period > 0) {
		panic(fmt.Sprintf("sim: period %v is not positive", period))
	}
	origin, n := k.now, 1.0
	var t *Timer
	t = k.NewBackgroundTimer(func() {
		n++
		t.At(origin + float64(n*period))
		tick()
	})
	t.At(origin + period)
	return t
}

// At sets the timer, replacing any earlier setting. +Inf means never. A time in
// the past, or NaN, is a fault in the model and panics.
func (t *Timer) At(time float64) {
	if !(time >= t.kernel.now) {
		panic(fmt.Sprintf("sim: timer set to %v at time %v", time, t.kernel.now))
	}
	t.Stop()
	if time <= math.MaxFloat64 {
		t.kernel.schedule(t, time)
	}
}

// After sets the timer to fire after the given delay.
func (t *Timer) After(delay float64) { t.At(t.kernel.now + delay) }

// Stop cancels the timer if it is set.
func (t *Timer) Stop() {
	if t.Pending() {
		t.disarm()
		t.kernel.queue.stale++
	}
}

// Pending reports whether the timer is set.
func (t *Timer) Pending() bool { return t.serial != 0 }

func (t *Timer) disarm() {
	t.serial = 0
	if !t.background {
		t.kernel.foreground--
	}
}
