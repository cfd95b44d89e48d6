package brokers

import (
	"iter"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

// A VM is a virtual machine as a broker sees it. It can be kept, compared and used as a
// map key, and always shows the present.
type VM struct {
	vm  *state.VM
	run *state.Run
}

// Index returns the VM's place in the workload, from 0 to [View.NumVMs] − 1.
func (m VM) Index() int { return m.vm.Index() }

// Name returns the VM's name.
func (m VM) Name() string { return m.vm.Spec().Name }

// Cores returns how many cores the VM has.
func (m VM) Cores() int { return m.vm.Spec().Cores }

// Speed returns the most flop per second that each of its cores takes; +Inf if it has no cap.
func (m VM) Speed() float64 { return orUnlimited(m.vm.Spec().Speed) }

// Memory returns the bytes that the VM holds on its host.
func (m VM) Memory() float64 { return m.vm.Spec().Memory }

// Resources returns the units of countable resources that the VM holds on its host. The slice must not be changed.
func (m VM) Resources() entities.Resources { return m.vm.Spec().Resources }

// Amounts returns the cores and memory that the VM takes on the host that carries it.
func (m VM) Amounts() Amounts { return Amounts{Cores: m.Cores(), Memory: m.Memory()} }

// Demand returns the flop per second that the VM wants now: by its curve, or for its tasks that run.
func (m VM) Demand() float64 {
	spec := m.vm.Spec()
	if spec.Demand != nil {
		return spec.Demand.At(m.vm.AgeAt(m.run.Now())) * spec.Speed * float64(spec.Cores)
	}
	guest := m.run.Host(m.vm.Guest())
	return float64(min(guest.RunningCores(), guest.Cores)) * guest.Speed / guest.StretchIn(nil, m.run.Now())
}

// Running reports whether the VM has booted on its host, and has not ended.
func (m VM) Running() bool { return m.vm.State() == state.Running }

// Host returns the host that carries the VM, if it has one. During a migration that is the source.
func (m VM) Host() (host Host, placed bool) { return m.host(m.vm.Host()) }

// Target returns the host that the VM is migrating to, if it is.
func (m VM) Target() (host Host, migrating bool) { return m.host(m.vm.Target()) }

// Guest returns the host that task brokers see the VM as, if it has tasks.
func (m VM) Guest() (host Host, hasTasks bool) { return m.host(m.vm.Guest()) }

func (m VM) host(index int) (Host, bool) {
	if index == state.Nowhere {
		return Host{}, false
	}
	return hostOf(m.run, index), true
}

// Fits reports whether the VM may be placed on a host, or migrate to it, now: the host is up,
// and has the cores, the tags and, unless the platform overcommits it, the memory free.
// Its speed and load are the broker's to judge.
func (m VM) Fits(host Host) bool { return m.run.MoveInObstacle(m.vm, host.Index()) == "" }

// VMs yields the VMs that hold memory on the host: those that it carries, and those migrating to it.
func (h Host) VMs() iter.Seq[VM] {
	return func(yield func(VM) bool) {
		for _, vm := range h.h.VMs() {
			if !yield(VM{vm, h.run}) {
				return
			}
		}
	}
}

// NumVMs returns how many VMs the workload has, those to come included.
func (v *View) NumVMs() int { return v.run().NumVMs() }

// NumRunningVMs returns how many VMs run now.
func (v *View) NumRunningVMs() int { return v.run().NumRunningVMs() }

// Carriers yields the hosts that carry VMs, in the platform's order. If the workload has
// VMs that is all but the rented ones, and [View.Hosts] leaves them out, as they run no tasks.
func (v *View) Carriers() iter.Seq[Host] { return v.some(v.run().Carriers()) }

// OvercommitsMemory reports whether hosts may be given more VMs than they have memory for.
func (v *View) OvercommitsMemory() bool { return v.run().Platform().Hosting().OvercommitMemory }

// PendingVMs yields the VMs that wait for a host, in order of arrival. One whose host has
// failed arrives again.
func (v *View) PendingVMs() iter.Seq[VM] {
	return func(yield func(VM) bool) {
		for _, vm := range v.run().PendingVMs() {
			if vm.State() == state.Pending && !yield(VM{vm, v.run()}) {
				return
			}
		}
	}
}

// VMsArrived reports whether any VM has become pending since the last call of Decide.
func (v *View) VMsArrived() bool { return v.run().VMsArrived() }

// Vacated yields a host for each VM that has left one since the last call of Decide.
func (v *View) Vacated() iter.Seq[Host] { return v.some(v.run().Vacated()) }

// PlaceVM gives a pending VM a host that it [VM.Fits]. It holds memory there at once, and
// boots when the host is on; one that is off or asleep is woken.
func (v *View) PlaceVM(vm VM, host Host) {
	if accepts(v, vm) && accepts(v, host) {
		v.decide(&decisions.Decision{Kind: decisions.PlaceVM, VM: vm.Index(), Host: host.Index()})
	}
}

// Migrate moves a running VM to another host that it [VM.Fits]. It holds memory on both until
// its own has crossed the network, which begins when the target is on.
func (v *View) Migrate(vm VM, host Host) {
	if accepts(v, vm) && accepts(v, host) {
		v.decide(&decisions.Decision{Kind: decisions.Migrate, VM: vm.Index(), Host: host.Index()})
	}
}

// Suspend stops a running VM, or with false lets it go on. Meanwhile it keeps its memory and
// gets no CPU, and its lifetime and demand curve run on.
func (v *View) Suspend(vm VM, suspended bool) {
	if accepts(v, vm) {
		v.decide(&decisions.Decision{Kind: decisions.Suspend, VM: vm.Index(), Undo: !suspended})
	}
}
