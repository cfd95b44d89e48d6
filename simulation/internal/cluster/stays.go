package cluster

import (
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// expire is the end of a VM's boot, or of its life. A life ends once the instant's events are over, so a
// task that ends just then is done.
func (v *VMs) expire(m *vm) {
	if m.State() == state.Running {
		v.due = append(v.due, m)
		v.c.Phase.Request()
		return
	}
	lifetime := m.Spec().Lifetime
	v.c.Meter.Reach(v.c.Run.Now()) // every stay begins within the run
	if !m.HasRun() || lifetime > 0 {
		v.c.Progress()
	}
	v.attach(m)
	if lifetime > 0 {
		m.timer.After(max(0, lifetime-m.AgeAt(v.c.Run.Now())))
	}
	if m.Guest() != state.Nowhere {
		v.c.Power.set(m.Guest(), power.On, 0)
		v.c.Tasks.Reopen(m.Guest())
		v.c.Tasks.Rescue(false)
		v.beginIdleTime(m)
	}
	v.c.Turn.Request()
}

// attach begins a VM's stay on its host.
func (v *VMs) attach(m *vm) {
	v.c.Writer.BeginStay(m.VM)
	m.tenant = v.c.Machines.Attach(m.Spec(), m.Host(), m.Guest(), m.AgeAt(v.c.Run.Now()), v.pace(m))
}

// detach ends it.
func (v *VMs) detach(m *vm, status string) {
	v.c.Machines.Detach(m.tenant)
	got, now := m.tenant.Served, v.c.Run.Now()
	stay := events.VMStay{VM: m.Index(), Host: m.Host(), Start: m.Since(), Status: status, Demanded: got.Demanded, Served: got.Served, Lost: got.Lost}
	m.tenant = nil
	v.c.Writer.EndStay(m.VM)
	if m.Spec().Lifetime > 0 {
		v.c.Meter.Reach(now)
	}
	v.c.Meter.WhenReached(now, func(finish float64) {
		stay.Finish = finish
		if finish < now {
			stay.Status = traces.StayDone
		}
		if observe := v.c.Observer.VMStay; observe != nil {
			observe(stay)
		}
	})
}

// vacate frees the room that a host, or Nowhere, has kept for a VM.
func (v *VMs) vacate(m *vm, host int) {
	if host != state.Nowhere {
		v.c.Writer.Vacate(m.VM, host)
		v.c.Power.noteIdle(host)
		v.c.Turn.Request()
	}
}

// stop takes a VM off its hosts, and its tasks off it.
func (v *VMs) stop(m *vm, status, cause string) {
	if m.Guest() != state.Nowhere {
		v.c.Writer.Withhold(m.Guest())
		v.evictFrom(m.Guest(), cause)
		v.c.Tasks.LoseMemory(m.Guest())
		v.c.Power.set(m.Guest(), power.Off, 0)
	}
	m.timer.Stop()
	if m.idle != nil {
		m.idle.timer.Stop()
	}
	if m.tenant != nil {
		v.detach(m, status)
	}
	v.callOffMigration(m)
	host, target := m.Host(), m.Target()
	v.vacate(m, host)
	v.vacate(m, target)
}

func (v *VMs) evictFrom(guest int, cause string) {
	if v.c.Run.Host(guest).Placed().Cores > 0 {
		v.c.Tasks.Evict([]int{guest}, cause)
	}
}

// EndLives ends the VMs whose lifetimes are over.
func (v *VMs) EndLives() {
	for _, m := range v.due {
		v.stop(m, traces.StayDone, traces.CauseVM)
		v.retire(m)
	}
	v.due = v.due[:0]
}

// retire ends a VM for good, and rejects the tasks that only it could have run.
func (v *VMs) retire(m *vm) {
	v.c.Writer.EndVM(m.VM)
	if m.Spec().Lifetime > 0 {
		v.mortal--
	}
	if m.Guest() != state.Nowhere {
		v.evictFrom(m.Guest(), traces.CauseVM)
		v.c.Tasks.RejectUnfit()
		if v.c.Tasks.AnyLeft() { // a broker may have held one back for its speed
			v.c.Turn.Request()
		}
	}
}

// hostFails sends a host's VMs back to the broker, as old as they were, and calls off
// the migrations to it.
func (v *VMs) hostFails(host int) {
	for _, on := range slices.Clone(v.c.Run.Host(host).VMs()) {
		m := &v.all[on.Index()]
		switch isRunning := m.State() == state.Running; {
		case m.Host() != host:
			v.callOffMigration(m)
			v.vacate(m, host)
			v.advance(m)
		case isRunning && !v.c.Tasks.AnyLeft() && !v.c.Tasks.MayRunAgain() && !v.AnyLeft(): // it was only waiting for the end
			v.stop(m, traces.StayFailed, traces.CauseFailure)
			v.c.Writer.EndVM(m.VM)
		default:
			if isRunning {
				v.c.Meter.Reach(v.c.Run.Now())
			}
			v.stop(m, traces.StayFailed, traces.CauseFailure)
			v.await(m)
		}
	}
}

// Close ends the stays that last to the end of the run.
func (v *VMs) Close() {
	for i := range v.all {
		if m := &v.all[i]; m.tenant != nil {
			v.detach(m, traces.StayDone)
		}
	}
}
