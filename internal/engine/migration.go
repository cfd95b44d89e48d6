package engine

import (
	"fmt"

	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/traces"
)

// A migration sends a VM's memory in rounds, while the VM runs on at its source: first all
// of it, and then what was changed during the round before. It follows Clark et al., "Live
// Migration of Virtual Machines", NSDI 2005. If it is called off, the round under way runs
// to its end all the same.
type migration struct {
	vms          *vms
	vm           *vm
	src, dst     int
	round        int
	bytes, start float64
	last         bool // the VM stands still for this round
}

func (v *vms) beginMigration(m *vm) {
	m.migration = &migration{vms: v, vm: m, src: m.Host, dst: m.Target}
	m.migration.send(m.Spec.Memory)
}

func (g *migration) send(bytes float64) {
	w := g.vms.world
	g.round, g.bytes, g.start = g.round+1, bytes, w.kernel.Now()
	if w.carrier.send(g.src, g.dst, bytes, nil, g) != nil {
		w.fail(board.NewNoRouteError(w.board.Platform, g.vm.Spec.Line, fmt.Sprintf("VM %q", g.vm.Spec.Name), g.src, g.dst))
	}
}

// Delivered implements [network.Receiver].
func (g *migration) Delivered(route []network.Hop) {
	v, m := g.vms, g.vm
	if v.carrier.delivered(g.src, g.dst, g.bytes, g.start, route); v.recorder.rows != nil {
		v.recorder.rows.migration(g, route)
	}
	if m.migration != g {
		return
	}
	took := v.kernel.Now() - g.start
	if dirty := min(m.Spec.Memory, m.Spec.DirtyRate*took); dirty > 0 && !g.last {
		rules := v.board.Platform.Hosting()
		g.last = dirty/g.bytes*took <= rules.MigrationDowntime || dirty >= g.bytes || g.round >= rules.MigrationRounds
		v.machines.SetPace(m.tenant, v.pace(m))
		g.send(dirty)
		return
	}
	v.detach(m, traces.StayMigrated)
	v.dislodge(m, &m.Host)
	m.Host, m.Target, m.migration = m.Target, board.Nowhere, nil
	v.attach(m)
	v.recorder.cloud.migrations++
}

func (v *vms) pace(m *vm) compute.Pace {
	switch {
	case m.Suspended:
		return compute.Pace{}
	case m.migration == nil:
		return compute.Pace{Share: 1}
	case m.migration.last:
		return compute.Pace{Migrating: true}
	default:
		return compute.Pace{Share: 1 - v.board.Platform.Hosting().MigrationOverhead, Migrating: true}
	}
}
