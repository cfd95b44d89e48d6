package network

import (
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/base/pq"
)

// A crossing is the flows of one group on one channel.
//
// If it is watched, it counts in the channel's totals, and the channel hears of every
// change in the group's rate. If not, the channel is relaxed: it has promised each
// flow an allowance, and hears only when the rate would pass that.
type crossing struct {
	group, over            *channel
	first                  *leg
	legs                   int32
	allowance              pq.Handle // in group.allowed
	inWatched, inCrossings int32
}

// A leg is one flow on one channel.
type leg struct {
	flow           *Flow
	over           *channel
	crossing       *crossing
	previous, next *leg // in the crossing
}

func (x *crossing) load() float64 { return float64(x.group.members.Rate() * float64(x.legs)) }

// count enters a watched crossing in its channel's totals. It must be discounted
// before its legs, its group's rate or whether that is rising change.
func (x *crossing) count() {
	switch c := x.over; {
	case x.group == c:
		c.own = x.legs
	case x.group.rising:
		c.risers += x.legs
	default:
		c.load.add(x.load())
		if rate := x.group.members.Rate(); rate > c.fastest {
			c.fastest = rate
		}
	}
}

func (x *crossing) discount() {
	switch c := x.over; {
	case x.group == c:
		c.own = 0
	case x.group.rising:
		c.risers -= x.legs
	default:
		c.load.add(-x.load())
	}
}

func (x *crossing) watch() {
	g := x.group
	x.inWatched, g.watched = int32(len(g.watched)), append(g.watched, x)
}

func (x *crossing) unwatch() {
	g := x.group
	last := g.watched[len(g.watched)-1]
	g.watched[x.inWatched], last.inWatched = last, x.inWatched
	g.watched = g.watched[:len(g.watched)-1]
}

// crossingStore makes crossings when a first leg needs one, and reuses them.
type crossingStore struct{ pool.Pool[crossing] }

// attach enters a leg in its group's crossing. That tightens the channel: an
// allowance holds only for the flows that it was counted for.
func (s *crossingStore) attach(l *leg, group *channel) {
	l.over.tighten()
	x := find(group, l.over)
	if x != nil {
		x.discount()
		x.first.previous = l
	} else {
		x = s.Take()
		x.group, x.over = group, l.over
		x.inCrossings, l.over.crossings = int32(len(l.over.crossings)), append(l.over.crossings, x)
		x.watch()
		if group == l.over {
			group.home = x
		}
	}
	l.crossing, l.previous, l.next = x, nil, x.first
	x.first = l
	x.legs++
	x.count()
}

// find returns a group's crossing of a channel that is not relaxed, or nil.
func find(group, over *channel) *crossing {
	if group == over { // both lists may be long
		return group.home
	}
	shorter := group.watched
	if len(over.crossings) < len(shorter) {
		shorter = over.crossings
	}
	for _, x := range shorter {
		if x.group == group && x.over == over {
			return x
		}
	}
	return nil
}

func (s *crossingStore) detach(l *leg) {
	x, c := l.crossing, l.over
	if l.next != nil {
		l.next.previous = l.previous
	}
	if l.previous != nil {
		l.previous.next = l.next
	} else {
		x.first = l.next
	}
	if !c.relaxed {
		x.discount()
	}
	switch x.legs--; {
	case x.legs > 0 && !c.relaxed:
		x.count()
	case x.legs == 0:
		s.drop(x)
	}
}

func (s *crossingStore) drop(x *crossing) {
	c := x.over
	if x == c.home {
		c.home = nil
	}
	if c.relaxed {
		x.group.allowed.Remove(&x.allowance)
	} else {
		x.unwatch()
	}
	last := c.crossings[len(c.crossings)-1]
	c.crossings[x.inCrossings], last.inCrossings = last, x.inCrossings
	if c.crossings = c.crossings[:len(c.crossings)-1]; len(c.crossings) == 0 {
		c.load, c.fastest, c.idle = sum{}, 0, 0
	}
	s.GiveBack(x)
}
