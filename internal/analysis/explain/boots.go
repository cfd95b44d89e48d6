package explain

import (
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// addBoots finds when hosts were on their way into or out of a rest. A lease begins with a boot;
// other hosts tell in the power table, which is long, and so is read only if one can rest.
func (h *history) addBoots(r *Run) error {
	leaseBoots, rests := map[int32]float64{}, map[string]int32{}
	hosts := r.setup.Platform.Hosts()
	for i := range hosts {
		switch spec, place := &hosts[i], h.FindHost(hosts[i].Name, int32(i)); {
		case place < 0:
		case spec.Rental != nil && spec.Off != nil:
			leaseBoots[place] = spec.Off.Leave.Seconds
		case spec.Off != nil || spec.Sleep != nil:
			rests[spec.Name] = place
		}
	}
	for _, lease := range h.Stays {
		if boot, on := leaseBoots[lease.Lead()], &h.hosts[lease.Lead()]; boot > 0 && lease.IsLease() {
			on.boots = append(on.boots, Span{Boots, lease.Start, min(lease.Finish, lease.Start+boot)})
		}
	}
	if len(rests) == 0 {
		return nil
	}
	transitions := []string{power.ShuttingDown.String(), power.Booting.String(), power.FallingAsleep.String(), power.Waking.String()}
	return timeline.Each(r.result.Power(), r.row.RunID, func(row *traces.Power) int64 { return row.RunID }, func(row *traces.Power) {
		if place, has := rests[row.Device]; has && slices.Contains(transitions, row.State) {
			h.hosts[place].boots = append(h.hosts[place].boots, Span{Boots, row.Start, row.Finish})
		}
	})
}
