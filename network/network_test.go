package network_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

type transfer struct {
	Route        []network.Hop
	Bytes, Start float64
}

// listedRoutes gives source i the route of transfer i.
type listedRoutes []transfer

func (l listedRoutes) AppendRoute(route []network.Hop, src, _ int) ([]network.Hop, bool) {
	return append(route, l[src].Route...), true
}

type receiverFunc func()

func (f receiverFunc) Delivered([]network.Hop) { f() }

func simulate(links []network.Link, transfers []transfer, model network.Model) []float64 {
	var k sim.Kernel
	net := network.New(&k, network.Routed(links, listedRoutes(transfers)), model)
	finish := slices.Repeat([]float64{math.NaN()}, len(transfers))
	for i, tr := range transfers {
		k.NewTimer(func() {
			if err := net.Send(i, len(transfers)+i, tr.Bytes, receiverFunc(func() { finish[i] = k.Now() })); err != nil {
				panic(err)
			}
		}).At(tr.Start)
	}
	k.Run()
	return finish
}

// plainRates is textbook progressive filling, from scratch.
func plainRates(links []network.Link, routes map[int][]network.Hop) map[int]float64 {
	resource := func(hop network.Hop) network.Hop {
		hop.Reverse = hop.Reverse && links[hop.Link].Sharing == network.Duplex
		return hop
	}
	rates := map[int]float64{}
	for len(rates) < len(routes) {
		used, open := map[network.Hop]float64{}, map[network.Hop]float64{}
		for i, route := range routes {
			for _, hop := range route {
				if rate, fixed := rates[i]; fixed {
					used[resource(hop)] += rate
				} else {
					open[resource(hop)]++
				}
			}
		}
		offers, least := map[int]float64{}, math.Inf(1)
		for i, route := range routes {
			if _, fixed := rates[i]; fixed {
				continue
			}
			offers[i] = math.Inf(1)
			for _, hop := range route {
				share := links[hop.Link].Bandwidth
				if links[hop.Link].Sharing != network.Unshared {
					share = (share - used[resource(hop)]) / open[resource(hop)]
				}
				offers[i] = min(offers[i], share)
			}
			least = min(least, offers[i])
		}
		for i, offer := range offers {
			if offer == least {
				rates[i] = least
			}
		}
	}
	return rates
}

// plainFair solves all rates again after every start and finish.
func plainFair(links []network.Link, transfers []transfer) []float64 {
	finish, _ := plainFairWith(links, transfers, nil)
	return finish
}

// plainFairWith cancels some transfers at given times, and also returns what those had moved.
func plainFairWith(links []network.Link, transfers []transfer, cancels map[int]float64) (finish []float64, moved map[int]float64) {
	begin, left := make([]float64, len(transfers)), map[int]float64{}
	for i, tr := range transfers {
		begin[i], left[i] = tr.Start, tr.Bytes
		for _, hop := range tr.Route {
			begin[i] += links[hop.Link].Latency
		}
	}
	finish, moved = make([]float64, len(transfers)), map[int]float64{}
	for now := 0.0; len(left) > 0; {
		routes, next := map[int][]network.Hop{}, math.Inf(1)
		for i := range left {
			if at, isCancelled := cancels[i]; isCancelled && at <= now {
				finish[i], moved[i] = at, transfers[i].Bytes-left[i]
				delete(left, i)
				continue
			} else if isCancelled {
				next = min(next, at)
			}
			if begin[i] <= now {
				routes[i] = transfers[i].Route
			} else {
				next = min(next, begin[i])
			}
		}
		rates := plainRates(links, routes)
		for i, rate := range rates {
			next = min(next, now+left[i]/rate)
		}
		for i, rate := range rates {
			if now+left[i]/rate <= next {
				finish[i] = next
				delete(left, i)
			} else {
				left[i] -= rate * (next - now)
			}
		}
		now = next
	}
	return finish, moved
}

// Small whole numbers make flows start, finish and fill links together.
func drawTraffic(t *rapid.T) ([]network.Link, []transfer) {
	random := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand()
	links := make([]network.Link, rapid.IntRange(1, 14).Draw(t, "links"))
	bandwidths := rapid.SampledFrom([][]float64{{6}, {1, 2, 3, 6}, {1, 4, 12, 100, math.Inf(1)}, {0.3, 0.7, 1.1, 9.9}}).Draw(t, "bandwidths")
	for i := range links {
		links[i] = network.Link{
			Bandwidth: bandwidths[random.IntN(len(bandwidths))],
			Latency:   float64(random.IntN(5) / 4),
			Sharing:   network.Sharing(random.IntN(5) / 2),
		}
	}
	hops, span := rapid.IntRange(1, 5).Draw(t, "hops"), rapid.IntRange(1, 40).Draw(t, "span")
	transfers := make([]transfer, rapid.IntRange(1, 40).Draw(t, "transfers"))
	for i := range transfers {
		transfers[i] = transfer{Bytes: float64(6 * random.IntN(5)), Start: float64(random.IntN(span))}
		for range 1 + random.IntN(hops) {
			transfers[i].Route = append(transfers[i].Route, network.Hop{Link: random.IntN(len(links)), Reverse: random.IntN(3) == 0})
		}
	}
	return links, transfers
}

func TestFairMatchesFullSolve(t *testing.T) {
	proptest.Check(t, 2000, func(t *rapid.T) {
		links, transfers := drawTraffic(t)
		got, want := simulate(links, transfers, network.Fair), plainFair(links, transfers)
		for i := range want {
			if !(math.Abs(got[i]-want[i]) <= 1e-9*want[i]) {
				t.Fatalf("transfer %d ends at %v, want %v\nlinks %v\ntransfers %v", i, got[i], want[i], links, transfers)
			}
		}
	})
}

func TestSharingOfOneLink(t *testing.T) {
	there, back := []network.Hop{{}}, []network.Hop{{Reverse: true}}
	transfers := []transfer{{there, 100, 0}, {there, 100, 0}, {back, 100, 0}}
	for _, c := range []struct {
		model   network.Model
		sharing network.Sharing
		want    []float64
	}{
		{network.Fair, network.Duplex, []float64{21, 21, 11}},
		{network.Fair, network.Shared, []float64{31, 31, 31}},
		{network.Fair, network.Unshared, []float64{11, 11, 11}},
		{network.Ideal, network.Shared, []float64{11, 11, 11}},
	} {
		got := simulate([]network.Link{{Bandwidth: 10, Latency: 1, Sharing: c.sharing}}, transfers, c.model)
		if !slices.Equal(got, c.want) {
			t.Errorf("model %d, sharing %d: got %v, want %v", c.model, c.sharing, got, c.want)
		}
	}
}

func TestSendWithoutRoute(t *testing.T) {
	net := network.New(new(sim.Kernel), network.Graph(2, nil), network.Fair)
	if err := net.Send(0, 1, 1, nil); !errors.Is(err, network.ErrNoRoute) {
		t.Errorf("got %v", err)
	}
}

// plainExclusive goes through all waiting transfers, oldest first, at every whole time.
// Here each transfer has ports of its own.
func plainExclusive(links []network.Link, transfers []transfer) []float64 {
	finish, freeAt := make([]float64, len(transfers)), map[network.Hop]float64{}
	var waiting []int
	for now, left := 0.0, len(transfers); left > 0; now++ {
		for i, tr := range transfers {
			if tr.Start == now {
				waiting = append(waiting, i)
			}
		}
		waiting = slices.DeleteFunc(waiting, func(i int) bool {
			var held []network.Hop
			for _, hop := range transfers[i].Route {
				hop.Reverse = hop.Reverse && links[hop.Link].Sharing == network.Duplex
				if links[hop.Link].Sharing != network.Unshared {
					held = append(held, hop)
				}
			}
			if slices.ContainsFunc(held, func(hop network.Hop) bool { return freeAt[hop] > now }) {
				return false
			}
			finish[i], left = now+transfers[i].Bytes, left-1
			for _, hop := range held {
				freeAt[hop] = finish[i]
			}
			return true
		})
	}
	return finish
}

func TestExclusiveMatchesPlainQueue(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		links, transfers := drawTraffic(t)
		for i := range links {
			links[i].Bandwidth, links[i].Latency = 1, 0
		}
		for i := range transfers {
			transfers[i].Bytes++
		}
		if got, want := simulate(links, transfers, network.Exclusive), plainExclusive(links, transfers); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestAnIdealTransferTakesTheTimeOfItsOwnPath(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		topology, endpoints := network.Star(numberedEndpoints(3), network.Link{Bandwidth: 2, Latency: 1}).WithLoopback(8), 3
		if rapid.Bool().Draw(t, "attached") {
			topology, endpoints = topology.WithAttachments(3, []network.Attachment{{Disk: &network.Link{Bandwidth: 1}}}), 4
		}
		var kernel sim.Kernel
		carrier := network.New(&kernel, topology, network.Ideal)
		for range 6 {
			src, dst, ended := rapid.IntRange(0, endpoints-1).Draw(t, "src"), rapid.IntRange(0, endpoints-1).Draw(t, "dst"), 0.0
			_, path := topology.FindPath(nil, src, dst)
			want := kernel.Now() + path.Time(16)
			err := carrier.Send(src, dst, 16, receiverFunc(func() { ended = kernel.Now() }))
			kernel.Run()
			if err != nil || ended != want {
				t.Fatalf("from %d to %d it ends at %v, want %v; error %v", src, dst, ended, want, err)
			}
		}
	})
}
