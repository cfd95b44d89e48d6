package engine

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/ledger"
	"github.com/gridloom/gridloom/network"
)

// carrier takes every transfer to the network, and keeps the books of the hosts and
// stores at its ends.
type carrier struct {
	*world
	written, read []float64 // by store
	unlimited     float64   // bytes that have gone between two hosts or stores with nothing to slow them
	charges       []float64 // by host; nil if none has a price for transfers
}

func (c *carrier) init(w *world) {
	stores := w.board.Platform.Stores()
	c.world, c.written, c.read = w, make([]float64, len(stores)), make([]float64, len(stores))
	for i := range stores {
		if stores[i].Power != nil {
			w.ledger.Meter(w.board.Endpoint(i), stores[i].Tariff)
		}
	}
	for i := 0; i < len(w.board.Hosts) && c.charges == nil; i++ {
		if w.board.Hosts[i].TransferPrice != nil {
			c.charges = make([]float64, len(w.board.Hosts))
		}
	}
}

// isFree reports whether a move stays inside a host that has no loopback, and so is no transfer.
func (c *carrier) isFree(src, dst int) bool {
	return src == dst && c.board.Paths.Between(src, dst) == network.Path{Bandwidth: math.Inf(1)}
}

// send starts a transfer, for which a job pays unless it is nil. A VM's transfers are those of the host that carries it.
func (c *carrier) send(src, dst int, bytes float64, payer *job, receiver network.Receiver) error {
	c.ledger.Reach(c.kernel.Now())
	c.occupy(src, dst, +1)
	c.switches.holdOutputs(src, +1)
	from, to := c.board.Node(src), c.board.Node(dst)
	for _, end := range [...]int{from, to} {
		if end < len(c.charges) && from != to {
			price := c.board.TransferPrice(end, bytes)
			if c.charges[end] += price; payer != nil {
				c.recorder.pay(payer, price)
			}
		}
	}
	return c.network.Send(from, to, bytes, receiver)
}

func (c *carrier) delivered(src, dst int, bytes, start float64, route []network.Hop) {
	topology := c.board.Platform.Topology()
	limits := func(hop network.Hop) bool { return !math.IsInf(topology.Link(hop.Link).Bandwidth, 1) }
	if c.board.Node(src) != c.board.Node(dst) && !slices.ContainsFunc(route, limits) {
		c.unlimited += bytes
	}
	c.recorder.transfer(bytes, start)
	c.ledger.Reach(c.kernel.Now())
	c.occupy(src, dst, -1)
	if hosts := len(c.board.Hosts); max(src, dst) >= hosts && src != dst {
		if src >= hosts {
			c.read[src-hosts] += bytes
		}
		if dst >= hosts {
			c.written[dst-hosts] += bytes
		}
	}
	c.switches.holdOutputs(src, -1)
}

func (c *carrier) occupy(src, dst, change int) {
	if max(src, dst) >= len(c.board.Hosts) {
		c.occupyStores(src, dst, change)
	}
}

func (c *carrier) occupyStores(src, dst, change int) {
	for _, end := range [...]int{src, dst} {
		if store := end - len(c.board.Hosts); store >= 0 {
			if now := c.kernel.Now(); c.ledger.Due(end, now) {
				c.ledger.Read(end, now, c.reading(store))
			}
			c.board.Stores[store].Transfers += change
		}
	}
}

func (c *carrier) reading(store int) ledger.Reading {
	r := ledger.Reading{Busy: float64(min(1, c.board.Stores[store].Transfers))}
	if curve := c.board.Platform.Stores()[store].Power; curve != nil {
		r.Draw = curve.At(r.Busy)
	}
	return r
}
