package simgrid

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
)

const bypassed = `<platform version="4.1"><zone id="all" routing="Full">
<zone id="p" routing="Full"><host id="a" speed="1f"/><host id="b" speed="1f"/><link id="slow" bandwidth="1Bps"/><link id="fast" bandwidth="2Bps"/>
  <route src="a" dst="b"><link_ctn id="slow"/></route><bypassRoute src="a" dst="b"><link_ctn id="fast"/></bypassRoute></zone>
<cluster id="c" prefix="n" suffix="" radical="0" speed="1f" bw="1Bps" lat="0s" router_id="r"/>
<link id="wan" bandwidth="1Bps"/><link id="short" bandwidth="1Bps"/>
<zoneRoute src="p" dst="c" gw_src="a" gw_dst="r"><link_ctn id="wan"/></zoneRoute>
<bypassZoneRoute src="p" dst="c" gw_src="a" gw_dst="r"><link_ctn id="short"/></bypassZoneRoute>
</zone></platform>`

const (
	clusterStart     = `<platform version="4.1"><cluster id="c" prefix="" suffix="" speed="1f" bw="1Bps" lat="0s" `
	torusCluster     = clusterStart + `radical="0-11" topology="TORUS" topo_parameters="4,3"/></platform>`
	fatTreeCluster   = clusterStart + `radical="0-3" topology="FAT_TREE" topo_parameters="2;2,2;1,2;1,2"/></platform>`
	dragonflyCluster = clusterStart + `radical="0-7" topology="DRAGONFLY" topo_parameters="2,1;2,1;2,1;1"/></platform>`
)

// graph is a zone of hosts 0 to n-1. Each edge {from, to, length} is a one-way route
// that crosses a link of its own so many times.
func graph(routing string, n int, edges ...[3]int) string {
	var links, routes []byte
	for _, e := range edges {
		links = fmt.Appendf(links, `<link id="%d-%d" bandwidth="1Bps"/>`, e[0], e[1])
		routes = fmt.Appendf(routes, `<route src="%d" dst="%d" symmetrical="NO">%s</route>`,
			e[0], e[1], strings.Repeat(fmt.Sprintf(`<link_ctn id="%d-%d"/>`, e[0], e[1]), e[2]))
	}
	return fmt.Sprintf(`<platform version="4.1"><zone id="z" routing="%s">%s%s%s</zone></platform>`,
		routing, repeat(`<host id="%d" speed="1f"/>`, n), links, routes)
}

// square has two ways from 0 to 3. Host 1 is declared first, but 2 is mentioned first.
func square(routing string) string {
	return graph(routing, 4, [3]int{0, 2, 1}, [3]int{0, 1, 1}, [3]int{1, 3, 1}, [3]int{2, 3, 1})
}

// routeOf names the links, with a ' on those crossed in reverse.
func routeOf(platform *entities.Platform, src, dst int) string {
	route, found := platform.Topology().AppendRoute(nil, src, dst)
	if !found {
		return "none"
	}
	names := make([]string, len(route))
	for i, hop := range route {
		names[i] = platform.Topology().Link(hop.Link).Name
		if hop.Reverse {
			names[i] += "'"
		}
	}
	return strings.Join(names, " ")
}

func TestRoutes(t *testing.T) {
	for _, c := range []struct{ text, src, dst, want string }{
		{grid, "a", "b", "two one"},
		{grid, "b", "a", "one two'"},
		{grid, "b", "b", "one"},
		{grid, "n1.x", "n1.x", "__loopback__"},
		{grid, "n7.x", "n1.x", "c_link_7 c_backbone c_link_1'"},
		{grid, "a", "n1.x", "two' wan c_backbone c_link_1'"},
		{grid, "n1.x", "a", "c_link_1 c_backbone wan two'"},
		{grid, "b", "k1", "one wan c_backbone c_link_2' far hl bb link_k1'"},
		{grid, "k1", "h", "link_k1 bb hl"},
		{grid, "k1", "b", "none"},
		{version3, "n0", "n1", "c_link_0_limiter c_link_0 c_link_1' c_link_1_limiter"},
		{version3, "a", "n1", "l c_link_1' c_link_1_limiter"},
		{bypassed, "a", "b", "fast"},
		{bypassed, "b", "a", "slow"},
		{bypassed, "b", "n0", "slow short c_link_0'"},
		{bypassed, "n0", "b", "c_link_0 wan fast"},
		{square("Full"), "0", "3", "none"},
		{square("Floyd"), "0", "3", "0-1 1-3"},
		{square("Dijkstra"), "0", "3", "0-2 2-3"},
		{square("DijkstraCache"), "3", "0", "none"},
		{torusCluster, "0", "11", "c_link_from_3_to_0' c_link_from_11_to_3'"},
		{torusCluster, "3", "1", "c_link_from_3_to_0 c_link_from_0_to_1"},
		{torusCluster, "2", "0", "c_link_from_1_to_2' c_link_from_0_to_1'"},
		{fatTreeCluster, "0", "1", "c_level_0_node_0_port_0 c_level_0_node_1_port_0'"},
		{fatTreeCluster, "0", "3", "c_level_0_node_0_port_0 c_level_1_node_0_port_3 c_level_1_node_1_port_1' c_level_0_node_3_port_0'"},
		{dragonflyCluster, "2", "7", "c_link_2 c_green_link_1 c_black_link_1' c_blue_link_0 c_green_link_2 c_black_link_3 c_link_7'"},
	} {
		platform := mustRead(t, c.text)
		src, _ := platform.Find(c.src)
		dst, _ := platform.Find(c.dst)
		if got := routeOf(platform, src, dst); got != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.src, c.dst, got, c.want)
		}
	}
}

// floydWarshall is the textbook algorithm, on the names of the links.
func floydWarshall(n int, edges [][3]int) [][]string {
	paths := make([][]string, n*n)
	for _, e := range edges {
		paths[e[0]*n+e[1]] = slices.Repeat([]string{fmt.Sprintf("%d-%d", e[0], e[1])}, e[2])
	}
	for via := range n {
		for pair, old := range paths {
			first, second := paths[pair/n*n+via], paths[via*n+pair%n]
			if first != nil && second != nil && (old == nil || len(first)+len(second) < len(old)) {
				paths[pair] = slices.Concat(first, second)
			}
		}
	}
	return paths
}

func TestFloydMatchesPlainTwin(t *testing.T) {
	const n = 8
	proptest.Check(t, 300, func(rt *rapid.T) {
		var edges [][3]int
		for pair := range n * n {
			if length := rapid.SampledFrom([]int{0, 0, 0, 0, 1, 1, 2}).Draw(rt, "length"); length > 0 {
				edges = append(edges, [3]int{pair / n, pair % n, length})
			}
		}
		platform := mustRead(t, graph("Floyd", n, edges...))
		for pair, path := range floydWarshall(n, edges) {
			want := "none"
			if path != nil {
				want = strings.Join(path, " ")
			}
			if got := routeOf(platform, pair/n, pair%n); got != want && pair/n != pair%n {
				rt.Fatalf("%d to %d: got %q, want %q", pair/n, pair%n, got, want)
			}
		}
	})
}

func TestRoutingAllocatesNothing(t *testing.T) {
	for _, text := range []string{grid, peers, centres, bypassed, square("Floyd"), torusCluster, fatTreeCluster, dragonflyCluster} {
		platform, route := mustRead(t, text), make([]network.Hop, 0, 32)
		if n := testing.AllocsPerRun(10, func() { platform.Topology().AppendRoute(route, 0, len(platform.Hosts())-1) }); n > 0 {
			t.Errorf("%v allocations for a route in %s", n, text)
		}
	}
}

func TestRoutingIsSafeForConcurrentUse(t *testing.T) {
	platform := mustRead(t, square("Floyd"))
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if got := routeOf(platform, 0, 3); got != "0-1 1-3" {
				t.Errorf("got %q", got)
			}
		})
	}
	group.Wait()
}
