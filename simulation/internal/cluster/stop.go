package cluster

import (
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// AnyUnderWay reports whether a VM boots or migrates, or waits for a host to come on for that.
func (v *VMs) AnyUnderWay() bool {
	return slices.ContainsFunc(v.all[:v.arrived], func(m vm) bool {
		return m.State() == state.Starting || m.State() == state.Running && m.Target() != state.Nowhere
	})
}

// Stop tells of the VMs that have arrived and not ended. The run cannot go on.
func (v *VMs) Stop() {
	for i := range v.arrived {
		if m := &v.all[i]; m.tenant != nil {
			v.detach(m, traces.StatusUnfinished)
		} else if observe := v.c.Observer.VMUnfinished; observe != nil && m.State() != state.Over {
			observe(events.VMUnfinished{VM: i})
		}
	}
}
