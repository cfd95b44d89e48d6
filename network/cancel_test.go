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

// simulateWith is simulate, and cancels those of some transfers that are still under way at given times.
func simulateWith(links []network.Link, transfers []transfer, model network.Model, cancels map[int]float64) (finish []float64, moved map[int]float64) {
	var k sim.Kernel
	net := network.New(&k, network.Routed(links, listedRoutes(transfers)), model)
	finish, moved = slices.Repeat([]float64{math.NaN()}, len(transfers)), map[int]float64{}
	for i, tr := range transfers {
		var flow *network.Flow
		k.After(tr.Start, func() {
			var err error
			if flow, err = net.Start(i, len(transfers)+i, tr.Bytes, receiverFunc(func() { finish[i], flow = k.Now(), nil })); err != nil {
				panic(err)
			}
		})
		if at, isCancelled := cancels[i]; isCancelled {
			k.After(at, func() {
				if flow != nil {
					finish[i] = at
					moved[i], _ = flow.Cancel()
				}
			})
		}
	}
	k.Run()
	return finish, moved
}

func TestCancellingMatchesFullSolve(t *testing.T) {
	proptest.Check(t, 300, func(t *rapid.T) {
		links, transfers := drawTraffic(t)
		random, cancels := sim.NewKey(rapid.Int64().Draw(t, "cancels")).Rand(), map[int]float64{}
		for i, tr := range transfers {
			if random.IntN(3) == 0 {
				cancels[i] = tr.Start + 8*random.Float64() // never just as it ends
			}
		}
		got, gotMoved := simulateWith(links, transfers, network.Fair, cancels)
		want, wantMoved := plainFairWith(links, transfers, cancels)
		checkEnds(t, got, want)
		for i, bytes := range wantMoved {
			if math.Abs(gotMoved[i]-bytes) > 1e-9*transfers[i].Bytes {
				t.Fatalf("transfer %d has moved %v bytes, want %v", i, gotMoved[i], bytes)
			}
		}
	})
}

// Three transfers of 10 s take turns on one link. The second is cancelled as it waits, and the first after 4 s.
func TestCancellingFreesAnExclusiveLink(t *testing.T) {
	one := transfer{Route: []network.Hop{{Link: 0}}, Bytes: 20}
	finish, moved := simulateWith([]network.Link{{Bandwidth: 2}}, []transfer{one, one, one}, network.Exclusive, map[int]float64{0: 4, 1: 3})
	if !slices.Equal(finish, []float64{4, 3, 14}) || moved[0] != 8 || moved[1] != 0 {
		t.Errorf("they end at %v, and have moved %v", finish, moved)
	}
}
