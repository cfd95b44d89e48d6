package state

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/tags"
	"github.com/gridloom/gridloom/internal/resource"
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
	spec                *entities.VM
	index               int
	guest, host, target int
	state               VMState
	suspended, ran      bool
	age, since          float64 // how long it had run when it came to its host, and when that was
	avoids              []*gap  // in the routes that its tasks need
}

// Spec describes the VM.
func (vm *VM) Spec() *entities.VM { return vm.spec }

// Index returns the VM's place in the workload.
func (vm *VM) Index() int { return vm.index }

// State returns how far the VM has come.
func (vm *VM) State() VMState { return vm.state }

// Guest returns the VM's host for tasks, or Nowhere.
func (vm *VM) Guest() int { return vm.guest }

// Host returns the host that carries the VM, or Nowhere.
func (vm *VM) Host() int { return vm.host }

// Target returns the host that it is migrating to, or Nowhere.
func (vm *VM) Target() int { return vm.target }

// Suspended reports whether a broker has stopped the VM.
func (vm *VM) Suspended() bool { return vm.suspended }

// HasRun reports whether the VM has ever run, and so is no longer bound to the host that it names.
func (vm *VM) HasRun() bool { return vm.ran }

// Since returns when the VM began to run on its host.
func (vm *VM) Since() float64 { return vm.since }

// AgeAt returns how long the VM has run.
func (vm *VM) AgeAt(now float64) float64 {
	if vm.state != Running {
		return vm.age
	}
	return vm.age + (now - vm.since)
}

func (vm *VM) needs() resource.Amounts {
	return resource.Amounts{Cores: vm.spec.Cores, Memory: vm.spec.Memory}
}

// cloud is the VMs of a run.
type cloud struct {
	vms      []VM
	pending  []*VM // in order of arrival; some may have been placed in this turn
	carriers []int
	vacated  []int
	arrived  bool
	running  int
	endsIdle bool
}

func (r *Run) addVMs(specs []entities.VM) {
	r.cloud.vms = make([]VM, len(specs))
	for i := range specs {
		vm := &r.cloud.vms[i]
		*vm = VM{spec: &specs[i], index: i, guest: Nowhere, host: Nowhere, target: Nowhere}
		r.cloud.endsIdle = r.cloud.endsIdle || specs[i].IdleTimeout != nil
		if specs[i].Demand == nil {
			vm.guest, _ = r.platform.Find(specs[i].Name)
			r.hosts[vm.guest].guest, r.hosts[vm.guest].node = vm, r.cloud.carriers[0]
		}
	}
}

// NumVMs returns how many VMs the workload has.
func (r *Run) NumVMs() int { return len(r.cloud.vms) }

// AnyEndsIdle reports whether some VM has an idle timeout.
func (r *Run) AnyEndsIdle() bool { return r.cloud.endsIdle }

// VM returns the i-th of them.
func (r *Run) VM(i int) *VM { return &r.cloud.vms[i] }

// NumRunningVMs returns how many run now.
func (r *Run) NumRunningVMs() int { return r.cloud.running }

// PendingVMs returns the VMs that wait for a host, in order of arrival, and the VMs placed in this turn.
func (r *Run) PendingVMs() []*VM { return r.cloud.pending }

// VMsArrived reports whether any has become pending since the last turn.
func (r *Run) VMsArrived() bool { return r.cloud.arrived }

// Carriers returns the hosts that carry VMs, or nil.
func (r *Run) Carriers() []int { return r.cloud.carriers }

// Vacated returns a host for each VM that has left one since the last turn.
func (r *Run) Vacated() []int { return r.cloud.vacated }

// VMs returns the VMs that the host carries, or that migrate to it.
func (h *Host) VMs() []*VM { return h.vms }

// Guest returns the VM whose tasks the host runs, or nil.
func (h *Host) Guest() *VM { return h.guest }

// isGone reports whether the host is that of a VM that is over.
func (h *Host) isGone() bool { return h.guest != nil && h.guest.state == Over }

// Node returns the endpoint at which another now is: for a VM, its host.
func (r *Run) Node(endpoint int) int {
	if r.cloud.carriers != nil && endpoint < len(r.hosts) && r.hosts[endpoint].guest != nil {
		return r.hosts[endpoint].node
	}
	return endpoint
}

// CarryObstacle says why the host can never carry the VM.
func (r *Run) CarryObstacle(vm *VM, host int) Obstacle {
	h, spec := &r.hosts[host], vm.spec
	switch {
	case !h.CarriesVMs:
		return "carries no VMs"
	case h.Cores < spec.Cores:
		return "has too few cores"
	case !resource.Within(spec.Memory, h.Memory) && !r.platform.Hosting().OvercommitMemory:
		return "has too little memory"
	case !h.Resources.Covers(spec.Resources):
		return "has too few units of a resource that the VM needs"
	case spec.Site != "" && spec.Site != h.Site:
		return "is not at the site that the VM names"
	case spec.Host != "" && !vm.ran && spec.Host != h.Name:
		return "is not the host that the VM names"
	case !vm.reachesFrom(host):
		return "has no route for the files or data of the VM's tasks"
	}
	for _, need := range spec.Needs {
		if !tags.Meet(h.Tags, need) {
			return "lacks a tag that the VM needs"
		}
	}
	return ""
}

// MoveInObstacle says why the VM cannot go to the host now.
func (r *Run) MoveInObstacle(vm *VM, host int) Obstacle {
	h := &r.hosts[host]
	switch obstacle := r.CarryObstacle(vm, host); {
	case obstacle != "":
		return obstacle
	case h.Down():
		return "is down"
	case !resource.Fits(vm.needs(), h.placed, resource.Amounts{Cores: resource.AnyCores, Memory: h.Memory}) && !r.platform.Hosting().OvercommitMemory:
		return "has too little memory free"
	case !h.Resources.Plus(h.PlacedResources(), -1).Covers(vm.spec.Resources):
		return "has too few units free of a resource that the VM needs"
	}
	return ""
}

// reserveFor has a host keep room for a VM, and be on.
func (r *Run) reserveFor(vm *VM, host int) error {
	h := &r.hosts[host]
	if obstacle := r.MoveInObstacle(vm, host); obstacle != "" {
		return fmt.Errorf("VM %q cannot go to host %q, which %s; ask VM.Fits first", vm.spec.Name, h.Name, obstacle)
	}
	h.vms, r.late.VMs = append(h.vms, vm), append(r.late.VMs, vm)
	h.countVM(vm, +1)
	r.loads.note(host)
	r.want(host, power.On)
	return nil
}

// placeVM gives a VM a host. Its host for tasks is there at once.
func (r *Run) placeVM(vm *VM, host int) error {
	if vm.state != Pending {
		return fmt.Errorf("VM %q cannot be placed: it is not pending; choose from PendingVMs", vm.spec.Name)
	} else if err := r.reserveFor(vm, host); err != nil {
		return err
	}
	vm.state, vm.host = Starting, host
	r.locate(vm)
	if vm.guest != Nowhere {
		r.setMode(vm.guest, power.Booting, r.hosts[host].OnAt(r.Now())+vm.spec.Boot)
		r.withhold(vm.guest, false)
	}
	return nil
}

func (r *Run) migrate(vm *VM, host int) error {
	if vm.state != Running {
		return fmt.Errorf("VM %q cannot be migrated: it is not running", vm.spec.Name)
	} else if vm.target != Nowhere || vm.host == host {
		return fmt.Errorf("VM %q is migrating already, or is on host %q already", vm.spec.Name, r.hosts[host].Name)
	} else if err := r.reserveFor(vm, host); err != nil {
		return err
	}
	vm.target = host
	return nil
}

func (r *Run) suspend(vm *VM, suspended bool) error {
	if vm.state != Running {
		return fmt.Errorf("VM %q cannot be suspended: it is not running", vm.spec.Name)
	}
	vm.suspended, r.late.VMs = suspended, append(r.late.VMs, vm)
	return nil
}

// locate notes where a VM's host for tasks is. It stays there for the network, so that its
// data can still be read, until it is put elsewhere.
func (r *Run) locate(vm *VM) {
	if vm.guest != Nowhere {
		g, on := &r.hosts[vm.guest], &r.hosts[vm.host]
		g.node, g.carried = vm.host, g.Speed/min(g.Speed, on.PState(on.resting).Speed)
		r.speeds.changes++
		r.index.note(vm.guest)
	}
}
