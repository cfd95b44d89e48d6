package comm

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/network"
)

const proportionalSplitDetails = `Our own method. It uses estimates, and no probe. A host that would only delay the end
gets nothing.`

// proportionalSplit finds the least common time by bisection.
//
// Hosts behind the same narrowest link, or on the exclusive network all, take turns: the one that is served first
// returns last, and has the link for both before the next is counted. The order is by the time to send a unit, then by
// the time to do one.
//
// For m hosts it takes O(m log m) time, besides their routes.
type proportionalSplit struct{}

// Decide implements [brokers.Broker].
func (proportionalSplit) Decide(view *brokers.View) error {
	return divide(view, func(task brokers.Task) error {
		p, err := view.ProblemOf([]brokers.Task{task})
		if err != nil {
			return err
		}
		var offers []offer
		for _, host := range helpers(view, task) {
			offers = append(offers, offerOf(p, host))
		}
		slices.SortStableFunc(offers, func(a, b offer) int {
			return cmp.Or(cmp.Compare(brokers.Rounded(a.moving.perUnit), brokers.Rounded(b.moving.perUnit)), cmp.Compare(a.working.perUnit, b.working.perUnit))
		})
		hosts := make([]brokers.Host, len(offers))
		for i, o := range offers {
			hosts[i] = o.host
		}
		d, _ := task.Divisible()
		splitBy(view, task, hosts, soonestShares(offers, float64(d.Units)))
		return nil
	})
}

// An offer is the seconds that a part would take on a host.
type offer struct {
	host            brokers.Host
	moving, working linear
	lane            lane
}

type linear struct{ fixed, perUnit float64 }

func (l linear) at(units float64) float64 { return l.fixed + float64(l.perUnit*units) }

// A lane is what the transfers of several hosts take turns on.
type lane struct {
	link network.Hop
	own  int // 1 + the host's index, if it has the lane to itself
}

// offerOf is for the problem's only task.
func offerOf(p *brokers.Problem, host brokers.Host) offer {
	task := p.Task(0)
	d, _ := task.Divisible()
	master, units, workers := masterOf(task).Index(), float64(d.Units), float64(d.Workers)
	moving := func(units float64) float64 {
		return transferTime(p, d.SharedBytes, master, host.Index()) + transferTime(p, units*d.InBytes, master, host.Index()) +
			float64(workers*transferTime(p, units*d.OutBytes/workers, host.Index(), master))
	}
	rounds := math.Ceil(workers / float64(host.Cores()))
	return offer{
		host: host, lane: laneOf(p, master, host.Index()),
		moving: linear{moving(0), (moving(units) - moving(0)) / units},
		working: linear{
			host.Backlog()/float64(host.Cores()) + (float64(workers*d.StartWork)+float64(rounds*d.MessageWork))/host.Speed(),
			task.Estimate(host) / units * rounds / workers,
		},
	}
}

func laneOf(p *brokers.Problem, master, host int) lane {
	if p.NumStores() > 0 || host != master && p.Network() == network.Exclusive {
		return lane{}
	}
	found, narrowest := lane{own: 1 + host}, math.Inf(1)
	route, _ := p.Route(master, host)
	for _, hop := range route {
		if link := p.Link(hop); link.Sharing != network.Unshared && link.Bandwidth < narrowest {
			found, narrowest = lane{link: hop}, link.Bandwidth
		}
	}
	return found
}

func soonestShares(offers []offer, units float64) []float64 {
	enough := make([]float64, len(offers))
	enough[0] = units
	early, late := 0.0, offers[0].moving.at(units)+offers[0].working.at(units)
	for range 50 {
		time := (early + late) / 2
		if shares := sharesBy(offers, time); sum(shares) >= units && !math.IsInf(sum(shares), 1) {
			enough, late = shares, time
		} else {
			early = time
		}
	}
	return enough
}

// sharesBy returns how many units each host could have returned by a time.
func sharesBy(offers []offer, time float64) []float64 {
	shares, used := make([]float64, len(offers)), map[lane]float64{}
	for i, o := range offers {
		if spare := time - used[o.lane] - o.moving.fixed - o.working.fixed; spare > 0 {
			shares[i] = spare / (o.moving.perUnit + o.working.perUnit)
			used[o.lane] += o.moving.at(shares[i])
		}
	}
	return shares
}
