package cloud

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A round decides the migrations of one period. No VM moves twice in it.
type round struct {
	Rules
	acrossSites bool
	view        *brokers.View
}

type move struct {
	vm       *VM
	from, to *Carrier
	held     brokers.Amounts // by the target, before
}

func (r *round) run(view *brokers.View, hosts []*Carrier) error {
	r.view = view
	var leaving []move
	var sound, active []*Carrier
	for _, host := range hosts {
		switch {
		case len(host.vms) == 0: // even if it is woken below, it is not on yet
			sound = append(sound, host)
		case !r.Overload(host):
			sound, active = append(sound, host), append(active, host)
		default:
			taken, err := r.relieve(host)
			if err != nil {
				return err
			}
			leaving = append(leaving, taken...)
		}
	}
	for _, m := range byFallingDemand(leaving) {
		if r.book(&m, sound) {
			view.Migrate(m.vm.vm, m.to.host)
		}
	}
	r.drainAll(active)
	return nil
}

// relieve takes VMs off a host until it is not overloaded. Those that find no target stay.
func (r *round) relieve(host *Carrier) (taken []move, err error) {
	for {
		movable := slices.DeleteFunc(slices.Clone(host.vms), func(vm *VM) bool { return !vm.movable })
		if len(movable) == 0 || taken != nil && !r.Overload(host) {
			return taken, nil
		}
		vm := r.Select(host, movable)
		if vm == nil {
			return taken, nil
		} else if !vm.movable || !slices.Contains(host.vms, vm) {
			return nil, errors.New("its selection rule returned a VM that it was not offered")
		}
		host.remove(vm)
		taken = append(taken, move{vm: vm, from: host})
	}
}

// byFallingDemand sorts moves; ties go to the earlier VM.
func byFallingDemand(moves []move) []move {
	slices.SortFunc(moves, func(a, b move) int {
		return cmp.Or(cmp.Compare(b.vm.DemandOn(b.from), a.vm.DemandOn(a.from)), a.vm.vm.Index()-b.vm.vm.Index())
	})
	return moves
}

// book finds a move its target, and enters it there.
func (r *round) book(m *move, targets []*Carrier) bool {
	vm, from, speed := m.vm, m.from.host, m.vm.coreDemand(m.from)
	m.to = r.Place.best(vm, targets, func(to *Carrier) bool {
		return to.speed >= speed && (r.acrossSites || to.host.SiteIndex() == from.SiteIndex()) &&
			!to.failsWith(vm, r.Overload) && vm.vm.Fits(to.host) && !math.IsInf(r.view.TransferTime(from, to.host, 0), 1)
	})
	if m.to == nil {
		return false
	}
	m.held, vm.movable = m.to.held, false
	m.to.hold(vm)
	m.to.add(vm)
	return true
}

// drainAll tries to empty each host onto those that remain untried, least loaded first, and of
// equal ones the first. One that has a VM on its way in is not tried.
func (r *round) drainAll(active []*Carrier) {
	order := slices.Clone(active)
	slices.SortStableFunc(order, func(a, b *Carrier) int { return cmp.Compare(a.Load(), b.Load()) })
	for _, host := range order {
		if !slices.ContainsFunc(host.vms, func(vm *VM) bool { return !vm.movable }) {
			active = slices.DeleteFunc(active, func(other *Carrier) bool { return other == host })
			r.drain(host, active)
		}
	}
}

// drain moves all of a host's VMs, or none.
func (r *round) drain(host *Carrier, targets []*Carrier) {
	moves := make([]move, len(host.vms))
	for i, vm := range host.vms {
		moves[i] = move{vm: vm, from: host}
	}
	for i := range byFallingDemand(moves) {
		if !r.book(&moves[i], targets) {
			for _, m := range slices.Backward(moves[:i]) {
				m.to.held, m.vm.movable = m.held, true
				m.to.free = m.to.free.Plus(m.vm.resources, +1)
				m.to.remove(m.vm)
			}
			return
		}
	}
	for _, m := range moves {
		r.view.Migrate(m.vm.vm, m.to.host)
	}
}
