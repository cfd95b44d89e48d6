package engine

import (
	"slices"

	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// expire is the end of a VM's boot, or of its life.
func (v *vms) expire(m *vm) {
	if m.State == board.Running {
		v.due = append(v.due, m)
		v.hook.Request()
		return
	}
	v.ledger.Reach(v.kernel.Now()) // every stay begins within the run
	if !m.Ran || m.Spec.Lifetime > 0 {
		v.calendar.fruitless = 0
	}
	m.State, m.Ran = board.Running, true
	v.board.Cloud.Running++
	if v.attach(m); m.Spec.Lifetime > 0 {
		m.timer.After(max(0, m.Spec.Lifetime-m.Age))
	}
	if m.Guest != board.Nowhere {
		v.switches.set(m.Guest, power.On, 0)
		v.dispatcher.reopen(m.Guest)
		v.failures.rescue(false)
	}
	v.turns.request()
}

func (v *vms) attach(m *vm) {
	m.Since = v.kernel.Now()
	v.board.Locate(m.VM)
	m.tenant = v.machines.Attach(m.Spec, m.Host, m.Guest, m.Age, v.pace(m))
}

// detach ends a VM's stay on its host.
func (v *vms) detach(m *vm, end string) {
	v.machines.Detach(m.tenant)
	v.recorder.cloud.stay(m, end)
	m.tenant, m.Age = nil, m.AgeAt(v.kernel.Now())
}

func (v *vms) dislodge(m *vm, host *int) {
	if *host != board.Nowhere {
		v.board.Dislodge(m.VM, *host)
		v.switches.noteIdle(*host)
		*host = board.Nowhere
		v.turns.request()
	}
}

// stop takes a VM off its hosts, and its tasks off it.
func (v *vms) stop(m *vm, end, cause string) {
	v.board.Now = v.kernel.Now()
	if m.Guest != board.Nowhere {
		v.board.Withhold(m.Guest, true)
		v.evictFrom(m.Guest, cause)
		v.switches.set(m.Guest, power.Off, 0)
	}
	if m.timer.Stop(); m.State == board.Running {
		v.detach(m, end)
		v.board.Cloud.Running--
	}
	m.migration, m.Suspended = nil, false
	v.dislodge(m, &m.Host)
	v.dislodge(m, &m.Target)
}

func (v *vms) evictFrom(guest int, cause string) {
	if v.board.Hosts[guest].PlacedCores > 0 {
		v.recovery.evictFrom([]int{guest}, cause)
	}
}

func (v *vms) endLives() {
	for _, m := range v.due {
		v.stop(m, traces.StayDone, traces.CauseVM)
		v.retire(m)
	}
	v.due = v.due[:0]
}

// retire rejects the tasks that only this VM could have run.
func (v *vms) retire(m *vm) {
	if m.State = board.Over; m.Spec.Lifetime > 0 {
		v.mortal--
	}
	if m.Guest != board.Nowhere {
		v.board.Now = v.kernel.Now()
		v.evictFrom(m.Guest, traces.CauseVM)
		v.lifecycle.rejectUnfit()
	}
}

// hostFails sends a host's VMs back to the broker, as old as they were, and calls off
// the migrations to it.
func (v *vms) hostFails(host int) {
	for _, on := range slices.Clone(v.board.Hosts[host].VMs) {
		switch m := &v.all[on.Index]; {
		case m.Host == host && m.State == board.Running && !v.lifecycle.anyLeft(): // it was only waiting for the end
			v.stop(m, traces.StayFailed, traces.CauseFailure)
			m.State = board.Over
		case m.Host == host:
			if m.State == board.Running {
				v.ledger.Reach(v.kernel.Now())
			}
			v.stop(m, traces.StayFailed, traces.CauseFailure)
			v.await(m)
		default:
			m.migration = nil
			v.dislodge(m, &m.Target)
			v.advance(m)
		}
	}
}

// close ends the stays that last to the end of the run.
func (v *vms) close() {
	for i := range v.all {
		if m := &v.all[i]; m.tenant != nil {
			v.detach(m, traces.StayDone)
		}
	}
}
