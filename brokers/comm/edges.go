package comm

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A cut divides a broadcast's hosts into those that sends have reached, and the rest.
type cut struct {
	broadcast *brokers.Broadcast
	reached   []bool
	free      []float64 // when a host that is reached can make its next send
	nearest   [][]int   // by host, once asked for: the others by rising time; some are reached
	times     []float64 // scratch
	sends     []brokers.Send
}

func newCut(b *brokers.Broadcast) *cut {
	n := b.NumHosts()
	c := &cut{broadcast: b, reached: make([]bool, n), free: make([]float64, n), nearest: make([][]int, n), times: make([]float64, n)}
	c.reached[0] = true
	return c
}

func (c *cut) done() bool { return len(c.sends) == len(c.reached)-1 }

func (c *cut) add(s brokers.Send) {
	end := c.free[s.From] + c.broadcast.Time(s.From, s.To)
	c.sends, c.reached[s.To], c.free[s.From], c.free[s.To] = append(c.sends, s), true, end, end
}

// cheapestFrom returns the other host, not yet reached, to which one sends quickest. There
// must be one. Ties go to the earlier.
func (c *cut) cheapestFrom(from int) int {
	if c.nearest[from] == nil {
		others := slices.DeleteFunc(count(len(c.reached)), func(to int) bool { return to == from || c.reached[to] })
		for _, to := range others {
			c.times[to] = c.broadcast.Time(from, to)
		}
		c.nearest[from] = byTime(others, c.times)
	}
	for c.reached[c.nearest[from][0]] {
		c.nearest[from] = c.nearest[from][1:]
	}
	return c.nearest[from][0]
}

// growByEdges always adds the edge across the cut that has the least score, which for one sender
// must rise with the time. Ties go to the earlier sender, then the earlier receiver.
func growByEdges(b *brokers.Broadcast, score func(free, time float64) float64) []brokers.Send {
	c := newCut(b)
	for !c.done() {
		best, least := brokers.Send{From: unassigned}, 0.0
		for from, reached := range c.reached {
			if !reached {
				continue
			}
			to := c.cheapestFrom(from)
			if s := score(c.free[from], b.Time(from, to)); best.From == unassigned || s < least {
				best, least = brokers.Send{From: from, To: to}, s
			}
		}
		c.add(best)
	}
	return c.sends
}

const fefDetails = `Fastest edge first, however busy the sender. Source: Bhat, Raghavendra and Prasanna, "Efficient
Collective Communication in Distributed Heterogeneous Systems", ICDCS 1999.`

// fef gives ties to the earlier sender, then the earlier receiver. For n hosts it takes O(n² log n) time.
func fef(b *brokers.Broadcast) []brokers.Send {
	return growByEdges(b, func(_, time float64) float64 { return time })
}

const ecefDetails = `Earliest completing edge first. Source: Bhat et al. (see fef).`

// ecef has the ties and the cost of [fef].
func ecef(b *brokers.Broadcast) []brokers.Send {
	return growByEdges(b, func(free, time float64) float64 { return brokers.Rounded(free + time) })
}
