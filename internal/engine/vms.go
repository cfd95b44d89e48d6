package engine

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// A vm is the engine's side of a VM.
type vm struct {
	*board.VM
	tenant    *compute.Tenant // while it runs
	timer     *sim.Timer      // ends its boot, and then its life
	migration *migration      // once the transfer has begun
}

// vms takes VMs from arrival, through their hosts, to their end.
type vms struct {
	*world
	all     []vm
	arrived int // the workload has them in order of submit time
	mortal  int // that have arrived, will end by themselves, and have not
	reject  bool

	// A life ends once an instant's events are over, so a task that ends just then is done.
	hook sim.Hook
	due  []*vm
}

const noRoomByTheEnd = "finding no room by the end"

func (v *vms) init(w *world, workload *entities.Workload) {
	v.world, v.hook, v.reject = w, w.kernel.NewHook(v.endLives), workload.RejectVMs
	w.board.AddVMs(workload.VMs)
	v.all = make([]vm, len(workload.VMs))
	for i := range v.all {
		v.all[i].VM = &w.board.Cloud.VMs[i]
	}
}

func (v *vms) nextSubmit() float64 {
	if v.arrived == len(v.all) {
		return math.Inf(1)
	}
	return v.all[v.arrived].Spec.Submit
}

func (v *vms) anyLeft() bool {
	return v.mortal > 0 || v.arrived < len(v.all) || len(v.board.Cloud.Pending) > 0
}

func (v *vms) arrive() {
	for ; v.nextSubmit() <= v.kernel.Now(); v.arrived++ {
		m := &v.all[v.arrived]
		if m.timer = v.kernel.NewTimer(func() { v.expire(m) }); m.Spec.Lifetime > 0 {
			v.mortal++
		}
		if slices.ContainsFunc(v.board.Cloud.Carriers, func(host int) bool { return v.board.CarryObstacle(m.VM, host) == "" }) {
			v.await(m)
		} else {
			v.refuse(m, "fitting no host")
		}
	}
}

func (v *vms) await(m *vm) {
	cloud := &v.board.Cloud
	m.State, cloud.Pending, cloud.Arrived = board.Pending, append(cloud.Pending, m.VM), true
	v.turns.request()
}

// afterTurn carries out what a broker has decided for VMs.
func (v *vms) afterTurn(decided []*board.VM) {
	cloud := &v.board.Cloud
	if len(decided) > 0 {
		cloud.Pending = slices.DeleteFunc(cloud.Pending, func(m *board.VM) bool { return m.State != board.Pending })
	}
	for _, m := range decided {
		v.recorder.cloud.placed(&v.all[m.Index])
		v.advance(&v.all[m.Index])
	}
	if v.reject {
		v.refusePending("finding no room")
	}
}

// starved reports whether VMs wait while nothing that would end by itself runs, or is to come.
func (v *vms) starved() bool {
	pending := v.board.Cloud.Pending
	if len(pending) == 0 || !math.IsInf(v.arrivals.nextTime(), 1) || v.dispatcher.running > 0 {
		return false
	}
	mortal := v.mortal
	for _, m := range pending {
		if m.Spec.Lifetime > 0 {
			mortal--
		}
	}
	return mortal == 0
}

// refusePending reports whether there were any.
func (v *vms) refusePending(reason string) bool {
	pending := v.board.Cloud.Pending
	v.board.Cloud.Pending = nil
	for _, m := range pending {
		v.refuse(&v.all[m.Index], reason)
	}
	return len(pending) > 0
}

func (v *vms) refuse(m *vm, reason string) {
	v.recorder.cloud.rejected(m, reason)
	v.retire(m)
}

// hostIsOn lets the VMs go on that have waited for a host.
func (v *vms) hostIsOn(host int) {
	for _, m := range v.board.Hosts[host].VMs {
		v.advance(&v.all[m.Index])
	}
}

func (v *vms) advance(m *vm) {
	isOn := func(host int) bool { return host != board.Nowhere && v.board.Hosts[host].Mode == power.On }
	switch {
	case m.State == board.Starting && isOn(m.Host) && !m.timer.Pending():
		m.timer.After(m.Spec.Boot)
	case m.State == board.Running && m.migration == nil && isOn(m.Target):
		v.beginMigration(m)
	}
	if m.tenant != nil {
		v.machines.SetPace(m.tenant, v.pace(m))
	}
}
