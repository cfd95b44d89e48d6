package verify

import (
	"slices"

	"github.com/gridloom/gridloom/power"
)

func (a *audit) checkGovernor(h *host) {
	switch governor := h.Scaling.Governor; governor {
	case power.Performance:
		a.checkFixed(h, 0)
	case power.Powersave:
		a.checkFixed(h, h.NumPStates()-1)
	case power.Sampling:
		a.checkSampling(h)
	default:
		a.checkResting(h)
	}
}

func (a *audit) checkFixed(h *host, state int) {
	for _, t := range h.tracks {
		for _, s := range t.states {
			if int(s.PState) != state {
				a.report(Governor, "host %q is in P-state %d at %v, but %v keeps it in %d", h.Name, s.PState, s.Start, h.Scaling.Governor, state)
				return
			}
		}
	}
}

// checkResting checks that the cores without a task are all in one state.
func (a *audit) checkResting(h *host) {
	if len(h.tracks) == 1 {
		return
	}
	for time, groups := range h.occupancy {
		hasIdle := func(g group) bool { return g.busy < g.cores }
		if i := slices.IndexFunc(groups, hasIdle); i >= 0 && slices.ContainsFunc(groups[i+1:], hasIdle) {
			a.report(Governor, "at %v the idle cores of host %q are in P-state %d and a slower one, but it has one resting state", time, h.Name, i)
			return
		}
	}
}
