package cloud

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
)

// A Carrier is a host with the VMs that it will have once all moves decided so far are done.
// It is valid during the call of the rule that gets it.
type Carrier struct {
	host            brokers.Host
	speed, capacity float64
	curve           *power.Curve // or nil
	restWatts       float64
	limits, held    resource.Amounts // a VM that is leaving still holds its memory
	free            resource.Counts  // and its countable resources

	vms         []*VM
	trial       *VM // the last of them, if it is there only to be judged
	demand      float64
	watts       float64   // if it is on
	wattsBefore float64   // the same, before the moves of this round
	sums        []float64 // the history without the trial, in flop/s; empty until it is needed
	history     []float64 // scratch
}

// Host returns the host as any broker sees it, which is without the moves of this round.
func (c *Carrier) Host() brokers.Host { return c.host }

// VMs returns the host's VMs. The slice must not be changed.
func (c *Carrier) VMs() []*VM { return c.vms }

// Capacity returns the flop per second of all the host's cores.
func (c *Carrier) Capacity() float64 { return c.capacity }

// Demand returns the sum of [VM.DemandOn] over the host's VMs.
func (c *Carrier) Demand() float64 { return c.demand }

// Load returns demand over capacity, which may be above 1.
func (c *Carrier) Load() float64 { return c.demand / c.capacity }

// History returns the load that the host's VMs would have made at each of up to 30 samples,
// oldest first, wherever they were then. It is as long as the longest of theirs, and a younger
// VM adds nothing to the early ones. The caller may change it, and the next call overwrites it.
func (c *Carrier) History() []float64 {
	if len(c.sums) == 0 {
		c.sums = append(c.sums, make([]float64, window)...)
		for _, vm := range c.vms {
			if vm != c.trial {
				vm.addTo(c.sums, vm.unitOn(c))
			}
		}
	}
	length := 0
	for i := 0; i < len(c.vms) && length < window; i++ {
		length = max(length, len(c.vms[i].samples))
	}
	c.history = append(c.history[:0], c.sums[window-length:]...)
	if c.trial != nil {
		c.trial.addTo(c.history, c.trial.unitOn(c))
	}
	for i := range c.history {
		c.history[i] /= c.capacity
	}
	return c.history
}

// Watts returns what the host draws: at its load, or at rest if it has no VMs. It is 0 without power figures.
func (c *Carrier) Watts() float64 {
	if len(c.vms) == 0 {
		return c.restWatts
	}
	return c.watts
}

// WattsWith returns what the host would draw with one more VM.
func (c *Carrier) WattsWith(vm *VM) float64 { return c.wattsAt(c.demand + vm.DemandOn(c)) }

func (c *Carrier) wattsAt(demand float64) float64 {
	if c.curve == nil {
		return 0
	}
	return c.curve.At(demand / c.capacity).Total
}

// update must follow any change to the VMs.
func (c *Carrier) update() {
	c.demand, c.sums = 0, c.sums[:0]
	for _, vm := range c.vms {
		c.demand += vm.DemandOn(c)
	}
	c.watts = c.wattsAt(c.demand)
}

func (c *Carrier) add(vm *VM) {
	c.vms = append(c.vms, vm)
	c.update()
}

func (c *Carrier) remove(vm *VM) {
	c.vms = slices.DeleteFunc(c.vms, func(other *VM) bool { return other == vm })
	c.update()
}

func (c *Carrier) hasRoomFor(vm *VM) bool {
	return resource.Fits(vm.needs, c.held, c.limits) && c.free.Covers(vm.resources)
}

// hold takes room for a VM.
func (c *Carrier) hold(vm *VM) {
	c.held.Add(vm.needs, +1)
	c.free = c.free.Plus(vm.resources, -1)
}

func (c *Carrier) hasCPUFor(vm *VM) bool { return resource.Within(c.demand+vm.DemandOn(c), c.capacity) }

// failsWith reports whether one more VM would overload the host.
func (c *Carrier) failsWith(vm *VM, overloaded OverloadTest) bool {
	demand, watts := c.demand, c.watts
	c.vms, c.trial, c.demand, c.watts = append(c.vms, vm), vm, demand+vm.DemandOn(c), c.WattsWith(vm)
	fails := overloaded(c)
	c.vms, c.trial, c.demand, c.watts = c.vms[:len(c.vms)-1], nil, demand, watts
	return fails
}
