package cluster

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/meter"
)

// VMsConfig is what [VMs] need.
type VMsConfig struct {
	Kernel    *sim.Kernel
	Run       *state.Run
	Writer    state.HostWriter
	Machines  *compute.Machines
	Power     *Power
	Transfers *data.Transfers
	Tasks     Tasks
	Meter     *meter.Meter
	Observer  *events.Observer

	Phase     sim.Hook // must call EndLives
	IdlePhase sim.Hook // must call EndIdle
	Turn      sim.Hook // the broker's
	Progress  func()   // is told when a VM starts that brings the run nearer its end
	Fail      func(error)

	RejectWhenFull bool
}

// VMs takes the workload's VMs from arrival, through their hosts, to their end.
type VMs struct {
	c       VMsConfig
	all     []vm
	arrived int   // the workload has them in order of submit time
	mortal  int   // that have arrived, will end by themselves, and have not
	due     []*vm // whose lives end in this instant
	overdue []*vm // whose idle time is over
}

type vm struct {
	*state.VM
	tenant    *compute.Tenant // while it runs
	timer     *sim.Timer      // ends its boot, and then its life
	migration *migration      // once the transfer has begun
	idle      *idleness       // or nil
}

// NewVMs returns the VMs of a run, none of which has arrived.
func NewVMs(c VMsConfig) *VMs {
	v := &VMs{c: c, all: make([]vm, c.Run.NumVMs())}
	for i := range v.all {
		v.all[i].VM = c.Run.VM(i)
	}
	return v
}

// Next returns when the next VM arrives, or +Inf.
func (v *VMs) Next() float64 {
	if v.arrived == len(v.all) {
		return math.Inf(1)
	}
	return v.all[v.arrived].Spec().Submit
}

// AnyLeft reports whether a VM has yet to arrive, to be placed, or to end by itself.
func (v *VMs) AnyLeft() bool {
	return v.mortal > 0 || v.arrived < len(v.all) || len(v.c.Run.PendingVMs()) > 0
}

// Arrive takes in the VMs whose time has come.
func (v *VMs) Arrive() {
	for ; v.Next() <= v.c.Run.Now(); v.arrived++ {
		m := &v.all[v.arrived]
		m.timer = v.c.Kernel.NewTimer(func() { v.expire(m) })
		if m.Spec().Lifetime > 0 {
			v.mortal++
		}
		if slices.ContainsFunc(v.c.Run.Carriers(), func(host int) bool { return v.c.Run.CarryObstacle(m.VM, host) == "" }) {
			v.await(m)
		} else {
			v.reject(m, "fitting no host")
		}
	}
}

func (v *VMs) await(m *vm) {
	v.c.Writer.QueueVM(m.VM)
	v.c.Turn.Request()
}

// AfterTurn carries out what a broker has decided for VMs.
func (v *VMs) AfterTurn(decided []*state.VM) {
	for _, m := range decided {
		if observe := v.c.Observer.VMPlaced; observe != nil && m.State() == state.Starting {
			observe(events.VMPlaced{VM: m.Index(), Host: m.Host(), Time: v.c.Run.Now(), Again: m.HasRun()})
		}
		v.advance(&v.all[m.Index()])
	}
	if len(decided) > 0 {
		v.c.Tasks.Reconnect()
	}
	if v.c.RejectWhenFull {
		v.rejectPending("finding no room")
	}
	v.lookAtOverdue()
}

// OnlyWait reports whether some VMs wait for a host, and no other will end by itself.
func (v *VMs) OnlyWait() bool {
	pending, mortal := v.c.Run.PendingVMs(), v.mortal
	for _, m := range pending {
		if m.Spec().Lifetime > 0 {
			mortal--
		}
	}
	return len(pending) > 0 && mortal == 0
}

// GiveUp rejects the VMs that still wait, and reports whether there were any.
func (v *VMs) GiveUp() bool { return v.rejectPending("finding no room by the end") }

func (v *VMs) rejectPending(reason string) bool {
	pending := v.c.Writer.TakePendingVMs()
	for _, m := range pending {
		v.reject(&v.all[m.Index()], reason)
	}
	return len(pending) > 0
}

func (v *VMs) reject(m *vm, reason string) {
	if observe := v.c.Observer.VMRejected; observe != nil {
		observe(events.VMRejected{VM: m.Index(), Reason: reason})
	}
	v.retire(m)
}

// HostIsOn lets the VMs go on that have waited for a host.
func (v *VMs) HostIsOn(host int) {
	for _, m := range v.c.Run.Host(host).VMs() {
		v.advance(&v.all[m.Index()])
	}
}

func (v *VMs) advance(m *vm) {
	isOn := func(host int) bool { return host != state.Nowhere && v.c.Run.Host(host).Mode() == power.On }
	switch {
	case m.State() == state.Starting && isOn(m.Host()) && !m.timer.Pending():
		m.timer.After(m.Spec().Boot)
	case m.State() == state.Running && m.migration == nil && isOn(m.Target()):
		v.beginMigration(m)
	}
	if m.tenant != nil {
		v.c.Machines.SetPace(m.tenant, v.pace(m))
	}
}

// withGuests returns some hosts, and after them the hosts of the VMs that they carry, or did last.
func (v *VMs) withGuests(hosts []int) []int {
	all := slices.Clone(hosts)
	for i := 0; i < len(v.all) && len(hosts) > 0; i++ {
		if guest := v.all[i].Guest(); guest != state.Nowhere {
			if _, isOn := slices.BinarySearch(hosts, v.c.Run.Node(guest)); isOn {
				all = append(all, guest)
			}
		}
	}
	return all
}
