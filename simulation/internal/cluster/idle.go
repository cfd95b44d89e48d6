package cluster

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
)

// idleness is kept for a VM that has an idle timeout, from when it has run a task.
type idleness struct {
	timer   *sim.Timer
	overdue bool      // it is in VMs.overdue
	keeper  state.Ref // the last task seen to need it
}

// HaveRun notes that an attempt has run on some shares.
func (v *VMs) HaveRun(shares []entities.Share) {
	for i := 0; i < len(shares) && v.c.Run.AnyEndsIdle(); i++ {
		if m := v.withIdleTimeout(shares[i].Host); m != nil && m.idle == nil {
			m.idle = &idleness{timer: v.c.Kernel.NewTimer(func() { v.timeOut(m) })}
		}
	}
}

// Released notes that a placement has given up some shares.
func (v *VMs) Released(shares []entities.Share) {
	for i := 0; i < len(shares) && v.c.Run.AnyEndsIdle(); i++ {
		if m := v.withIdleTimeout(shares[i].Host); m != nil {
			v.beginIdleTime(m)
		}
	}
}

// HoldOutputs counts what must leave an endpoint. If that is a VM, it does not end for being idle before.
func (v *VMs) HoldOutputs(endpoint, change int) {
	if !v.c.Run.AnyEndsIdle() {
		return
	}
	if m := v.withIdleTimeout(endpoint); m != nil {
		v.c.Writer.CountOutputs(endpoint, change)
		v.lookAtOverdue()
	}
}

// withIdleTimeout returns the VM at an endpoint, if the VM has an idle timeout.
func (v *VMs) withIdleTimeout(endpoint int) *vm {
	if endpoint >= v.c.Run.NumHosts() {
		return nil
	}
	if guest := v.c.Run.Host(endpoint).Guest(); guest != nil && guest.Spec().IdleTimeout != nil {
		return &v.all[guest.Index()]
	}
	return nil
}

func (v *VMs) hasNoTask(m *vm) bool {
	return m.State() == state.Running && v.c.Run.Host(m.Guest()).Placed().Cores == 0
}

func (v *VMs) beginIdleTime(m *vm) {
	if m.idle != nil && v.hasNoTask(m) {
		m.idle.timer.After(*m.Spec().IdleTimeout)
	}
}

func (v *VMs) timeOut(m *vm) {
	if !m.idle.overdue {
		m.idle.overdue, v.overdue = true, append(v.overdue, m)
	}
	v.lookAtOverdue()
}

func (v *VMs) lookAtOverdue() {
	if len(v.overdue) > 0 {
		v.c.IdlePhase.Request()
	}
}

// EndIdle ends the VMs whose idle time is over, and that nothing keeps. It comes after the broker's
// turn, which may have given them tasks. Those that are kept are looked at after each turn.
func (v *VMs) EndIdle() {
	v.overdue = slices.DeleteFunc(v.overdue, func(m *vm) bool {
		isIdle := v.hasNoTask(m) && !m.idle.timer.Pending()
		if isIdle && (v.c.Run.Host(m.Guest()).HoldsOutputs() || v.isNeeded(m)) {
			return false
		}
		m.idle.overdue = false
		if isIdle {
			v.stop(m, traces.StayDone, traces.CauseVM)
			v.retire(m)
		}
		return true
	})
}

// isNeeded reports whether a task that has arrived, and has no place, could not do without the VM.
func (v *VMs) isNeeded(m *vm) bool {
	needs := func(t *state.Task) bool { return t.NeedsPlace() && !v.c.Run.CanSpare(t, m.Guest()) }
	if keeper := m.idle.keeper; keeper.Valid() && needs(keeper.Task()) {
		return true
	}
	for t := range v.c.Run.OpenTasks() {
		if needs(t) {
			m.idle.keeper = t.Ref()
			return true
		}
	}
	return false
}

// mayYetIdle reports whether a VM that has a host could end if the broker gave it a ready task.
func (v *VMs) mayYetIdle() bool {
	run := v.c.Run
	if !run.AnyEndsIdle() {
		return false
	}
	for t := range run.OpenTasks() {
		takes := func(m vm) bool {
			return m.Spec().IdleTimeout != nil && m.Host() != state.Nowhere && run.LeadObstacle(t, m.Guest()) == ""
		}
		if t.State() == entities.Ready && t.NeedsPlace() && slices.ContainsFunc(v.all, takes) {
			return true
		}
	}
	return false
}
