package network

import (
	"math"

	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/sim"
)

// A channelTable makes channels on first use, and finds them again. Links may be
// numbered far apart, so only the first resources are found by index.
type channelTable struct {
	first  [128]*channel
	others map[Resource]*channel
	pool   pool.Pool[channel]
	finish func(*Flow)
}

// appendCrossed appends what a route competes for, which leaves out the links that
// cannot hold a flow back.
func (t *channelTable) appendCrossed(crossed []*channel, route []Hop, topology *Topology, kernel *sim.Kernel) []*channel {
	for _, hop := range route {
		if topology.ample != nil && topology.ample(hop.Link) {
			continue
		}
		link := topology.unnamed(hop.Link)
		if math.IsInf(link.Bandwidth, 1) {
			continue
		}
		r := hop.resource(link)
		c := t.find(r)
		if c == nil {
			c = t.add(r, link, kernel)
		}
		crossed = append(crossed, c)
	}
	return crossed
}

func (t *channelTable) isFirst(r Resource) bool { return 0 <= r && int(r) < len(t.first) }

func (t *channelTable) find(r Resource) *channel {
	if t.isFirst(r) {
		return t.first[r]
	}
	return t.others[r]
}

func (t *channelTable) add(r Resource, link wire, kernel *sim.Kernel) *channel {
	c := t.pool.Take()
	c.id, c.capacity, c.unshared = t.pool.Made(), link.Bandwidth, link.Sharing == Unshared
	c.watched, c.crossings = c.firstWatched[:0], c.firstCrossings[:0]
	c.members.Init(kernel, t.finish)
	c.members.Use(c.firstMembers[:])
	switch {
	case t.isFirst(r):
		t.first[r] = c
	case t.others == nil:
		t.others = map[Resource]*channel{r: c}
	default:
		t.others[r] = c
	}
	return c
}
