package network

import (
	"math"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// solver keeps rates max-min fair as flows come and go, and capacities change.
//
// Rates are max-min fair exactly when no channel is overfull and every flow has
// a bottleneck: a full channel on which no flow is faster (Bertsekas and
// Gallager, Data Networks, §6.5). The solver stores that proof, as a group of
// flows for each bottleneck, and repairs it.
//
// A repair is progressive filling over only the channels that a change reaches.
// A floor rises from 0, and all rates below it are final. The queue holds every
// channel whose part of the proof may be broken, keyed by a lower bound on the
// floor at which that shows. There, one of three things happens:
//
//   - It has bandwidth to spare, and is dropped.
//   - It fills: its group settles at that rate, and takes over any faster flows.
//   - Its group reaches its old rate with the channel not full, and rises on.
//
// Each tells only the channels that the group watches. A group rises and settles
// at most once in a solve, which therefore ends. Channels keep running totals, so a
// visit takes constant time unless flows may have to change groups; then it costs
// the number of groups on the channel, not the number of flows.
type solver struct {
	queue     pq.Queue[*channel]
	floor     float64
	crossings crossingStore
	changed   []*channel
}

// tie is the factor within which two rates count as equal. Without it, rounding
// would pass flows back and forth between channels that fill together.
const tie = 1 + 1e-14

// solve repairs the rates after any number of additions, removals and resizings.
func (s *solver) solve() {
	for s.queue.Len() > 0 {
		next := s.queue.Pop()
		s.floor = max(s.floor, next.Key)
		s.visit(next.Value)
	}
	s.floor = 0
	for _, c := range s.changed {
		c.changed, c.settled = false, false
		c.members.Rearm()
	}
	s.changed = s.changed[:0]
}

func (s *solver) visit(c *channel) {
	if c.settled { // a group that tied with it has risen since
		s.capture(c)
		return
	}
	level := c.level(s.floor)
	if math.IsInf(level, 1) {
		if c.isIdle() {
			c.relax()
		}
		return
	}
	if old := c.members.Rate(); c.isBottleneck() && !c.rising && level > old*tie {
		if !s.reach(c, old) {
			return
		}
		if s.isClear(c, level) {
			s.floor = level
			s.setRate(c, level, false)
		} else {
			s.setRate(c, old, true)
		}
	}
	for c.rising && level > c.headroom() {
		over := c.allowed.First().Value.over
		over.tighten()
		s.notify(over, 1)
	}
	if s.reach(c, level) {
		s.settle(c, level)
	}
}

// reach raises the floor to rate if no other channel comes first. Otherwise it
// queues c for that rate and reports false.
func (s *solver) reach(c *channel, rate float64) bool {
	if rate > s.floor && s.queue.Len() > 0 && s.queue.First().Key < rate {
		s.enqueue(c, rate)
		return false
	}
	s.floor = max(s.floor, rate)
	return true
}

// isClear reports whether nothing can happen while a group rises to level: no
// channel is queued below it, and none that the group crosses fills. The group can
// then go there in one step, which most do.
func (s *solver) isClear(c *channel, level float64) bool {
	if s.queue.Len() > 0 && s.queue.First().Key < level || level > c.headroom() {
		return false
	}
	for _, x := range c.watched {
		if x.over != c && !x.over.admits(x, level) {
			return false
		}
	}
	return true
}

func (s *solver) settle(c *channel, level float64) {
	c.settled, c.idle = true, 0
	s.markChanged(c)
	if !c.isBottleneck() || c.rising || level*tie < c.members.Rate() {
		s.setRate(c, level, false)
	}
	s.capture(c)
}

// setRate changes a group's rate, or opens it, and tells the channels that watch.
func (s *solver) setRate(c *channel, rate float64, rising bool) {
	for _, x := range c.watched {
		x.discount()
	}
	c.members.SetRate(rate)
	c.rising = rising
	s.markChanged(c)
	weight := int32(min(1+len(c.watched)/16, 8)) // a large group will soon change again
	for _, x := range c.watched {
		switch x.count(); {
		case x.over == c:
		case rising && x.over.settled:
			s.enqueue(x.over, s.floor)
		default:
			s.notify(x.over, weight)
		}
	}
}

// notify queues a channel whose totals have changed, for the lowest floor at which
// that can matter: where it may fill, or where its group may have to rise. The
// weight counts towards relaxing it.
func (s *solver) notify(c *channel, weight int32) {
	if c.settled || c.relaxed {
		return
	}
	if !c.isBottleneck() {
		c.idle += weight
	}
	switch open := c.own + c.risers; {
	case open > 0:
		key := c.share(c.load, open) // no more than its level
		if c.isBottleneck() && !c.rising && c.members.Rate() < key {
			key = c.members.Rate()
		}
		s.enqueue(c, key)
	case c.isOverfull():
		s.enqueue(c, s.floor)
	case c.isIdle():
		s.enqueue(c, math.Inf(1)) // to relax, when nothing rises any more
	}
}

func (s *solver) enqueue(c *channel, key float64) {
	if c.queued.Queued() {
		s.queue.Lower(&c.queued, key)
	} else {
		s.queue.Push(pq.Item[*channel]{Key: key, Tie: c.id, Value: c, Handle: &c.queued})
	}
}

func (s *solver) markChanged(c *channel) {
	if !c.changed {
		c.changed = true
		s.changed = append(s.changed, c)
	}
}
