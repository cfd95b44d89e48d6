package network

import (
	"math"

	"github.com/gridloom/gridloom/sim"
)

// changes are a run's links that have a series or may fail, and the flows over them.
//
// A link is followed only while flows move on it, so an idle one causes no events. A flow that meets a link
// that carries nothing leaves all its links, and the solver, and sleeps until that link is back. So the solver
// never sees a capacity of 0, and a link that it leaves out, as infinite or ample, can fail like any other.
type changes struct {
	links   map[int]*changingLink // made on first use
	changed []*changingLink       // since the rates were last set
	due     []*course             // that may move from now on
	stuck   map[*course]Stall
}

type changingLink struct {
	wire
	id        int
	downUntil float64
	capacity  float64    // while it has crossers
	crossers  []*crosser // the flows that move on it
	timer     *sim.Timer // of the next step of its series
	isChanged bool
}

// A crosser is one course on one changing link.
type crosser struct {
	course *course
	link   *changingLink
	index  int // among the link's crossers
}

func (n *Network) changingLink(id int) *changingLink {
	l := n.changes.links[id]
	if l == nil {
		l = &changingLink{wire: n.topology.unnamed(id), id: id}
		l.timer = n.kernel.NewBackgroundTimer(func() { n.noteChange(l) })
		if n.changes.links == nil {
			n.changes.links = map[int]*changingLink{}
		}
		n.changes.links[id] = l
	}
	return l
}

// Fail has a link carry nothing, in both directions, from now until a time, which may be +Inf. A transfer
// that ends just now is done. The link must be one of [Topology.WithFailing].
func (n *Network) Fail(link int, until float64) {
	if !n.topology.failing[link] {
		panic("network: a link fails that was not declared to")
	}
	l := n.changingLink(link)
	l.downUntil = max(l.downUntil, until)
	n.noteChange(l)
}

func (n *Network) noteChange(l *changingLink) {
	if len(l.crossers) > 0 && !l.isChanged {
		l.isChanged, n.changes.changed = true, append(n.changes.changed, l)
		n.rates.Request()
	}
}

// resumes returns the first time, from now on, at which the link carries anything, unless it fails again.
func (l *changingLink) resumes(now float64) float64 {
	now = max(now, l.downUntil)
	if l.Series != nil {
		return l.Series.NextNonZero(now)
	}
	return now
}

// follow brings a link's capacity up to date, and sets its timer.
func (n *Network) follow(l *changingLink) {
	now := n.kernel.Now()
	l.capacity = l.bandwidthAt(now)
	if now < l.downUntil {
		l.capacity = 0
	}
	if l.Series != nil {
		l.timer.At(l.Series.Next(now))
	}
}

// resizeChannels tells the solver of a link's capacity, which is above 0.
func (n *Network) resizeChannels(l *changingLink) {
	for _, reverse := range [...]bool{false, true} {
		if c := n.channels.find(Hop{l.id, reverse}.resource(l.wire)); c != nil {
			n.solver.resize(c, l.capacity)
		}
	}
}

// applyChanges comes after the timers of an instant, and before its solve.
func (n *Network) applyChanges() {
	all := &n.changes
	for _, l := range all.changed {
		l.isChanged = false
		if len(l.crossers) > 0 {
			n.follow(l)
		}
	}
	for _, l := range all.changed {
		for l.capacity == 0 && len(l.crossers) > 0 {
			l.crossers[0].course.stall()
		}
	}
	for _, l := range all.changed {
		if n.model != Fair {
			for _, x := range l.crossers {
				x.course.pace()
			}
		} else if len(l.crossers) > 0 {
			n.resizeChannels(l)
		}
	}
	for _, c := range all.due {
		if c.flow != nil {
			c.resume()
		}
	}
	clear(all.due)
	all.changed, all.due = all.changed[:0], all.due[:0]
}

// A Stall is a transfer that will never move again.
type Stall struct {
	Receiver Receiver
	Src, Dst int
	Link     int // that it waits for
	Cause    StallCause

	serial int
}

// A StallCause is why a transfer will never move again.
type StallCause uint8

// The causes.
const (
	DownForGood   StallCause = iota
	ZeroForGood              // the link's series has ended at 0
	NeverTogether            // whenever the link was back, another of the route carried nothing
)

// AnyStuck reports whether some transfer will never move again. Such a one has no timer, and can still be cancelled.
func (n *Network) AnyStuck() bool { return len(n.changes.stuck) > 0 }

// Stuck returns the first to have started of those.
func (n *Network) Stuck() Stall {
	first := Stall{serial: math.MaxInt}
	for _, s := range n.changes.stuck {
		if s.serial < first.serial {
			first = s
		}
	}
	return first
}
