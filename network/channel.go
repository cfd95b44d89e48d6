package network

import (
	"math"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/resource/fluid"
)

// A channel is a bandwidth that flows compete for: a link, or one direction of a
// duplex link. It plays two parts. As a resource, it is crossed by flows. As a
// group, it holds the flows whose bottleneck it is, which all have one rate.
//
// The fields that a neighbour's change touches come first, to share a cache line.
type channel struct {
	capacity float64

	// Running totals over the crossings, unless it is relaxed.
	load    sum     // of the other groups that are not rising
	fastest float64 // no less than the rate of any of those
	own     int32   // legs of its members
	risers  int32   // legs of other groups that are rising

	unshared bool
	relaxed  bool  // it has given its crossings allowances, and hears of no change
	idle     int32 // counts the changes that it has heard of as no bottleneck

	// During a solve.
	queued  pq.Handle
	rising  bool // the members' rate is open, and at least the solver's floor
	settled bool // their rate is final
	changed bool

	// As a group: one crossing for each channel that the members cross.
	members fluid.Pool[*Flow]
	home    *crossing // of this channel itself, if it has members
	watched []*crossing
	allowed pq.Queue[*crossing] // those of relaxed channels, keyed by allowance

	id        int
	flows     int         // that cross it, or will once their latency has passed
	crossings []*crossing // as a resource: one for each group with flows here, its own included

	// Most lists are short, and start here.
	firstWatched, firstCrossings [6]*crossing
	firstMembers                 [4]pq.Item[*Flow]
}

func (c *channel) isBottleneck() bool { return c.own > 0 }

// share returns the rate at which the channel fills if so many legs, at least one,
// have that rate beside the given load.
func (c *channel) share(load sum, open int32) float64 {
	if c.unshared {
		return c.capacity
	}
	return load.shortOf(c.capacity) / float64(open)
}

// isOverfull reports whether the groups that are not rising may be too much for it.
func (c *channel) isOverfull() bool {
	if c.unshared {
		return c.fastest > c.capacity
	}
	return c.load.value() > c.capacity*tie
}

// level returns the rate at which the channel fills, if its own members and all
// rising groups speed up together from floor and other groups stop at their
// present rates. It is +Inf if the channel never fills.
func (c *channel) level(floor float64) float64 {
	level := floor
	if open := c.own + c.risers; open > 0 {
		// This charges the other groups their whole rates. It is exact if none is faster.
		level = max(floor, c.share(c.load, open))
	} else if !c.isOverfull() {
		return math.Inf(1)
	}
	for level < c.fastest {
		load, open, nextStop := c.load, c.own+c.risers, math.Inf(1)
		c.fastest = 0
		for _, x := range c.crossings {
			if x.group == c || x.group.rising {
				continue
			}
			rate := x.group.members.Rate()
			c.fastest = max(c.fastest, rate)
			if rate > level {
				load.add(-x.load())
				open += x.legs
				nextStop = min(nextStop, rate)
			}
		}
		if open == 0 {
			return math.Inf(1)
		}
		if level = max(level, c.share(load, open)); level < nextStop {
			return level
		}
	}
	if c.own+c.risers == 0 {
		return math.Inf(1)
	}
	return level
}

// admits reports whether a crossing's group, which is not rising, can speed up to
// rate without filling the channel, even if the channel's open legs do the same.
func (c *channel) admits(x *crossing, rate float64) bool {
	if c.unshared {
		return rate < c.capacity
	}
	return !c.settled && c.load.value()-x.load()+float64(rate*float64(x.legs+c.own+c.risers)) < c.capacity
}

// isIdle reports whether listening has cost the channel as much as relaxing and
// tightening would. Waiting so long makes those cost a constant for each change.
func (c *channel) isIdle() bool { return int(c.idle) > 8*len(c.crossings)+8 }

// relax hands out a channel's spare bandwidth as allowances, in equal parts. No group
// on it may be rising. This is why a change on a busy backbone does not visit a
// thousand half-empty host links.
func (c *channel) relax() {
	var legs int32
	for _, x := range c.crossings {
		legs += x.legs
	}
	extra := max(0, c.load.shortOf(c.capacity)) / float64(legs)
	for _, x := range c.crossings {
		allowance := x.group.members.Rate() + extra
		if c.unshared {
			allowance = c.capacity
		}
		x.unwatch()
		x.group.allowed.Push(pq.Item[*crossing]{Key: allowance, Value: x, Handle: &x.allowance})
	}
	c.relaxed, c.idle = true, 0
}

// tighten withdraws the channel's allowances, if it has given any.
func (c *channel) tighten() {
	if !c.relaxed {
		return
	}
	c.relaxed, c.load, c.fastest = false, sum{}, 0
	for _, x := range c.crossings {
		x.group.allowed.Remove(&x.allowance)
		x.watch()
		x.count()
	}
}

// headroom returns the rate up to which a group need not ask the relaxed channels.
func (c *channel) headroom() float64 {
	if c.allowed.Len() == 0 {
		return math.Inf(1)
	}
	return c.allowed.First().Key
}
