package board

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// A VMState is how far a VM has come.
type VMState uint8

// The states, in order; a failure takes a VM back to Pending.
const (
	Future   VMState = iota
	Pending          // it waits for a broker
	Starting         // it has a host, which is not on yet, or it boots
	Running
	Over
)

// Nowhere stands for no host.
const Nowhere = -1

// A VM is a virtual machine of the workload.
type VM struct {
	Spec         *entities.VM
	Index        int
	Guest        int // its host for tasks, or Nowhere
	Host, Target int // where it is, and is migrating to; or Nowhere
	State        VMState
	Suspended    bool
	Ran          bool    // it has run, so it is no longer bound to the host that it names
	Age, Since   float64 // how long it had run when it came to its host, and when that was
}

// Cloud is the VMs of a run.
type Cloud struct {
	VMs      []VM
	Pending  []*VM // in order of arrival; some may have been placed in this turn
	Carriers []int // the hosts that carry VMs
	Vacated  []int // those that a VM has left since the last turn
	Arrived  bool  // some VM has become pending since then
	Running  int
}

// AddVMs lists a workload's VMs, for which the platform was made.
func (b *Board) AddVMs(specs []entities.VM) {
	b.Cloud.VMs = make([]VM, len(specs))
	for i := range specs {
		vm := &b.Cloud.VMs[i]
		if *vm = (VM{Spec: &specs[i], Index: i, Guest: Nowhere, Host: Nowhere, Target: Nowhere}); specs[i].Demand == nil {
			vm.Guest, _ = b.Platform.Find(specs[i].Name)
			b.Hosts[vm.Guest].guest, b.Hosts[vm.Guest].node = vm, b.Cloud.Carriers[0]
		}
	}
}

// AgeAt returns how long the VM has run.
func (vm *VM) AgeAt(now float64) float64 {
	if vm.State != Running {
		return vm.Age
	}
	return vm.Age + (now - vm.Since)
}

// CarryObstacle says why the host can never carry the VM.
func (b *Board) CarryObstacle(vm *VM, host int) Obstacle {
	h, spec := b.Hosts[host].Host, vm.Spec
	switch {
	case !h.CarriesVMs:
		return "carries no VMs"
	case h.Cores < spec.Cores:
		return "has too few cores"
	case h.Memory > 0 && h.Memory < spec.Memory && !b.Platform.Hosting().OvercommitMemory:
		return "has too little memory"
	case spec.Site != "" && spec.Site != h.Site:
		return "is not at the site that the VM names"
	case spec.Host != "" && !vm.Ran && spec.Host != h.Name:
		return "is not the host that the VM names"
	}
	for _, need := range spec.Needs {
		if !slices.Contains(h.Tags, need) {
			return "lacks a tag that the VM needs"
		}
	}
	return ""
}

// HasMemoryFor reports whether the host has the memory for one more VM, or need not.
func (b *Board) HasMemoryFor(vm *VM, host int) bool {
	const rounding = 1 + 1e-12
	h := &b.Hosts[host]
	return h.Memory == 0 || h.PlacedMemory+vm.Spec.Memory <= h.Memory*rounding || b.Platform.Hosting().OvercommitMemory
}

// PlaceVM records a legal placement of a pending VM. Its host for tasks is there at once.
func (b *Board) PlaceVM(vm *VM, host int) {
	vm.State, vm.Host = Starting, host
	b.Lodge(vm, host)
	b.Locate(vm)
	if vm.Guest != Nowhere {
		b.SetMode(vm.Guest, power.Booting, b.Hosts[host].OnAt(b.Now)+vm.Spec.Boot)
		b.Withhold(vm.Guest, false)
	}
}

// Lodge has a host keep room for a VM, and be on.
func (b *Board) Lodge(vm *VM, host int) {
	h := &b.Hosts[host]
	h.VMs, h.PlacedCores, h.PlacedMemory = append(h.VMs, vm), h.PlacedCores+vm.Spec.Cores, h.PlacedMemory+vm.Spec.Memory
	b.Loads.note(h.Index)
	b.Want(host, power.On)
	b.Decisions.VMs = append(b.Decisions.VMs, vm)
}

// Dislodge frees the room that a host has kept for a VM.
func (b *Board) Dislodge(vm *VM, host int) {
	h := &b.Hosts[host]
	h.VMs, h.PlacedCores = slices.DeleteFunc(h.VMs, func(other *VM) bool { return other == vm }), h.PlacedCores-vm.Spec.Cores
	b.Loads.note(h.Index)
	if h.PlacedMemory -= vm.Spec.Memory; len(h.VMs) == 0 {
		h.PlacedMemory = 0 // not some residue of rounding
	}
	b.Cloud.Vacated = append(b.Cloud.Vacated, host)
}

// Node returns the endpoint at which another now is: for a VM, its host.
func (b *Board) Node(endpoint int) int {
	if endpoint < len(b.Hosts) && b.Hosts[endpoint].guest != nil {
		return b.Hosts[endpoint].node
	}
	return endpoint
}

// Locate notes where a VM's host for tasks is. It stays there for the network, so that its
// data can still be read, until it is put elsewhere.
func (b *Board) Locate(vm *VM) {
	if vm.Guest != Nowhere {
		g, on := &b.Hosts[vm.Guest], &b.Hosts[vm.Host]
		g.node, g.carried = vm.Host, g.Speed/min(g.Speed, on.PState(on.Resting).Speed)
		b.speeds.changes++
	}
}

// Gone reports whether the host is that of a VM that is over.
func (h *Host) Gone() bool { return h.guest != nil && h.guest.State == Over }

// Refit works out again whether a task that needs a place can ever have one.
func (b *Board) Refit(t *Task) bool {
	b.confine(t, b.DeskOf(t))
	return b.Fits(t)
}
