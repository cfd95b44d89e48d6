package engine

import (
	"math"

	"github.com/gridloom/gridloom/internal/pq"
	"github.com/gridloom/gridloom/sim"
)

// calendar has what happens to the platform from outside: failures, repairs and the
// edges of reservations. These come once an instant's events are over, so a task that
// ends just as its host fails is done.
//
// They keep no run alive, unless tasks are left and nothing else is to come.
type calendar struct {
	*world
	hook            sim.Hook
	timer, patience *sim.Timer
	entries         pq.Queue[entry]
	added           int
	hopes           int // entries that may let a waiting task start
	fruitless       int // entries waited for since a task last started
	idle            int // instants with entries since a task last ran, or was still to arrive
}

type entry struct {
	kind   int
	action func()
}

// The kinds of entry, in the order they take within an instant.
const (
	reservationEnds = iota
	hostsFail
	hostsAreRepaired
	reservationBegins
)

// mostFruitlessWaits tells a task that waits for its hosts from one that will never start.
const mostFruitlessWaits = 100_000

// mostIdleWhenDoomed gives a broker time to decline a task that can never start.
const mostIdleWhenDoomed = 1000

func (c *calendar) init(w *world) {
	c.world, c.hook = w, w.kernel.NewHook(c.happen)
	c.timer, c.patience = w.kernel.NewBackgroundTimer(c.hook.Request), w.kernel.NewTimer(func() {})
}

func (c *calendar) add(time float64, kind int, action func()) {
	if math.IsInf(time, 1) {
		return
	}
	if kind != hostsFail {
		c.hopes++
	}
	c.added++
	c.entries.Push(pq.Item[entry]{Key: time, Tie: kind<<48 | c.added, Value: entry{kind, action}})
	c.timer.At(max(c.kernel.Now(), c.entries.First().Key))
}

func (c *calendar) happen() {
	c.board.Now = c.kernel.Now()
	for c.entries.Len() > 0 && c.entries.First().Key <= c.kernel.Now() {
		due := c.entries.Pop().Value
		if due.kind != hostsFail {
			c.hopes--
		}
		due.action()
	}
	if c.timer.Stop(); c.entries.Len() > 0 {
		c.timer.At(c.entries.First().Key)
	}
	// Failures can keep other VMs restarting for ever, so that the run never comes to a halt.
	if c.vms.starved() {
		if c.fruitless++; c.fruitless > mostFruitlessWaits {
			c.vms.refusePending(noRoomByTheEnd)
			c.fruitless = 0
		}
	}
	// Other hosts may come and go for ever, and have the broker plan anew each time.
	if c.idle++; c.dispatcher.running > 0 || !math.IsInf(c.arrivals.nextTime(), 1) {
		c.idle = 0
	} else if c.idle%mostIdleWhenDoomed == 0 && c.failures.anyDoomed() {
		c.fail(c.stuck())
	}
	if c.recorder.begun && c.lifecycle.anyLeft() {
		c.turns.request()
	}
}

// await keeps a run that has come to a halt alive until the next entry, and reports
// whether that is worth it.
func (c *calendar) await() bool {
	if c.fruitless++; c.hopes == 0 || c.fruitless > mostFruitlessWaits || c.lifecycle.open+c.steps.open+len(c.board.Cloud.Pending) == 0 {
		return false
	}
	c.patience.At(c.entries.First().Key)
	return true
}
