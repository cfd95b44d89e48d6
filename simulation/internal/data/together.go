package data

import "github.com/gridloom/gridloom/network"

// A Part is what one source sends of a transfer that draws on several.
type Part struct {
	Transfer *Transfer
	Src      int
	Owner    Owner
}

// SendTogether starts parts that share some bytes, so that all end together. Each has a route, and none is from or to a VM.
func (s *Transfers) SendTogether(parts []Part, dst int, bytes float64) {
	if len(parts) == 1 {
		s.Send(parts[0].Transfer, parts[0].Src, dst, bytes, parts[0].Owner)
		return
	}
	srcs, receivers, ends := make([]int, len(parts)), make([]network.Receiver, len(parts)), make([]strandEnd, len(parts))
	for i, p := range parts {
		srcs[i], receivers[i] = p.Src, &ends[i]
	}
	strands, _ := s.c.Network.StartTogether(srcs, dst, bytes, receivers)
	for i, p := range parts {
		ends[i] = strandEnd{p, &strands[i]}
		s.track(p.Transfer, &strands[i], p.Src, dst, bytes, p.Owner)
	}
}

// A strandEnd gives a part its bytes, which are known only once it is delivered.
type strandEnd struct {
	Part
	strand *network.Strand
}

// Delivered implements [network.Receiver].
func (e *strandEnd) Delivered(route []network.Hop) {
	e.Transfer.bytes = e.strand.Moved()
	e.Owner.Delivered(route)
}

// Prospect is that of the network.
func (s *Transfers) Prospect(src, dst int) network.Path { return s.c.Network.Prospect(src, dst) }

// JointPath is that of the network.
func (s *Transfers) JointPath(srcs []int, dst int) network.Path {
	return s.c.Network.JointPath(srcs, dst)
}
