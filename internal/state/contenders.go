package state

import (
	"math"
	"slices"
)

// A finishSearch collects the hosts that finish a task within rounding of the soonest.
type finishSearch struct {
	index       *hostIndex
	platform    []Host
	work        float64
	start       func(*hostBound) float64
	finish      func(host int) float64
	hosts       []int
	soonest     float64
	leader      hostBound // of a host that has met its bound; no later host can beat it that starts no sooner and is no faster
	leaderStart float64
}

// Contenders returns, in rising order, hosts that are up, among which is the first that finishes so much work soonest, however a
// caller rounds to twelve digits or more. Finish must give the time on a host, which starts no sooner than ready.
// They include every host within 2⁻³⁶ of the soonest, unless an earlier one of them is no more than 2⁻⁴⁹ later.
// It takes O(log m) time for m hosts of a few speeds, unless the task is kept from most of the best.
func (r *Run) Contenders(ready, work float64, finish func(host int) float64) []int {
	now := r.Now()
	return r.contenders(work, func(b *hostBound) float64 { return max(ready, b.free, now+b.wake) }, finish)
}

// Quickest is [Run.Contenders] for the run time alone, however busy a host is.
func (r *Run) Quickest(work float64, time func(host int) float64) []int {
	return r.contenders(work, func(*hostBound) float64 { return 0 }, time)
}

func (r *Run) contenders(work float64, start func(*hostBound) float64, finish func(host int) float64) []int {
	c := finishSearch{index: r.currentIndex(), platform: r.hosts, work: work, start: start, finish: finish, soonest: math.Inf(1), leader: noHost}
	c.descend(1)
	slices.Sort(c.hosts)
	return c.hosts
}

func (c *finishSearch) bound(node int) float64 {
	if b := &c.index.nodes[node]; !math.IsInf(b.pace, 1) {
		return c.start(b) + c.work*b.pace
	}
	return math.Inf(1)
}

func (c *finishSearch) descend(node int) {
	const slack = 1 + 0x1p-36
	b, bound := &c.index.nodes[node], c.bound(node)
	switch {
	case math.IsInf(bound, 1) || bound > c.soonest*slack:
	case b.first > c.leader.first && c.start(b) >= c.leaderStart && (b.pace >= c.leader.pace || c.work == 0):
	case 2*node >= len(c.index.nodes):
		finish := c.finish(b.first)
		if c.soonest = min(c.soonest, finish); finish > c.soonest*slack {
			return
		}
		// The bound again, but rounded as an estimate is: a host that is late by a last bit cannot stand for others.
		h := &c.platform[b.first]
		c.hosts = append(c.hosts, b.first)
		if finish <= c.start(b)+float64(c.work/h.Speed*h.restingStretch()) {
			c.leader, c.leaderStart = *b, c.start(b)
		}
	case c.bound(2*node+1) < c.bound(2*node):
		c.descend(2*node + 1)
		c.descend(2 * node)
	default:
		c.descend(2 * node)
		c.descend(2*node + 1)
	}
}
