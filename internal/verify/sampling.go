package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// checkSampling checks a host whose governor samples the load.
func (a *audit) checkSampling(h *host) {
	if err := a.replaySamples(h); err != nil {
		a.reportSince(sampledLoads, Governor, "host %q %v", h.Name, err)
	}
}

// replaySamples returns the first fault in any of the host's domains. The load of a
// package is that of its busiest core, unless its cores are time-shared.
func (a *audit) replaySamples(h *host) error {
	replay := func(t *track, demands ...profile) error {
		busy := make([]profile, len(demands))
		for i, demand := range demands {
			busy[i] = h.spinning(demand)
		}
		return a.replayDomain(t, busy, h.Scaling.Period, h.FirstPState(), newSamplingRule(&h.Scaling, h.PStates))
	}
	if h.OneFrequency() && h.Sharing != entities.TimeShared {
		return replay(&h.tracks[0], h.demandByCore()...)
	} else if h.OneFrequency() {
		return replay(&h.tracks[0], h.demand)
	}
	for core, demand := range h.demandByCore() {
		// One track may speak for cores that are governed apart.
		if err := replay(&h.tracks[min(core, len(h.tracks)-1)], demand); err != nil {
			return err
		}
	}
	return nil
}

// replayDomain checks the samples next to a change of work or of state, and those that
// follow while the rule has not come to rest. Any other finds what the one before it
// found, and so changes nothing either.
func (a *audit) replayDomain(t *track, busy []profile, period float64, idle int, rule samplingRule) error {
	if first := int(t.states[0].PState); first != idle {
		return fmt.Errorf("begins in P-state %d, but under %v in %d", first, rule, idle)
	}
	var samples []float64
	for _, s := range t.states[1:] {
		k := math.Round(s.Start / period)
		if math.Abs(s.Start-k*period) > clockSlack(s.Start, 0) {
			return fmt.Errorf("switches at %v, but %v samples every %v s", s.Start, rule, period)
		}
		samples = append(samples, k, k+1)
	}
	for _, core := range busy {
		for _, s := range core {
			k := math.Floor(s.from / period)
			samples = append(samples, k, k+1, k+2)
		}
	}
	slices.Sort(samples)
	for samples = slices.Compact(samples); len(samples) > 0; {
		k, atRest := samples[0], true
		if time := k * period; time > a.begin && time < a.end-clockSlack(a.end, 0) {
			load, before, after := sampledLoad(busy, time, period), t.stateAt(time-period/2), t.stateAt(time+period/2)
			if !rule.allows(load, before, after) {
				return fmt.Errorf("goes from P-state %d to %d at %v, but %v finds a load of %.9g then", before, after, time, rule, load.share)
			}
			atRest = rule.atRest()
		}
		if atRest || len(samples) > 1 && samples[1] <= k+1 {
			samples = samples[1:]
		} else {
			samples[0]++
		}
	}
	return nil
}

// A sample is a load, and how far the clock's rounding can have moved it.
type sample struct{ share, slack float64 }

// sampledLoad returns the load of the busiest core in the period that ends at a time.
func sampledLoad(busy []profile, time, period float64) (s sample) {
	from := max(0, time-period)
	for _, core := range busy {
		s.share = max(s.share, core.area(from, time)/period)
		s.slack = max(s.slack, clockSlack(time, len(core.during(from, time)))/period)
	}
	return s
}

// A load that is at a limit on paper is neither above nor below it.
func (s sample) mayExceed(limit float64) bool    { return s.share+s.slack > limit+relativeSlack/2 }
func (s sample) mayBeAtMost(limit float64) bool  { return s.share-s.slack < limit+2*relativeSlack }
func (s sample) mayBeBelow(limit float64) bool   { return s.share-s.slack < limit-relativeSlack/2 }
func (s sample) mayBeAtLeast(limit float64) bool { return s.share+s.slack > limit-2*relativeSlack }
