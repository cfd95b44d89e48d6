package state

import (
	"slices"

	"github.com/gridloom/gridloom/power"
)

// A HostWriter records what becomes of hosts and VMs.
type HostWriter struct{ run *Run }

// SetMode records whether a host is on, and if it is in transition, until when.
func (w HostWriter) SetMode(host int, mode power.Mode, until float64) {
	w.run.setMode(host, mode, until)
}

// Want records the mode that a host is to be in, where no broker has asked for it.
func (w HostWriter) Want(host int, mode power.Mode) {
	h := &w.run.hosts[host]
	h.wanted, h.kept = mode, h.kept && mode == power.On
}

// Withhold has the host of a VM count as down, until the VM is placed again.
func (w HostWriter) Withhold(guest int) { w.run.withhold(guest, true) }

// Lose records that a host fails for good.
func (w HostWriter) Lose(host int) { w.run.lose(host) }

// BeginLease records that a rented host is asked for now.
func (w HostWriter) BeginLease(host int) {
	w.run.hosts[host].leased, w.run.hosts[host].leasedAt = true, w.run.Now()
}

// EndLease records that it is given back.
func (w HostWriter) EndLease(host int) { w.run.hosts[host].leased = false }

// GiveNotice records when a spot VM will be revoked.
func (w HostWriter) GiveNotice(host int, at float64) {
	w.run.hosts[host].revokedAt = at
	w.run.noteHostsChanged()
}

// CountOutputs counts what has yet to leave it.
func (w HostWriter) CountOutputs(host, change int) { w.run.hosts[host].outputs += change }

// QueueVM has a VM wait for a broker.
func (w HostWriter) QueueVM(vm *VM) {
	c := &w.run.cloud
	vm.state, c.pending, c.arrived = Pending, append(c.pending, vm), true
}

// TakePendingVMs returns the VMs that wait, and lists them no longer.
func (w HostWriter) TakePendingVMs() (pending []*VM) {
	pending, w.run.cloud.pending = w.run.cloud.pending, nil
	return pending
}

// BeginStay records that a VM begins to run on its host.
func (w HostWriter) BeginStay(vm *VM) {
	vm.state, vm.ran, vm.since = Running, true, w.run.Now()
	w.run.cloud.running++
	w.run.locate(vm)
}

// EndStay records that it runs there no longer.
func (w HostWriter) EndStay(vm *VM) {
	vm.age, vm.since = vm.AgeAt(w.run.Now()), w.run.Now()
	w.run.cloud.running--
}

// Vacate frees a VM's room on its host, or on the target of its migration. If the VM leaves its host, the target becomes its
// host.
func (w HostWriter) Vacate(vm *VM, host int) {
	h := &w.run.hosts[host]
	h.vms = slices.DeleteFunc(h.vms, func(other *VM) bool { return other == vm })
	h.countVM(vm, -1)
	w.run.loads.note(host)
	w.run.cloud.vacated = append(w.run.cloud.vacated, host)
	if host == vm.host {
		vm.host = vm.target
	}
	vm.target, vm.suspended = Nowhere, vm.suspended && vm.host != Nowhere
}

// EndVM records that a VM will not run again.
func (w HostWriter) EndVM(vm *VM) {
	vm.state = Over
	if vm.guest != Nowhere {
		w.run.lose(vm.guest)
	}
}
