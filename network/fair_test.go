package network_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

func checkEnds(t *rapid.T, got, want []float64) {
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= 1e-9*want[i]) {
			t.Fatalf("transfer %d ends at %v, want %v", i, got[i], want[i])
		}
	}
}

// Channels relax only after many changes, which takes long flows on wide links of
// their own while short ones come and go on a few narrow ones.
func TestFairMatchesFullSolveUnderChurn(t *testing.T) {
	proptest.Check(t, 150, func(t *rapid.T) {
		random := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand()
		narrow, wide := rapid.IntRange(1, 3).Draw(t, "narrow"), rapid.IntRange(1, 24).Draw(t, "wide")
		links := make([]network.Link, narrow+wide)
		for i := range links {
			links[i] = network.Link{Bandwidth: 12}
			if i >= narrow {
				links[i] = network.Link{Bandwidth: float64(1 + random.IntN(6)), Sharing: network.Sharing(random.IntN(3))}
			}
		}
		transfers, long := make([]transfer, 60), rapid.IntRange(1, 12).Draw(t, "long")
		for i := range transfers {
			tr := transfer{Route: []network.Hop{{Link: random.IntN(narrow)}}, Bytes: float64(1 + random.IntN(12)), Start: float64(random.IntN(80)) / 2}
			hops := random.IntN(8) / 6
			if i < long {
				tr.Bytes, tr.Start, hops = float64(20*(1+random.IntN(6))), 0, 1+random.IntN(4)
			}
			for range hops {
				tr.Route = append(tr.Route, network.Hop{Link: random.IntN(len(links)), Reverse: random.IntN(3) == 0})
			}
			transfers[i] = tr
		}
		checkEnds(t, simulate(links, transfers, network.Fair), plainFair(links, transfers))
	})
}

// The solver leaves out a fat-tree's upper links; the full solve does not.
func TestFatTreeMatchesFullSolve(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		hosts := rapid.IntRange(2, 20).Draw(t, "hosts")
		each := network.Link{Bandwidth: 6, Latency: 0.25, Sharing: network.Sharing(rapid.IntRange(0, 2).Draw(t, "sharing"))}
		store := network.Attachment{Node: hosts - 1, Disk: &network.Link{Bandwidth: 2, Sharing: network.Shared}}
		topology := network.FatTree(make([]string, hosts), rapid.IntRange(2, 5).Draw(t, "arity"), each).WithAttachments(hosts, []network.Attachment{store})

		var k sim.Kernel
		var links []network.Link
		net, places := network.New(&k, topology, network.Fair), map[int]int{}
		random := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand()
		transfers := make([]transfer, rapid.IntRange(1, 25).Draw(t, "transfers"))
		got := slices.Repeat([]float64{math.NaN()}, len(transfers))
		for i := range transfers {
			src := random.IntN(hosts + 1)
			dst := (src + 1 + random.IntN(hosts)) % (hosts + 1)
			route, _ := topology.AppendRoute(nil, src, dst)
			for j, hop := range route {
				if _, known := places[hop.Link]; !known {
					places[hop.Link], links = len(links), append(links, topology.Link(hop.Link))
				}
				route[j].Link = places[hop.Link]
			}
			transfers[i] = transfer{route, float64(6 + 6*random.IntN(4)), float64(random.IntN(4))}
			k.After(transfers[i].Start, func() {
				if err := net.Send(src, dst, transfers[i].Bytes, receiverFunc(func() { got[i] = k.Now() })); err != nil {
					t.Fatal(err)
				}
			})
		}
		k.Run()
		checkEnds(t, got, plainFair(links, transfers))
	})
}

// A thousand flows come and go beside a slow one. Whatever rounding they left in the
// link's load would show in the rate of a last flow, which has the rest of the link.
func TestChurnLeavesNoRounding(t *testing.T) {
	links := []network.Link{{Bandwidth: 1}, {Bandwidth: 1e-9}}
	transfers := []transfer{{Route: []network.Hop{{Link: 0}, {Link: 1}}, Bytes: 1}}
	for i := range 1000 {
		links = append(links, network.Link{Bandwidth: 1 / float64(7+i%13)})
		transfers = append(transfers, transfer{[]network.Hop{{Link: 0}, {Link: 2 + i}}, 0.2, float64(i)})
	}
	transfers = append(transfers, transfer{[]network.Hop{{Link: 0}}, 1e6, 2000})
	ends := simulate(links, transfers, network.Fair)
	if got, want := ends[len(ends)-1], 2000+1e6/(1-links[1].Bandwidth); got != want {
		t.Errorf("the last transfer ends at %v, want %v", got, want)
	}
}
