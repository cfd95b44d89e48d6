package brokers

import "github.com/gridloom/gridloom/network"

// Network returns the run's network model.
func (p *Problem) Network() network.Model { return p.run.Network() }

// MoveTime estimates how long bytes take straight from one host to another, with the route
// to themselves. Latency and overheads count. It is +Inf if there is no route.
func (p *Problem) MoveTime(bytes float64, from, to int) float64 { return p.moveTime(bytes, from, to) }

// Route returns the links from one host to another, and whether there is a route.
func (p *Problem) Route(from, to int) ([]network.Hop, bool) {
	return p.run.Platform().Topology().AppendRoute(nil, from, to)
}

// Link describes a link of a [Problem.Route].
func (p *Problem) Link(hop network.Hop) network.Link {
	return p.run.Platform().Topology().Link(hop.Link)
}

// Overheads returns the seconds that the host adds to each transfer that it sends, and receives.
func (h Host) Overheads() (send, receive float64) { return h.h.SendOverhead, h.h.ReceiveOverhead }
