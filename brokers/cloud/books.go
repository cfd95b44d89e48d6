package cloud

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
)

// books are what a broker keeps of hosts and VMs.
type books struct {
	carriers []*Carrier
	vms      []*VM // by index; nil until seen
}

// open lists the hosts, on the first call.
func (b *books) open(view *brokers.View) (first bool) {
	if b.vms != nil {
		return false
	}
	b.vms = make([]*VM, view.NumVMs())
	for host := range view.Carriers() {
		c := &Carrier{host: host, limits: host.Capacity().WithCores(resource.AnyCores)}
		if view.OvercommitsMemory() {
			c.limits.Memory = 0
		}
		_, rest := restOf(host)
		c.restWatts, b.carriers = rest.Watts, append(b.carriers, c)
	}
	return true
}

func (b *books) known(vm brokers.VM) *VM {
	if b.vms[vm.Index()] == nil {
		b.vms[vm.Index()] = newVM(vm)
	}
	return b.vms[vm.Index()]
}

// survey brings the books up to date, if asked with a new sample of each running VM.
// One that is migrating counts at its target.
func (b *books) survey(measure bool) {
	for _, c := range b.carriers {
		state := c.host.PState(c.host.RestingPState())
		c.speed, c.capacity, c.curve = state.Speed, state.Speed*float64(c.host.Cores()), state.Power
		c.vms, c.held = c.vms[:0], resource.Amounts{}
		c.free = c.host.Resources().Plus(c.host.PlacedResources(), -1)
		for vm := range c.host.VMs() {
			c.held.Add(vm.Amounts(), +1)
			target, migrating := vm.Target()
			if migrating && target != c.host {
				continue
			}
			m := b.known(vm)
			m.movable = vm.Running() && !migrating
			if measure && vm.Running() {
				m.measure()
			}
			c.vms = append(c.vms, m)
		}
		c.update()
		c.wattsBefore = c.watts
	}
}

// restOf returns how a host that carries VMs rests. Each has one of the two ways.
func restOf(host brokers.Host) (power.Mode, power.Rest) {
	if rest, has := host.Rest(power.Off); has {
		return power.Off, rest
	}
	rest, _ := host.Rest(power.Asleep)
	return power.Asleep, rest
}

// restIfEmpty leaves a host alone that rests already, or has its own rule for when to.
func restIfEmpty(view *brokers.View, host brokers.Host) {
	mode, rest := restOf(host)
	sleep, _ := host.Rest(power.Asleep)
	if host.Load() == 0 && rest.After == nil && sleep.After == nil && host.Mode() != power.Asleep {
		view.Switch(host, mode)
	}
}
