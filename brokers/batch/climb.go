package batch

import (
	"math/rand/v2"
	"slices"
)

// A climber chooses the slots of jobs that each core is to serve in a given order.
//
// It sweeps over the jobs, and moves each request to the slot that most shortens the longest chain
// of jobs through its own; on a tie, the longest chain through the slot. That never lengthens the
// makespan, and every move that would shorten it is such a one. It stops when a sweep gains nothing.
// Knowing how long each core is busy before the job (its head) and after it (its tail), it weighs
// a move in constant time.
type climber struct {
	*cluster
	climbs    []climb
	random    *rand.Rand
	earliest  bool
	firstCore map[*node]int

	moves        int // left
	bound, least float64

	// By core.
	free, head, tail []float64
	claimed          []bool
}

func newClimber(books *cluster, moves int, random *rand.Rand, earliest bool) *climber {
	c := &climber{cluster: books, random: random, earliest: earliest, firstCore: map[*node]int{}, moves: moves, least: never}
	ends := map[*node][]float64{}
	for _, j := range c.jobs {
		for _, s := range j.shares {
			ends[s.node] = append(ends[s.node], slices.Repeat([]float64{j.end}, s.cores)...)
		}
	}
	for i := range c.nodes {
		n := &c.nodes[i]
		times := slices.Concat(ends[n], slices.Repeat([]float64{n.foreign.end}, n.foreign.Cores), slices.Repeat([]float64{c.now}, n.cores))[:n.cores]
		slices.Sort(times)
		c.firstCore[n], c.free = len(c.free), append(c.free, times...)
	}
	c.head, c.tail, c.claimed = make([]float64, len(c.free)), make([]float64, len(c.free)), make([]bool, len(c.free))
	return c
}

// spent reports whether the moves are used up, or no plan could be better than one found.
func (c *climber) spent() bool { return c.moves <= 0 || c.least <= c.bound }

// climb returns when the last job ends, and leaves the jobs with their slots and starts.
func (c *climber) climb(order []int) float64 {
	place := c.placeAnywhere
	if c.earliest {
		place = c.placeEarliest
	}
	end := c.sweep(order, place)
	for before := never; end < before && c.moves > 0; {
		c.findTails(order)
		before, end = end, c.sweep(order, c.improve)
	}
	c.least = min(c.least, end)
	return end
}

// sweep lets each job choose its slots, and times it. It returns when the last ends.
func (c *climber) sweep(order []int, choose func(*climb)) (last float64) {
	copy(c.head, c.free)
	for _, i := range order {
		j := &c.climbs[i]
		choose(j)
		span := c.spanOf(j, -1)
		for j.start = -never; j.start < span.head; {
			j.start = span.head
			for _, s := range j.slots {
				span.head = s.node.pool.clearFrom(span.head, span.length)
			}
		}
		fill(c.head, j, j.start+span.length)
		last = max(last, j.start+span.length+j.slots[0].stageOut)
	}
	return last
}

func (c *climber) findTails(order []int) {
	clear(c.tail)
	for _, i := range slices.Backward(order) {
		j := &c.climbs[i]
		for request, s := range j.slots {
			copy(j.after[request*j.unit():], c.tail[s.core:s.core+j.unit()])
		}
		span := c.spanOf(j, -1)
		fill(c.tail, j, span.length+span.tail)
	}
}

func fill(times []float64, j *climb, time float64) {
	for _, s := range j.slots {
		for core := range j.unit() {
			times[s.core+core] = time
		}
	}
}

// A span is the longest chain of jobs through some slots.
type span struct{ head, length, tail float64 }

func (s span) total() float64 { return s.head + s.length + s.tail }

func (s span) with(other span) span {
	return span{later(s.head, other.head), later(s.length, other.length), later(s.tail, other.tail)}
}

// later is max without the care for NaN, which costs much here.
func later(a, b float64) float64 {
	if a < b {
		return b
	}
	return a
}

// spanAt counts the way home of the job's files as a tail of its lead.
func (c *climber) spanAt(s *slot, cores int, leads bool) span {
	at := span{c.head[s.core], s.estimate, c.tail[s.core]}
	if cores > 1 {
		at.head, at.tail = latest(c.head, s.core, cores), latest(c.tail, s.core, cores)
	}
	if leads && at.tail < s.stageOut {
		at.tail = s.stageOut
	}
	return at
}

// spanOf returns that of a job's slots, but for one request's.
func (c *climber) spanOf(j *climb, except int) (all span) {
	for request := range j.slots {
		if request != except {
			all = all.with(c.spanAt(&j.slots[request], j.unit(), request == 0))
		}
	}
	return all
}

func (c *climber) improve(j *climb) {
	unit := j.unit()
	for request, s := range j.slots {
		copy(c.tail[s.core:s.core+unit], j.after[request*unit:])
	}
	c.claim(j, true)
	for request := 0; request < len(j.slots) && c.moves > 0; request++ {
		best, others := j.slots[request], c.spanOf(j, request)
		c.claimed[best.claim] = false
		own := c.spanAt(&best, unit, request == 0)
		shortest, alone := others.with(own).total(), own.total()
		for i := range j.group {
			s := &j.group[i]
			if !c.allows(j, request, s) {
				continue
			}
			own = c.spanAt(s, unit, request == 0)
			if total := others.with(own).total(); total < shortest || total == shortest && own.total() < alone {
				best, shortest, alone = *s, total, own.total()
			}
		}
		j.slots[request], c.claimed[best.claim], c.moves = best, true, c.moves-len(j.group)
	}
	c.claim(j, false)
}
