package network

import (
	"math"

	"github.com/gridloom/gridloom/sim"
)

// A course takes a flow over a route that changes: it moves, stands still, and moves again.
type course struct {
	flow      *Flow // nil once it is cancelled
	src, dst  int
	crossers  []crosser
	narrowest float64 // of the links that do not change
	timer     *sim.Timer

	left        float64 // bytes, as of since, unless the solver has the flow
	rate, since float64
	vainWakes   int // since it last moved

	begun   bool // it waits for no turn on an exclusive network
	onLinks bool
	ending  bool // the timer ends it
}

// mostVainWakes is how often a flow finds another of its links down before it counts as stuck.
const mostVainWakes = 100_000

func newCourse(f *Flow, src, dst int) *course {
	n := f.network
	c := &course{flow: f, src: src, dst: dst, narrowest: math.Inf(1), left: f.bytes}
	c.timer = n.kernel.NewTimerFor(c)
	for _, hop := range f.route {
		if n.topology.changes(hop) {
			c.crossers = append(c.crossers, crosser{course: c, link: n.changingLink(hop.Link)})
		} else {
			c.narrowest = min(c.narrowest, n.topology.unnamed(hop.Link).Bandwidth)
		}
	}
	return c
}

// beginAfter lets a latency or an overhead pass, whatever the links do meanwhile.
func (c *course) beginAfter(seconds float64) {
	c.begun = true
	c.timer.After(seconds)
}

// Fire implements [sim.Handler].
func (c *course) Fire() {
	n := c.flow.network
	if c.ending {
		c.leaveLinks()
		n.arrive(c.flow)
		return
	}
	n.changes.due = append(n.changes.due, c)
	n.rates.Request()
}

// resume moves the flow if all its links carry anything, and otherwise has it sleep.
func (c *course) resume() {
	n := c.flow.network
	now := n.kernel.Now()
	wake, awaited := now, (*changingLink)(nil)
	for _, x := range c.crossers {
		if at := x.link.resumes(now); at > wake {
			wake, awaited = at, x.link
		}
	}
	switch c.vainWakes++; {
	case awaited == nil:
		c.vainWakes = 0
		c.move()
	case math.IsInf(awaited.downUntil, 1):
		c.stick(awaited, DownForGood)
	case math.IsInf(wake, 1):
		c.stick(awaited, ZeroForGood)
	case c.vainWakes > mostVainWakes:
		c.stick(awaited, NeverTogether)
	default:
		c.timer.At(wake)
	}
}

func (c *course) stick(awaited *changingLink, cause StallCause) {
	all := &c.flow.network.changes
	if all.stuck == nil {
		all.stuck = map[*course]Stall{}
	}
	all.stuck[c] = Stall{c.flow.receiver, c.src, c.dst, awaited.id, cause, c.flow.serial}
}

func (c *course) move() {
	f, n := c.flow, c.flow.network
	c.onLinks = true
	for i := range c.crossers {
		x := &c.crossers[i]
		if len(x.link.crossers) == 0 {
			n.follow(x.link)
		}
		x.index, x.link.crossers = len(x.link.crossers), append(x.link.crossers, x)
		n.resizeChannels(x.link) // the flow may have brought a new one
	}
	if len(f.legs) > 0 {
		n.solver.add(f, c.left)
	} else {
		c.pace()
	}
}

// pace gives a flow that the solver does not have the rate of its narrowest link.
func (c *course) pace() {
	rate := c.narrowest
	for _, x := range c.crossers {
		rate = min(rate, x.link.capacity)
	}
	if rate != c.rate {
		c.advance()
		c.rate, c.ending = rate, true
		c.timer.After(c.left / rate)
	}
}

func (c *course) advance() {
	now := c.flow.network.kernel.Now()
	if now > c.since {
		c.left = max(0, c.left-float64(c.rate*(now-c.since)))
	}
	c.since = now
}

// halt takes the flow off its links, and returns the rate that it had.
func (c *course) halt() (rate float64) {
	if f := c.flow; f.member.Queued() {
		rate, c.left = f.group.members.Rate(), f.group.members.Remove(&f.member)
		f.network.solver.remove(f)
	} else {
		c.advance()
		rate = c.rate
	}
	c.rate, c.ending = 0, false
	c.timer.Stop()
	c.leaveLinks()
	return rate
}

// stall is for when a link under the flow has ceased to carry anything. A flow that on paper ends just then is done:
// the rounding of its bytes, or of the clock, must not cost it a whole outage.
func (c *course) stall() {
	const ofBytes, ofClock = 1e-12, 1e-15
	now := c.flow.network.kernel.Now()
	if rate := c.halt(); c.left <= float64(ofBytes*c.flow.bytes)+float64(ofClock*now*rate) {
		c.left, c.ending = 0, true
		c.timer.At(now)
	} else {
		c.resume()
	}
}

func (c *course) leaveLinks() {
	for i := 0; c.onLinks && i < len(c.crossers); i++ {
		x, l := &c.crossers[i], c.crossers[i].link
		last := l.crossers[len(l.crossers)-1]
		l.crossers[x.index], last.index = last, x.index
		if l.crossers = l.crossers[:len(l.crossers)-1]; len(l.crossers) == 0 {
			l.timer.Stop()
		}
	}
	c.onLinks = false
}

// cancel returns the bytes that have moved.
func (c *course) cancel() (moved float64) {
	c.halt()
	delete(c.flow.network.changes.stuck, c)
	moved, c.flow = max(0, c.flow.bytes-c.left), nil
	return moved
}
