package batch

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// nodesToServe is the nodes that may be able to start a job of their own queues. It spares a broker with
// a queue for each node a look at them all.
type nodesToServe struct {
	loads  brokers.LoadWatch
	nodes  []*node
	listed map[*node]bool
}

func (s *nodesToServe) add(n *node) {
	if s.listed == nil {
		s.listed = map[*node]bool{}
	}
	if n != nil && !s.listed[n] && n.free() > 0 {
		s.listed[n], s.nodes = true, append(s.nodes, n)
	}
}

// serve calls a function, the fastest first, for each node with a free core that has been added or may have more room. The
// function reports whether a job still waits there. Such a node is served in the next turn too, as it may wait for others.
func (s *nodesToServe) serve(c *cluster, start func(*node) (waits bool)) {
	changed, known := s.loads.Changed(c.view)
	for _, host := range changed {
		s.add(c.nodeOf(host))
	}
	for i := 0; (!known || c.toggled) && i < len(c.nodes); i++ {
		s.add(&c.nodes[i])
	}
	slices.SortFunc(s.nodes, func(a, b *node) int {
		return cmp.Or(cmp.Compare(b.pool.speed, a.pool.speed), a.host.Index()-b.host.Index())
	})
	s.nodes = slices.DeleteFunc(s.nodes, func(n *node) bool {
		if start(n) && n.free() > 0 {
			return false
		}
		delete(s.listed, n)
		return true
	})
}

// vacant yields the pool's nodes that have a free core.
func (p *pool) vacant() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		for i := p.roomy.Next(0); i >= 0; i = p.roomy.Next(i + 1) {
			if n := p.nodes[i]; n.free() > 0 && !yield(n) {
				return
			}
		}
	}
}
