// Package cluster is where attempts run: hosts and their power states, leases, VMs and failures.
//
// It knows no task. What happens to a host reaches the tasks on it through [Tasks]. Package compute has
// how a host that is on serves work.
//
// The rules of the model are in docs/model. The cases below are too rare for those pages.
//
// # Failures
//
// A repaired host comes back on, or in the state of rest that it was in, was entering, or was switched to meanwhile.
//
// A VM's data are cut off while the host that carries it, or did last, is down.
//
// The VMs of a failed host stay down only if nothing is left to run, and no result on its way home could be lost. The
// makespan covers the failure of a VM while any task or VM is left.
//
// # VMs that wait
//
// A broker's wake-ups put off the rejection of a waiting VM only while it might still get its memory and resources, as
// the hosts are or after migrations. It is then rejected once the broker stops asking for turns. Until a VM has a host,
// its transfers use the first host with the routes that its tasks need.
//
// # Idle VMs
//
// Idle time counts while no task is placed on the VM, running or waiting. It begins again when the VM boots after a
// failure. When the VM ends, a migration under way is called off. An idle time that outlasts all else is not part of
// the makespan, unless the VM has a lifetime.
//
// # Migration
//
// A round sends at most the whole memory. Its duration is foreseen at the pace of the round before.
//
// # Rest and leases
//
// A resting host expects a task at its planned start. If the task has none, or is not ready by then, it is expected when
// its data should arrive after it has become ready.
//
// A plan rents a host one boot time before its first step there is expected to start, or sooner if that step is ready
// sooner. A lease lasts until all readers of the host's outputs are placed, and all transfers from it are over. An output
// can still be read, without more rent, after the host has failed, or if its reader loses its place after the lease.
package cluster
