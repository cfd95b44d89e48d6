package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/network"
)

// A lane is a bandwidth that transfers compete for: a shared link, or one
// direction of a duplex link.
type lane struct {
	hop      network.Hop
	name     string
	capacity float64   // at its best
	changing *timeline // or nil
	flows    []*flow   // in order of their beginning
}

// A flow is a transfer that competes for lanes, once its latency is over.
type flow struct {
	*transfer
	begin float64
	lanes []int
	gates []*timeline // its links that change, and are no lanes
}

// checkNetwork checks how long the transfers took.
func (a *audit) checkNetwork() {
	var flows []*flow
	isFair, isExclusive := a.setup.Network == "fair", a.setup.Network == "exclusive"
	for _, t := range a.transfers {
		alone, length := t.latency+t.Bytes/t.bottleneck, t.Finish-t.Start
		competes := isFair && (t.Bytes > 0 || t.endsShort() && t.size > 0) && slices.ContainsFunc(t.route, a.isContested)
		mayBeLate := competes || isExclusive && len(t.route) > 0
		if a.links.anyChanges(t.route) {
			a.checkChangingRoute(t, mayBeLate)
		} else if !t.takes(t.passage) && (length < alone || !mayBeLate) {
			a.report(TransferTime, "%v takes %v s, but %v bytes alone on its route take %v s", t, length, t.Bytes, alone)
		}
		if competes {
			flows = append(flows, &flow{transfer: t, begin: min(t.Start+t.latency, t.Finish)})
		}
	}
	if isExclusive {
		a.checkExclusive()
		return
	}
	slices.SortStableFunc(flows, func(a, b *flow) int { return cmp.Compare(a.begin, b.begin) })
	lanes := a.findLanes(flows)
	for i := range lanes {
		a.checkLoad(&lanes[i], nil)
	}
	rest := a.replay(lanes, flows)
	for i := 0; i < len(lanes) && len(rest) > 0; i++ { // a whole replay has shown this already
		if share := a.links.shareOverTime(&lanes[i]); share != nil {
			a.checkLoad(&lanes[i], share)
		}
	}
	a.notReplayed = max(a.notReplayed, len(rest))
	a.checkEqualShares(lanes, slices.DeleteFunc(rest, func(f *flow) bool { return a.links.anyChanges(f.route) }))
}

func (a *audit) isContested(hop network.Hop) bool {
	link := a.setup.Platform.Topology().Link(hop.Link)
	return link.Sharing != network.Unshared && !math.IsInf(link.Bandwidth, 1)
}

func (a *audit) findLanes(flows []*flow) (lanes []lane) {
	numbers := map[network.Hop]int{}
	for _, f := range flows {
		anyChanges := a.links.anyChanges(f.route)
		for _, hop := range f.route {
			var changing *timeline
			if anyChanges && a.links.changes(hop) {
				changing = a.links.timelineOf(hop)
			}
			if !a.isContested(hop) {
				if changing != nil {
					f.gates = append(f.gates, changing)
				}
				continue
			}
			link := a.setup.Platform.Topology().Link(hop.Link)
			hop.Reverse = hop.Reverse && link.Sharing == network.Duplex
			i, known := numbers[hop]
			if !known {
				i = len(lanes)
				numbers[hop], lanes = i, append(lanes, lane{hop: hop, name: hopName(link, hop), capacity: link.Bandwidth, changing: changing})
			}
			lanes[i].flows, f.lanes = append(lanes[i].flows, f), append(f.lanes, i)
		}
	}
	return lanes
}

// checkLoad asks whether any rates at all would get the lane's flows through in
// their windows. If so, serving the earliest finish first does. Given the share of its
// capacity that the lane has over time, it goes by a clock that runs at that pace.
func (a *audit) checkLoad(l *lane, share profile) {
	clock := func(time float64) float64 {
		if share == nil {
			return time
		}
		return share.area(0, time)
	}
	type backlog struct {
		flow    *flow
		seconds float64
	}
	var waiting pq.Queue[backlog]
	for i, f := range l.flows {
		seconds := (f.Bytes-f.byteSlack())/l.capacity*(1-relativeSlack) - clockSlack(f.Finish, len(share))
		waiting.Push(pq.Item[backlog]{Key: f.Finish, Tie: i, Value: backlog{f, max(0, seconds)}})
		next := math.Inf(1)
		if i+1 < len(l.flows) {
			next = clock(l.flows[i+1].begin)
		}
		for now := clock(f.begin); waiting.Len() > 0; waiting.Pop() {
			first := &waiting.First().Value
			now += first.seconds
			if isOver := now > clock(first.flow.Finish)+clockSlack(first.flow.Finish, 0); isOver && share != nil {
				a.report(LinkCapacity, "link %q carries more than its bandwidth over time allows: with the others on it, %v cannot end by %v", l.name, first.flow.transfer, first.flow.Finish)
				return
			} else if isOver {
				a.report(LinkCapacity, "link %q carries more than its %v bytes/s: with the others on it, %v cannot end before %.9g, but ends at %v",
					l.name, l.capacity, first.flow.transfer, now, first.flow.Finish)
				return
			} else if now > next {
				first.seconds = now - next
				break
			}
		}
	}
}

// checkEqualShares finds flows that are slower than an equal share of each of
// their lanes would make them, which max-min fairness never is.
func (a *audit) checkEqualShares(lanes []lane, flows []*flow) {
	if len(flows) == 0 {
		return
	}
	crowds, shares := make([]profile, len(lanes)), make([]profile, len(lanes))
	for i, l := range lanes {
		changes := make([]change, 0, 2*len(l.flows))
		for _, f := range l.flows {
			changes = append(changes, change{f.begin, 1}, change{f.Finish, -1})
		}
		crowds[i] = newProfile(changes)
		shares[i] = crowds[i].mapped(func(crowd float64) float64 { return 1 / max(1, crowd) })
	}
	var limits []limit
	for _, f := range flows {
		length, stages := f.Finish-f.begin, 0
		limits = limits[:0]
		for _, i := range f.lanes {
			limits = append(limits, limit{shares[i].during(f.begin, f.Finish), lanes[i].capacity})
			stages += len(limits[len(limits)-1].profile)
		}
		var due float64
		if stages*len(limits) <= a.effort/len(flows) {
			due = areaUnderAll(f.bottleneck, limits, f.begin, f.Finish)
		} else if length > 0 {
			// A byte takes no longer than on all lanes in turn, and by Jensen's
			// inequality the mean of that time gives a bound.
			perByte := 1 / f.bottleneck
			for _, i := range f.lanes {
				perByte += crowds[i].area(f.begin, f.Finish) / length / lanes[i].capacity
			}
			due = length / perByte
		}
		if exceeds(due, f.Bytes, f.bottleneck*clockSlack(f.Finish, stages)+f.byteSlack()) {
			a.report(FairShare, "%v has %v bytes, but an equal share of its links moves at least %v from %v to %v", f.transfer, f.Bytes, due, f.begin, f.Finish)
		}
	}
}
