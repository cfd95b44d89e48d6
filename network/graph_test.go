package network_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
)

// plainRoute tries all walks of a given length, in the order of their links.
func plainRoute(edges []network.Edge, src, dst, length int) ([]network.Hop, bool) {
	if length == 0 {
		return nil, src == dst
	}
	for id, e := range edges {
		if e.From != src && e.To != src {
			continue
		}
		if rest, ok := plainRoute(edges, e.From+e.To-src, dst, length-1); ok {
			return append([]network.Hop{{Link: id, Reverse: e.From != src}}, rest...), true
		}
	}
	return nil, false
}

func TestGraphRoutesMatchExhaustiveSearch(t *testing.T) {
	const nodes = 6
	proptest.Check(t, 500, func(t *rapid.T) {
		node := rapid.IntRange(0, nodes-1)
		edges := make([]network.Edge, rapid.IntRange(0, 9).Draw(t, "edges"))
		for i := range edges {
			edges[i] = network.Edge{From: node.Draw(t, "from"), To: node.Draw(t, "to")}
		}
		src, dst := node.Draw(t, "src"), node.Draw(t, "dst")
		var want []network.Hop
		connected := false
		for length := 0; length < nodes && !connected; length++ {
			want, connected = plainRoute(edges, src, dst, length)
		}
		if got, ok := network.Graph(nodes, edges).AppendRoute(nil, src, dst); ok != connected || !slices.Equal(got, want) {
			t.Fatalf("got %v %v, want %v %v", got, ok, want, connected)
		}
	})
}

func TestPaths(t *testing.T) {
	names, each := []string{"a", "b", "c"}, network.Link{Bandwidth: 10, Latency: 1}
	for name, c := range map[string]struct {
		topology *network.Topology
		dst      int
		want     float64
	}{
		"a star has two links on a route": {network.Star(names, each), 0, 12},
		"a complete graph has one":        {network.Complete(names, each), 0, 11},
		"a move inside a host is free":    {network.Star(names, each), 2, 0},
		"unless there is a loopback":      {network.Star(names, each).WithLoopback(50), 2, 2},
		"that has a limit":                {network.Star(names, each).WithLoopback(math.Inf(1)), 2, 0},
	} {
		route, _ := c.topology.AppendRoute(nil, 2, c.dst)
		if got := c.topology.Path(route).Time(100); got != c.want {
			t.Errorf("%s: got %v s, want %v", name, got, c.want)
		}
	}
}
