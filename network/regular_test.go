package network_test

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
)

func numberedEndpoints(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// crossed names the links of a route, with < before one that is crossed in reverse.
func crossed(topology *network.Topology, src, dst int) (names []string) {
	route, _ := topology.AppendRoute(nil, src, dst)
	for _, hop := range route {
		names = append(names, topology.Link(hop.Link).Name)
		if hop.Reverse {
			names[len(names)-1] = "<" + names[len(names)-1]
		}
	}
	return names
}

func requireSameRoutes(t *rapid.T, endpoints int, got *network.Topology, declared []network.Edge) {
	want := network.Graph(endpoints, declared)
	for src := range endpoints {
		for dst := range endpoints {
			if got, want := crossed(got, src, dst), crossed(want, src, dst); !slices.Equal(got, want) {
				t.Fatalf("from %d to %d: %v, want %v", src, dst, got, want)
			}
		}
	}
}

func TestLatticesRouteAsTheirDeclaredLinks(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		sizes, wrap := rapid.SliceOfN(rapid.IntRange(1, 6), 1, 3).Draw(t, "sizes"), rapid.Bool().Draw(t, "wrap")
		count := 1
		for _, size := range sizes {
			count *= size
		}
		var edges []network.Edge
		join := func(from, to int) {
			edges = append(edges, network.Edge{From: from, To: to, Link: network.Link{Name: strconv.Itoa(from) + "-" + strconv.Itoa(to)}})
		}
		stride := 1
		for _, size := range slices.Backward(sizes) {
			for from := range count {
				if from/stride%size < size-1 {
					join(from, from+stride)
				} else if wrap && size > 2 {
					join(from, from-(size-1)*stride)
				}
			}
			stride *= size
		}
		build := network.Mesh
		if wrap {
			build = network.Torus
		}
		requireSameRoutes(t, count, build(numberedEndpoints(count), sizes, network.Link{}), edges)
	})
}

func TestTreesRouteAsTheirDeclaredLinks(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		count, arity := rapid.IntRange(1, 30).Draw(t, "count"), rapid.IntRange(2, 5).Draw(t, "arity")
		var edges []network.Edge
		for names, first, level := numberedEndpoints(count), 0, 1; len(names) > 1; level++ {
			var above []string
			for i, name := range names {
				if i%arity == 0 {
					above = append(above, "switch"+strconv.Itoa(level)+"."+strconv.Itoa(len(above)+1))
				}
				edges = append(edges, network.Edge{From: first + i, To: first + len(names) + i/arity, Link: network.Link{Name: name}})
			}
			names, first = above, first+len(names)
		}
		requireSameRoutes(t, count, network.Tree(numberedEndpoints(count), arity, network.Link{}), edges)
	})
}

func TestDistancesHaveTheirClosedForms(t *testing.T) {
	each := network.Link{Bandwidth: 1, Latency: 1}
	apart := func(a, b int) int { return max(a-b, b-a) }
	around := func(a, b, size int) int { return min(apart(a, b), size-apart(a, b)) }
	for _, count := range []int{32, 1 << 14} { // the larger has no table of links
		names, columns := numberedEndpoints(count), count/4
		for name, c := range map[string]struct {
			topology *network.Topology
			links    func(a, b int) int
		}{
			"ring": {network.Torus(names, []int{count}, each), func(a, b int) int { return around(a, b, count) }},
			"mesh": {network.Mesh(names, []int{4, columns}, each), func(a, b int) int {
				return apart(a/columns, b/columns) + apart(a%columns, b%columns)
			}},
			"torus": {network.Torus(names, []int{4, columns}, each), func(a, b int) int {
				return around(a/columns, b/columns, 4) + around(a%columns, b%columns, columns)
			}},
			"hypercube": {network.Mesh(names, slices.Repeat([]int{2}, bits.Len(uint(count))-1), each), func(a, b int) int { return bits.OnesCount(uint(a ^ b)) }},
			"tree":      {network.Tree(names, 2, each), func(a, b int) int { return 2 * bits.Len(uint(a^b)) }},
			"fat-tree":  {network.FatTree(names, 4, each), func(a, b int) int { return 2 * ((bits.Len(uint(a^b)) + 1) / 2) }},
		} {
			step := 1 + count/64*13
			for a := 0; a < count; a += step {
				for b := 0; b < count; b += step {
					route, _ := c.topology.AppendRoute(nil, a, b)
					if got := c.topology.Path(route).Latency; got != float64(c.links(a, b)) {
						t.Fatalf("%s of %d: from %d to %d is %v links, want %d", name, count, a, b, got, c.links(a, b))
					}
				}
			}
		}
	}
}

func TestAFatTreeIsAsWideAsTheEndpointsBelow(t *testing.T) {
	topology := network.FatTree(numberedEndpoints(7), 2, network.Link{Bandwidth: 10})
	route, _ := topology.AppendRoute(nil, 0, 6)
	var widths []float64
	for _, hop := range route {
		widths = append(widths, topology.Link(hop.Link).Bandwidth)
	}
	// Up over 0, 0–1 and 0–3; down over 4–6, 6 alone, and 6.
	if want := []float64{10, 20, 40, 30, 10, 10}; !slices.Equal(widths, want) {
		t.Errorf("got %v, want %v", widths, want)
	}
	if !network.FatTree(numberedEndpoints(7), math.MaxInt, network.Link{}).Uniform() || topology.Uniform() {
		t.Error("only a tree of one switch is uniform")
	}
}

func TestATreeThatCannotNarrowIsRefused(t *testing.T) {
	names, each := numberedEndpoints(3), network.Link{Bandwidth: 1}
	for _, arity := range []int{1, 0, -2} {
		for _, tree := range []*network.Topology{network.Tree(names, arity, each), network.FatTree(names, arity, each)} {
			if err := tree.Check(3); err == nil || err.Error() != "a tree's arity must be at least 2, not "+strconv.Itoa(arity) {
				t.Errorf("with arity %d, got %v", arity, err)
			}
		}
	}
}
