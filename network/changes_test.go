package network_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

type outage struct {
	Link     int
	Down, Up float64
}

// A story is traffic on links that change. All changes come at whole times.
type story struct {
	topology  *network.Topology
	model     network.Model
	ends      [][2]int
	transfers []transfer // their routes are filled in from the ends
	outages   []outage
	cancels   map[int]float64
}

func series(period float64, values ...float64) *power.Series {
	times := make([]float64, len(values))
	for i := range times {
		times[i] = float64(i)
	}
	s, err := power.NewSeries(times, values, period)
	if err != nil {
		panic(err)
	}
	return s
}

// varying returns a link whose bandwidth is at its best in the first second of every six, so that all routes move at times.
func varying(random *rand.Rand, link network.Link) network.Link {
	values := []float64{link.Bandwidth}
	for range 1 + random.IntN(5) {
		values = append(values, link.Bandwidth*[]float64{0, 0.125, 0.25, 0.5, 0.75, 1}[random.IntN(6)])
	}
	link.Series = series(6, values...)
	return link
}

func (s *story) drawUpsets(random *rand.Rand) {
	ids := slices.Sorted(maps.Keys(maps.Collect(s.topology.Links())))
	for range random.IntN(6) {
		down := float64(random.IntN(20))
		s.outages = append(s.outages, outage{ids[random.IntN(len(ids))], down, down + float64(random.IntN(8))})
	}
	s.cancels = map[int]float64{}
	for i, tr := range s.transfers {
		if random.IntN(6) == 0 {
			s.cancels[i] = tr.Start + 12*random.Float64() // never just as it ends
		}
	}
}

func listedStory(links []network.Link, transfers []transfer, model network.Model) *story {
	s := &story{topology: network.Routed(links, listedRoutes(transfers)), model: model, transfers: transfers}
	for i := range transfers {
		s.ends = append(s.ends, [2]int{i, len(transfers) + i})
	}
	return s
}

func (s *story) simulate() (finish, moved []float64, net *network.Network) {
	var k sim.Kernel
	failing := map[int]bool{}
	for _, o := range s.outages {
		failing[o.Link] = true
		k.NewBackgroundTimer(func() { net.Fail(o.Link, o.Up) }).At(o.Down)
	}
	topology, err := s.topology.WithFailing(failing)
	if err != nil {
		panic(err)
	}
	net = network.New(&k, topology, s.model)
	finish, moved = slices.Repeat([]float64{math.Inf(1)}, len(s.transfers)), make([]float64, len(s.transfers))
	for i, tr := range s.transfers {
		var flow *network.Flow
		k.After(tr.Start, func() {
			flow, _ = net.Start(s.ends[i][0], s.ends[i][1], tr.Bytes, receiverFunc(func() { finish[i], moved[i], flow = k.Now(), tr.Bytes, nil }))
		})
		if at, isCancelled := s.cancels[i]; isCancelled {
			k.After(at, func() {
				if flow != nil {
					finish[i] = at
					moved[i], _ = flow.Cancel()
				}
			})
		}
	}
	k.Run()
	return finish, moved, net
}

// plain works all rates out again after every start and finish, and at every whole time. It leaves out no link.
func (s *story) plain() (finish, moved []float64) {
	var links []network.Link
	places, left := map[int]int{}, map[int]float64{}
	for id, link := range s.topology.Links() {
		places[id], links = len(links), append(links, link)
	}
	begin, routes := make([]float64, len(s.transfers)), make([][]network.Hop, len(s.transfers))
	for i, tr := range s.transfers {
		routes[i], _ = s.topology.AppendRoute(nil, s.ends[i][0], s.ends[i][1])
		begin[i], left[i] = tr.Start+s.topology.Path(routes[i]).Latency, tr.Bytes
		for j := range routes[i] {
			routes[i][j].Link = places[routes[i][j].Link]
		}
	}
	finish, moved = make([]float64, len(s.transfers)), make([]float64, len(s.transfers))
	end := func(i int, at float64) {
		finish[i], moved[i] = at, s.transfers[i].Bytes-left[i]
		delete(left, i)
	}
	for now := 0.0; len(left) > 0; {
		present := slices.Clone(links)
		for i, link := range links {
			present[i].Bandwidth = link.BandwidthAt(now)
			if s.model == network.Ideal {
				present[i].Sharing = network.Unshared
			}
		}
		for _, o := range s.outages {
			if o.Down <= now && now < o.Up {
				present[places[o.Link]].Bandwidth = 0
			}
		}
		moving, next := map[int][]network.Hop{}, math.Floor(now)+1
		for i := range left {
			if at, isCancelled := s.cancels[i]; isCancelled && at <= now {
				end(i, at)
				continue
			} else if isCancelled {
				next = min(next, at)
			}
			if begin[i] <= now {
				moving[i] = routes[i]
			} else {
				next = min(next, begin[i])
			}
		}
		rates := plainRates(present, moving)
		maps.DeleteFunc(rates, func(_ int, rate float64) bool { return rate == 0 })
		for i, rate := range rates {
			next = min(next, now+left[i]/rate)
		}
		for i, rate := range rates {
			if now+left[i]/rate <= next*(1+1e-13) {
				left[i] = 0
				end(i, next)
			} else {
				left[i] -= rate * (next - now)
			}
		}
		now = next
	}
	return finish, moved
}

func (s *story) check(t *rapid.T) {
	finish, moved, _ := s.simulate()
	wantFinish, wantMoved := s.plain()
	checkEnds(t, finish, wantFinish)
	for i, tr := range s.transfers {
		if math.Abs(moved[i]-wantMoved[i]) > 1e-9*tr.Bytes {
			t.Fatalf("transfer %d has moved %v bytes, want %v", i, moved[i], wantMoved[i])
		}
	}
}

func TestChangingLinksMatchFullSolve(t *testing.T) {
	proptest.Check(t, 150, func(t *rapid.T) {
		links, transfers := drawTraffic(t)
		random := sim.NewKey(rapid.Int64().Draw(t, "changes")).Rand()
		for i, link := range links {
			if link.Bandwidth *= 4; random.IntN(2) == 0 && !math.IsInf(link.Bandwidth, 1) {
				link = varying(random, link)
			}
			links[i] = link
		}
		s := listedStory(links, transfers, rapid.SampledFrom([]network.Model{network.Fair, network.Fair, network.Ideal}).Draw(t, "model"))
		s.drawUpsets(random)
		s.check(t)
	})
}

// The wide links relax under the churn on the narrow one, and then shrink below the allowances that they have given.
func TestRelaxedLinksThatChangeMatchFullSolve(t *testing.T) {
	proptest.Check(t, 40, func(t *rapid.T) {
		random := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand()
		links, transfers := []network.Link{{Bandwidth: 24}}, []transfer(nil)
		for i := range rapid.IntRange(1, 5).Draw(t, "long") {
			values := slices.Repeat([]float64{48}, 12)
			values[6+random.IntN(6)] = float64(1 + random.IntN(3))
			links = append(links, network.Link{Bandwidth: 48, Series: series(12, values...), Sharing: network.Sharing(random.IntN(3))})
			transfers = append(transfers, transfer{Route: []network.Hop{{Link: 0}, {Link: 1 + i}, {Link: 1 + random.IntN(1+i), Reverse: true}}, Bytes: 100})
		}
		for range 60 {
			transfers = append(transfers, transfer{[]network.Hop{{Link: 0}}, 0.5, float64(random.IntN(120)) / 8})
		}
		listedStory(links, transfers, network.Fair).check(t)
	})
}

func TestChangingFatTreeMatchesFullSolve(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		random, hosts := sim.NewKey(rapid.Int64().Draw(t, "seed")).Rand(), rapid.IntRange(2, 12).Draw(t, "hosts")
		each := varying(random, network.Link{Bandwidth: 8, Latency: 0.25, Sharing: network.Sharing(random.IntN(3))})
		store := network.Attachment{Node: hosts - 1, Disk: new(varying(random, network.Link{Bandwidth: 4, Sharing: network.Shared}))}
		s := story{topology: network.FatTree(make([]string, hosts), 2+random.IntN(3), each).WithAttachments(hosts, []network.Attachment{store})}
		for range 1 + random.IntN(20) {
			src := random.IntN(hosts + 1)
			s.ends = append(s.ends, [2]int{src, (src + 1 + random.IntN(hosts)) % (hosts + 1)})
			s.transfers = append(s.transfers, transfer{Bytes: float64(6 * random.IntN(4)), Start: float64(random.IntN(4))})
		}
		s.drawUpsets(random)
		s.check(t)
	})
}

// The first holds the link through its outage: 4 bytes by 1, 2 by 2, and the rest at 2 a second from 5. The second is
// cancelled in its turn, at 8, after 2 bytes, and the third takes the next 5 s.
func TestAnExclusiveLinkThatChanges(t *testing.T) {
	one := transfer{Route: []network.Hop{{Link: 0}}, Bytes: 10}
	s := listedStory([]network.Link{{Bandwidth: 4, Series: series(0, 4, 2)}}, []transfer{one, one, one}, network.Exclusive)
	s.outages, s.cancels = []outage{{0, 2, 5}}, map[int]float64{1: 8}
	if finish, moved, _ := s.simulate(); !slices.Equal(finish, []float64{7, 8, 13}) || !slices.Equal(moved, []float64{10, 2, 10}) {
		t.Errorf("they end at %v, and have moved %v", finish, moved)
	}
}

// Link 0 changes for ever, and must not keep the kernel running.
func TestATransferThatWillNeverMoveIsStuck(t *testing.T) {
	for cause, link := range map[network.StallCause]network.Link{
		network.DownForGood:   {Bandwidth: 1},
		network.ZeroForGood:   {Bandwidth: 1, Series: series(0, 1, 0)},
		network.NeverTogether: {Bandwidth: 1, Series: series(2, 0, 1)},
	} {
		s := listedStory([]network.Link{{Bandwidth: 1, Series: series(2, 1, 0)}, link}, []transfer{{Route: []network.Hop{{Link: 0}, {Link: 1}}, Bytes: 10}}, network.Fair)
		if cause == network.DownForGood {
			s.outages = []outage{{1, 3, math.Inf(1)}}
		}
		if finish, _, net := s.simulate(); !math.IsInf(finish[0], 1) || !net.AnyStuck() || net.Stuck().Cause != cause || net.Stuck().Link != 1 {
			t.Errorf("cause %d: it ends at %v; %+v", cause, finish[0], net.Stuck())
		}
	}
}

func TestLinksAreJustThoseOfRoutes(t *testing.T) {
	names, each := strings.Fields("a b c d e f"), network.Link{Bandwidth: 1}
	for shape, topology := range map[string]*network.Topology{
		"star": network.Star(names, each), "complete": network.Complete(names, each), "tree": network.Tree(names, 2, each),
		"mesh": network.Mesh(names, []int{2, 3}, each), "torus": network.Torus(names, []int{2, 3}, each),
	} {
		crossed := map[int]network.Link{}
		for pair := range len(names) * len(names) {
			route, _ := topology.AppendRoute(nil, pair/len(names), pair%len(names))
			for _, hop := range route {
				crossed[hop.Link] = topology.Link(hop.Link)
			}
		}
		if listed := maps.Collect(topology.Links()); !maps.Equal(listed, crossed) {
			t.Errorf("%s has the links %v, but its routes cross %v", shape, listed, crossed)
		}
	}
}
