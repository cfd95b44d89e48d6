package batch

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/pq"
)

const conservativeDetails = `Every job gets the earliest reservation that delays no other. When a job ends early,
reservations move up in the order of the queue. Overruns make it slow, so use easy for a long log with noise. Source:
the usual statement of Mu'alem and Feitelson, "Utilization, Predictability, Workloads, and User Runtime Estimates in
Scheduling the IBM SP2 with Backfilling", IEEE TPDS 12(6), 2001.`

// newConservative returns the broker. In a compression each job moves to the earliest time that the others leave it,
// which is never a later one. That is done again at each end until nothing moves.
//
// Only a failure, an overrun or another broker's task can delay a reservation. Then, in the order of the queue, each
// job keeps its own if that still fits beside those before it, or gets a new one.
//
// With n jobs queued or running, an arrival takes O(n) at worst, and much less while no job ends early. A compression
// takes O(n) for each job that moves, and for each that has no walltime. For any other it looks only at the times that
// have been freed. An overrun has all n reservations made anew at each turn: it puts off those that follow it, and they
// the next, so a good share of them really move.
func newConservative(struct{}, *brokers.Env) (brokers.Broker, error) { return new(conservative), nil }

type conservative struct {
	cluster
	waiting []*job         // in order, with some that have left
	starts  pq.Queue[*job] // all that wait; those that need a repair start never
	loose   bool           // some job may be able to move forward
	chosen  [][]*pool      // scratch

	searchesAll bool // for tests: it makes no use of openings
}

// Decide implements [brokers.Broker].
func (c *conservative) Decide(view *brokers.View) error {
	c.update(view)
	for _, j := range c.dropped {
		if j.due.Queued() {
			c.starts.Remove(&j.due)
			j.release()
			j.leaveOpen(j.start)
			c.eased = true
		}
	}
	if len(c.ready)+c.starts.Len() == 0 {
		c.loose = false
		return nil
	}
	// A job that was interrupted must not be listed twice.
	back := slices.ContainsFunc(c.left, func(j *job) bool { return j.stage == queued })
	if back || len(c.waiting) > 2*c.starts.Len() {
		c.tidy()
	}
	splits := c.splits
	c.inspect()
	for _, j := range c.ready {
		c.admit(j)
	}
	if c.splits > splits {
		c.rebook(func(a, b *job) int { return cmp.Or(cmp.Compare(a.start, b.start), inOrder(a, b)) })
	}
	if c.upset = c.upset || back || c.starts.Len() > 0 && c.starts.First().Key < c.now; c.upset {
		c.enlist()
		c.rebook(inOrder)
	}
	if c.upset || c.toggled || c.splits > splits {
		for _, p := range c.pools {
			p.opened.add(c.now, never)
		}
	}
	if c.loose = c.loose || c.eased || c.upset; c.loose && (len(c.left) > 0 || c.eased || c.upset) {
		c.compress()
	}
	for _, j := range c.enlist() {
		view.StopIfCancelled()
		c.reserve(j, c.find(j, never))
	}
	for c.starts.Len() > 0 && c.starts.First().Key <= c.now {
		c.start(c.starts.Pop().Value)
	}
	// As a rule a reservation begins as something ends, which brings a turn.
	if c.running.Len() == 0 && c.starts.Len() > 0 {
		c.nextLook = min(c.nextLook, c.starts.First().Key)
	}
	c.wake(c.nextLook)
	return nil
}

func (c *conservative) tidy() {
	c.waiting = slices.DeleteFunc(c.waiting, func(j *job) bool { return j.stage != queued || !j.due.Queued() })
}

// enlist adds the jobs that have become ready to those that wait, and returns them, once.
func (c *conservative) enlist() (added []*job) {
	for _, j := range c.ready {
		at, _ := slices.BinarySearchFunc(c.waiting, j, inOrder)
		c.waiting = slices.Insert(c.waiting, at, j)
		c.reserve(j, booking{start: never})
	}
	added, c.ready = c.ready, c.ready[:0]
	return added
}

// reserve has a job that holds nothing hold a booking.
func (c *conservative) reserve(j *job, found booking) {
	if j.due.Queued() {
		c.starts.Remove(&j.due)
	}
	j.book(found)
	c.starts.Push(pq.Item[*job]{Key: j.start, Tie: j.serial, Value: j, Handle: &j.due})
}

func (c *conservative) compress() {
	c.tidy()
	c.loose = false
	for _, p := range c.pools {
		p.opened.age(c.now)
	}
	for _, j := range c.waiting {
		if j.start == c.now {
			continue
		}
		sites := c.sites
		if j.kind.fixed && j.start < never && !c.searchesAll { // other estimates change with the hosts' pace
			sites = c.promising(j)
		} else if !c.searchesAll {
			sites = c.withRoomBefore(j)
		}
		if len(sites) > 0 {
			c.advance(j, sites)
		}
	}
}

// advance moves a job to the earliest booking at some sites, if that is earlier than its own.
func (c *conservative) advance(j *job, sites [][]*pool) {
	j.release()
	found := c.findAmong(sites, j, j.start)
	if found.start >= j.start {
		j.hold()
		return
	}
	if slices.Equal(j.parts, found.parts) {
		j.leaveOpen(max(j.start, found.end))
	} else {
		j.leaveOpen(j.start)
	}
	c.reserve(j, found)
	c.loose = true
}

// rebook makes all reservations anew, in some order. After pools have split, the order of their
// starts lets each keep its time, as the cores that are free then stay free.
func (c *conservative) rebook(order func(a, b *job) int) {
	c.tidy()
	for _, j := range c.waiting {
		j.release()
	}
	for _, j := range slices.SortedFunc(slices.Values(c.waiting), order) {
		if parts, fits := c.keep(j); fits {
			j.parts = parts
			j.hold()
		} else {
			c.reserve(j, c.find(j, never))
		}
	}
}

// keep returns the parts of a job's booking in the present pools, if it still fits.
func (c *conservative) keep(j *job) (parts []part, fits bool) {
	if j.start < c.now || j.start == never {
		return nil, false
	}
	for _, old := range j.parts {
		heirs := []*pool{old.pool}
		if old.pool.nodes[0].pool != old.pool {
			heirs = heirs[:0]
			for _, n := range old.pool.nodes {
				if n == n.pool.nodes[0] {
					heirs = append(heirs, n.pool)
				}
			}
		}
		missing := old.cores
		for _, p := range heirs {
			if cores := min(missing, p.offerFor(j, j.start, j.length)); cores > 0 {
				parts, missing = append(parts, part{p, cores}), missing-cores
			}
		}
		if missing > 0 {
			return nil, false
		}
	}
	return parts, true
}
