package network_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

// The plain twin of a bundle is flows that never end, cut off when it is delivered. By then each has moved what its strand has, and all together the bytes.
func TestStrandsMoveAsEndlessFlowsDo(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		random, hosts := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand(), rapid.IntRange(3, 6).Draw(t, "hosts")
		model, bytes := rapid.SampledFrom([]network.Model{network.Fair, network.Ideal}).Draw(t, "model"), float64(rapid.IntRange(1, 100).Draw(t, "bytes"))
		links, routes := make([]network.Link, hosts), starRoutes{}
		for i := range links {
			links[i] = network.Link{Bandwidth: float64(8 * (1 + random.IntN(3))), Latency: float64(random.IntN(3)) / 2}
			if random.IntN(3) == 0 {
				links[i] = varying(random, links[i])
			}
		}
		topology, srcs := network.Routed(links, routes), random.Perm(hosts - 1)[:2+random.IntN(hosts-2)]
		var others [][4]int // source, destination, bytes and start
		for range random.IntN(6) {
			others = append(others, [4]int{random.IntN(hosts), random.IntN(hosts), random.IntN(30), random.IntN(6)})
		}
		begin := func(k *sim.Kernel) *network.Network {
			net := network.New(k, topology, model)
			for _, o := range others {
				k.After(float64(o[3]), func() { _ = net.Send(o[0], o[1], float64(o[2]), receiverFunc(func() {})) })
			}
			return net
		}

		var k, plain sim.Kernel
		var finishes []float64
		receivers := make([]network.Receiver, len(srcs))
		for i := range receivers {
			receivers[i] = receiverFunc(func() { finishes = append(finishes, k.Now()) })
		}
		strands, _ := begin(&k).StartTogether(srcs, hosts-1, bytes, receivers)
		k.Run()
		if len(finishes) != len(srcs) || finishes[0] != finishes[len(srcs)-1] {
			t.Fatalf("%d strands end at %v", len(srcs), finishes)
		}

		net, total := begin(&plain), 0.0
		for i, src := range srcs {
			flow, _ := net.Start(src, hosts-1, 1e4, receiverFunc(func() {}))
			plain.After(finishes[0], func() {
				moved, _ := flow.Cancel()
				total += moved
				if math.Abs(moved-strands[i].Moved()) > 1e-8 {
					t.Errorf("strand %d has moved %v bytes, want %v", i, strands[i].Moved(), moved)
				}
			})
		}
		plain.Run()
		if math.Abs(total-bytes) > 1e-8 {
			t.Fatalf("by %v the sources can send %v bytes, not %v", finishes[0], total, bytes)
		}
	})
}

// starRoutes gives each endpoint the link of its number.
type starRoutes struct{}

func (starRoutes) AppendRoute(route []network.Hop, src, dst int) ([]network.Hop, bool) {
	if src == dst {
		return route, true
	}
	return append(route, network.Hop{Link: src}, network.Hop{Link: dst, Reverse: true}), true
}

// The sources have 4 and 8 bytes a second, but the receiver only 10. The first takes 4 of those, and the second the other 6.
func TestAJointPathCountsASharedLinkOnce(t *testing.T) {
	topology := network.Routed([]network.Link{{Bandwidth: 4, Latency: 5}, {Bandwidth: 8}, {Bandwidth: 10}}, starRoutes{})
	for model, want := range map[network.Model]network.Path{network.Fair: {Latency: 2, Bandwidth: 10}, network.Ideal: {Latency: 20.0 / 12, Bandwidth: 12}} {
		if got := network.New(new(sim.Kernel), topology, model).JointPath([]int{0, 1}, 2); got != want {
			t.Errorf("model %d: got %+v, want %+v", model, got, want)
		}
	}
}
