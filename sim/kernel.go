package sim

import (
	"math/bits"
)

// A Kernel is a clock and its pending events. The zero value is ready to use,
// at time 0, and must not be copied afterwards.
type Kernel struct {
	now        float64
	queue      eventQueue
	lastSerial uint64
	fired      uint64
	foreground int // pending timers that keep the run alive
	spare      []*Timer

	hooks     []func()
	requested uint64 // bit i: hooks[i] is to run in this instant
}

// Now returns the simulated time.
func (k *Kernel) Now() float64 { return k.now }

// Events returns how many timers have fired.
func (k *Kernel) Events() uint64 { return k.fired }

// Pending returns how many timers are set, background ones aside.
func (k *Kernel) Pending() int { return k.foreground }

// Foresee has a function told, while thousands of timers are set, of the handlers of the next few hundred, in no order.
// It can then fetch their memory together. It must not use the kernel, or keep the slice.
func (k *Kernel) Foresee(soon func([]Handler)) { k.queue.foresee = soon }

// Run steps until only background timers are left.
func (k *Kernel) Run() {
	for k.Step() {
	}
}

// RunUntil runs everything up to and including time end, background timers
// too, and leaves the clock there. It does nothing if end has passed.
func (k *Kernel) RunUntil(end float64) {
	if !(end >= k.now) {
		return
	}
	for k.StepUntil(end) {
	}
	k.now = end
}

// StepUntil fires one timer, a background one too, or runs one hook. It reports false, and
// does nothing, once the instant is quiet and no timer is set for end or sooner.
func (k *Kernel) StepUntil(end float64) bool {
	if next := k.queue.first(); k.requested == 0 && (next == nil || next.time() > end) {
		return false
	}
	return k.step(true)
}

// Step fires one timer or runs one hook. It reports false, and does nothing,
// once the instant is quiet and only background timers are left.
func (k *Kernel) Step() bool { return k.step(k.foreground > 0) }

func (k *Kernel) step(mayAdvance bool) bool {
	var next *event
	if k.requested == 0 || k.queue.mayHave(k.now) {
		next = k.queue.first()
	}
	if next == nil || next.time() > k.now {
		if k.requested != 0 {
			first := bits.TrailingZeros64(k.requested)
			k.requested &^= 1 << first
			k.hooks[first]()
			return true
		}
		if next == nil || !mayAdvance {
			return false
		}
	}
	timer := next.timer
	k.now = next.time()
	k.queue.dropFirst()
	timer.disarm()
	if timer.borrowed {
		k.spare = append(k.spare, timer)
	}
	k.fired++
	timer.handler.Fire()
	return true
}

func (k *Kernel) schedule(t *Timer, at float64) {
	k.lastSerial++
	t.serial = k.lastSerial
	if !t.background {
		k.foreground++
	}
	k.queue.push(event{timeBits: bitsOf(at), serial: t.serial, timer: t})
}

// A Hook is work put off until an instant's timers have fired, so that it is
// done once for all of them.
type Hook struct {
	kernel *Kernel
	bit    uint64
}

// NewHook returns a hook that calls run when requested. Hooks made earlier run
// earlier. A kernel has room for 64.
func (k *Kernel) NewHook(run func()) Hook {
	if len(k.hooks) == 64 {
		panic("sim: more than 64 hooks")
	}
	k.hooks = append(k.hooks, run)
	return Hook{kernel: k, bit: 1 << (len(k.hooks) - 1)}
}

// Request has the hook run before the clock moves on. Requests made before it
// runs count as one.
func (h Hook) Request() { h.kernel.requested |= h.bit }
