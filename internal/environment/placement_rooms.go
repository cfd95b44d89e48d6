package environment

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// A roomCache keeps, for a turn, whether hosts have room for tasks that ask for one countable resource. To find that out a host
// packs its GPUs anew, and yet the answer depends only on the amounts, and changes only when the host is given a task.
type roomCache struct {
	byDemand map[roomDemand][]roomAnswer // by host
	atHand   []roomAnswer                // nil if those of the task at hand are not kept
	given    []int32                     // by host: how many tasks it has had, counted from 1
}

type roomDemand struct {
	brokers.Amounts
	resource.Count
}

type roomAnswer struct {
	given   int32 // as it was then
	hasRoom bool
}

func (c *roomCache) forget() { clear(c.byDemand) }

// open makes a task the one at hand.
func (c *roomCache) open(task brokers.Task, hosts int) {
	const mostAnswers = 1 << 20
	c.atHand = nil
	if len(task.Resources()) != 1 || task.Spread() {
		return
	}
	if c.byDemand == nil {
		c.byDemand, c.given = map[roomDemand][]roomAnswer{}, slices.Repeat([]int32{1}, hosts)
	}
	demand := roomDemand{task.Amounts(task.Cores()), task.Resources()[0]}
	if c.atHand = c.byDemand[demand]; c.atHand == nil && len(c.byDemand)*hosts < mostAnswers {
		c.atHand = make([]roomAnswer, hosts)
		c.byDemand[demand] = c.atHand
	}
}

// has is [brokers.Host.HasRoom] for the task at hand.
func (c *roomCache) has(task brokers.Task, host brokers.Host, cores int) bool {
	if c.atHand == nil {
		return host.HasRoom(task, cores)
	}
	answer, given := &c.atHand[host.Index()], c.given[host.Index()]
	if answer.given != given {
		*answer = roomAnswer{given, host.HasRoom(task, cores)}
	}
	return answer.hasRoom
}

// change notes that hosts have been given a task.
func (c *roomCache) change(shares []brokers.Share) {
	for i := 0; c.given != nil && i < len(shares); i++ {
		c.given[shares[i].Host.Index()]++
	}
}
