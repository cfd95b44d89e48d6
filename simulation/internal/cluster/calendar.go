package cluster

import (
	"math"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/sim"
)

// A Calendar has what happens to the platform from outside: failures, repairs and the edges of reservations.
// These come once an instant's events are over, so a task that ends just as its host fails is done.
//
// They keep no run alive, unless it asks for that with [Calendar.Await].
type Calendar struct {
	kernel          *sim.Kernel
	timer, patience *sim.Timer
	entries         pq.Queue[entry]
	added           int
	hopes           int // entries that may let a waiting task start
}

type entry struct {
	kind   EntryKind
	action func()
}

// An EntryKind says what an entry of the calendar does.
type EntryKind int

// The occasions, in the order they take within an instant.
const (
	ReservationEnds EntryKind = iota
	hostsFail
	hostsAreRepaired
	ReservationBegins
)

// NewCalendar returns an empty calendar. The phase must call Happen.
func NewCalendar(kernel *sim.Kernel, phase sim.Hook) *Calendar {
	return &Calendar{kernel: kernel, timer: kernel.NewBackgroundTimer(phase.Request), patience: kernel.NewTimer(func() {})}
}

// Add enters an action for a time, which may be +Inf.
func (c *Calendar) Add(time float64, kind EntryKind, action func()) {
	if math.IsInf(time, 1) {
		return
	}
	if kind != hostsFail {
		c.hopes++
	}
	c.added++
	c.entries.Push(pq.Item[entry]{Key: time, Tie: int(kind)<<48 | c.added, Value: entry{kind, action}})
	c.timer.At(max(c.kernel.Now(), c.entries.First().Key))
}

// Happen does what is due.
func (c *Calendar) Happen() {
	for c.entries.Len() > 0 && c.entries.First().Key <= c.kernel.Now() {
		due := c.entries.Pop().Value
		if due.kind != hostsFail {
			c.hopes--
		}
		due.action()
	}
	c.timer.Stop()
	if c.entries.Len() > 0 {
		c.timer.At(c.entries.First().Key)
	}
}

// Next returns the time of the next entry, or +Inf.
func (c *Calendar) Next() float64 {
	if c.entries.Len() == 0 {
		return math.Inf(1)
	}
	return c.entries.First().Key
}

// AnyHope reports whether an entry could let a waiting task start.
func (c *Calendar) AnyHope() bool { return c.hopes > 0 }

// Await keeps the run alive until the next entry, and reports whether it does. It does not if no entry could let a task start.
func (c *Calendar) Await() bool {
	if c.hopes > 0 {
		c.patience.At(c.entries.First().Key)
	}
	return c.hopes > 0
}
