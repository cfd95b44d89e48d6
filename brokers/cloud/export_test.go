package cloud

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// Plainly returns the plain twin of a broker from [Consolidate]. Its rounds keep no sums, undo
// nothing, and judge every host: they work from a list of moves alone.
func Plainly(fast brokers.Broker) brokers.Broker {
	c, _ := fast.(*consolidator)
	rules, _ := c.rebalancer.(*round)
	c.rebalancer = &plainRound{Rules: rules.Rules, acrossSites: rules.acrossSites}
	return c
}

type plainRound struct {
	Rules
	acrossSites bool
}

// after returns a new host, as it is after the moves.
func after(host *Carrier, moves ...move) *Carrier {
	c := &Carrier{host: host.host, speed: host.speed, capacity: host.capacity, curve: host.curve, restWatts: host.restWatts, limits: host.limits, held: host.held}
	c.wattsBefore = host.wattsBefore
	c.vms = slices.Clone(host.vms)
	for _, m := range moves {
		if m.to == host {
			c.vms = append(c.vms, m.vm)
			c.held.Memory += m.vm.needs.Memory
		} else if m.from == host {
			c.vms = slices.DeleteFunc(c.vms, func(vm *VM) bool { return vm == m.vm })
		}
	}
	c.update()
	return c
}

func (r *plainRound) target(m move, hosts []*Carrier, moves []move) move {
	lowest := math.Inf(1)
	for _, host := range hosts {
		before := after(host, moves...)
		with := after(before, move{vm: m.vm, to: before})
		allowed := !r.Overload(with) && with.Load() <= rounding && (with.limits.Memory == 0 || with.held.Memory <= with.limits.Memory) && m.vm.vm.Fits(host.host) &&
			host.speed >= m.vm.coreDemand(m.from) && (r.acrossSites || host.host.Site() == m.from.host.Site())
		if score := r.Place(m.vm, before); allowed && score < lowest {
			m.to, lowest = host, score
		}
	}
	return m
}

func (r *plainRound) run(view *brokers.View, hosts []*Carrier) error {
	fixed := func(vm *VM) bool { return !vm.movable }
	sound := slices.DeleteFunc(slices.Clone(hosts), func(h *Carrier) bool { return len(h.vms) > 0 && r.Overload(after(h)) })
	var leaving, moves []move
	for _, host := range hosts {
		for left := after(host); len(left.vms) > 0 && r.Overload(left); left = after(host, leaving...) {
			movable := slices.DeleteFunc(slices.Clone(left.vms), fixed)
			if len(movable) == 0 {
				break
			}
			leaving = append(leaving, move{vm: r.Select(left, movable), from: host})
		}
	}
	for _, m := range byFallingDemand(leaving) {
		if m = r.target(m, sound, moves); m.to != nil {
			moves = append(moves, m)
		}
	}
	active := slices.DeleteFunc(sound, func(h *Carrier) bool { return len(h.vms) == 0 })
	for {
		var least *Carrier
		for _, host := range active {
			receives := slices.ContainsFunc(moves, func(m move) bool { return m.to == host })
			if !receives && !slices.ContainsFunc(host.vms, fixed) && (least == nil || host.Load() < least.Load()) {
				least = host
			}
		}
		if least == nil {
			break
		}
		active, leaving = slices.DeleteFunc(active, func(h *Carrier) bool { return h == least }), nil
		for _, vm := range least.vms {
			leaving = append(leaving, move{vm: vm, from: least})
		}
		tried := slices.Clone(moves)
		for _, m := range byFallingDemand(leaving) {
			tried = append(tried, r.target(m, active, tried))
		}
		if !slices.ContainsFunc(tried, func(m move) bool { return m.to == nil }) {
			moves = tried
		}
	}
	for _, m := range moves {
		view.Migrate(m.vm.vm, m.to.host)
	}
	return nil
}

// PlanPlainly is [ICPCP.Plan] with all times worked out anew after every change.
func (c ICPCP) PlanPlainly(p *brokers.Problem) (brokers.Plan, error) {
	a := newAssignment(p)
	a.retimesAll = true
	return c.complete(a)
}

// ICPCP is for the tests outside the package.
type ICPCP = icpcp

// Sleepless returns the plain twin of an autoscale, which takes every look, and ranks the hosts anew at each.
func Sleepless(fast brokers.Broker) brokers.Broker {
	a, _ := fast.(*autoscale)
	return brokers.Func(func(view *brokers.View) error {
		a.seen, a.pricesChange = nil, true
		return a.Decide(view)
	})
}

// For the tests outside the package.
var NeedsNoSpare, FirstSpareFor = needsNoSpare, firstSpareFor
