package cloud

import "math"

// A Placement scores a host for a VM that is not on it. Of the hosts that may take the VM the
// lowest wins, and of equal ones the first. +Inf rules a host out. It may be asked about
// hosts that cannot take the VM, and need not be asked about all.
type Placement func(vm *VM, host *Carrier) float64

// FirstFit prefers no host, and so takes the first.
func FirstFit(*VM, *Carrier) float64 { return 0 }

// BestFit prefers the host that is left with the least CPU to spare.
func BestFit(vm *VM, host *Carrier) float64 {
	return host.Capacity() - host.Demand() - vm.DemandOn(host)
}

// WorstFit prefers the host that is left with the most CPU to spare.
func WorstFit(vm *VM, host *Carrier) float64 { return -BestFit(vm, host) }

// LeastPower prefers the host whose draw rises least, as Beloglazov and Buyya's own program
// reckons that: from the host's power curve at the load that it had before this round. So VMs
// that it has been given since count against it, and switching it on does not.
func LeastPower(vm *VM, host *Carrier) float64 {
	return toMicrowatts(host.WattsWith(vm) - host.wattsBefore)
}

// LeastAddedPower prefers the host to whose draw this one VM adds least, which for an empty one
// includes switching it on. It packs tighter than [LeastPower].
func LeastAddedPower(vm *VM, host *Carrier) float64 {
	return toMicrowatts(host.WattsWith(vm) - host.Watts())
}

// toMicrowatts rounds, so that hosts on one slope tie.
func toMicrowatts(watts float64) float64 { return math.RoundToEven(watts*1e6) / 1e6 }

// best returns the host of lowest score among those with the memory and CPU that also admit
// the VM, or nil. As admitting costs most, only a host that would be the best so far is asked.
func (rule Placement) best(vm *VM, hosts []*Carrier, admits func(*Carrier) bool) (best *Carrier) {
	lowest := math.Inf(1)
	for _, host := range hosts {
		if !host.hasRoomFor(vm) || !host.hasCPUFor(vm) {
			continue
		}
		if score := rule(vm, host); score < lowest && admits(host) {
			best, lowest = host, score
		}
	}
	return best
}
