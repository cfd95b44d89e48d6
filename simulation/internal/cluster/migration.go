package cluster

import (
	"fmt"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/cluster/compute"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/traces"
)

// A migration sends a VM's memory in rounds, while the VM runs on at its source: first all
// of it, and then what was changed during the round before. It follows Clark et al., "Live
// Migration of Virtual Machines", NSDI 2005.
type migration struct {
	vms      *VMs
	vm       *vm
	transfer data.Transfer
	round    int
	last     bool // the VM stands still for this round
}

func (v *VMs) beginMigration(m *vm) {
	m.migration = &migration{vms: v, vm: m}
	m.migration.send(m.Spec().Memory)
}

func (g *migration) send(bytes float64) {
	c, spec, src, dst := &g.vms.c, g.vm.Spec(), g.vm.Host(), g.vm.Target()
	g.round++
	if !c.Transfers.Send(&g.transfer, src, dst, bytes, g) {
		c.Fail(state.NewNoRouteError(c.Run.Platform(), spec.Line, fmt.Sprintf("VM %q", spec.Name), src, dst))
	}
}

func (v *VMs) callOffMigration(m *vm) {
	if g := m.migration; g != nil {
		m.migration = nil
		v.c.Transfers.Cancel(&g.transfer, g)
	}
}

// Cargo implements [data.Owner].
func (g *migration) Cargo() events.Transfer {
	return events.Transfer{Cargo: events.Memory, Label: g.vm.Spec().Name}
}

// CutOff implements [data.Owner]. A failure has called the migration off before it cuts transfers.
func (g *migration) CutOff() {}

// Delivered implements [data.Owner].
func (g *migration) Delivered(route []network.Hop) {
	v, m, spec := g.vms, g.vm, g.vm.Spec()
	v.c.Transfers.Finish(&g.transfer, route, g)
	sent, took := g.transfer.Bytes(), v.c.Run.Now()-g.transfer.Start()
	if dirty := min(spec.Memory, spec.DirtyRate*took); dirty > 0 && !g.last {
		rules := v.c.Run.Platform().Hosting()
		g.last = dirty/sent*took <= rules.MigrationDowntime || dirty >= sent || g.round >= rules.MigrationRounds
		v.c.Machines.SetPace(m.tenant, v.pace(m))
		g.send(dirty)
		return
	}
	v.detach(m, traces.StayMigrated)
	v.vacate(m, m.Host())
	m.migration = nil
	v.attach(m)
	v.c.Tasks.Reconnect()
}

func (v *VMs) pace(m *vm) compute.Pace {
	switch {
	case m.Suspended():
		return compute.Pace{}
	case m.migration == nil:
		return compute.Pace{Share: 1}
	case m.migration.last:
		return compute.Pace{Migrating: true}
	default:
		return compute.Pace{Share: 1 - v.c.Run.Platform().Hosting().MigrationOverhead, Migrating: true}
	}
}
