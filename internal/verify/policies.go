package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// A samplingRule judges the samples of one domain, in order. It reads a policy's
// settings, and never calls it.
type samplingRule interface {
	fmt.Stringer
	allows(load sample, before, after int) bool
	// atRest reports whether the last sample left the rule's own memory as it was.
	atRest() bool
}

func newSamplingRule(policy power.Policy, states []power.PState) samplingRule {
	speeds := make([]float64, len(states))
	for i, s := range states {
		speeds[i] = s.Speed / states[0].Speed
	}
	switch p := policy.(type) {
	case power.Ondemand:
		return ondemandRule{p.Threshold, p.StepDown, speeds}
	case power.Conservative:
		return &conservativeRule{up: p.UpThreshold, down: p.DownThreshold, step: p.Step, speeds: speeds, targets: []float64{slices.Min(speeds)}}
	default:
		panic(fmt.Sprintf("verify has no rule for the policy %T", policy))
	}
}

type ondemandRule struct {
	threshold float64
	stepDown  bool
	speeds    []float64 // as shares of the fastest
}

func (ondemandRule) String() string { return "ondemand" }
func (ondemandRule) atRest() bool   { return true }

func (r ondemandRule) allows(load sample, before, after int) bool {
	switch {
	case after == 0 && load.mayExceed(r.threshold):
		return true
	case !load.mayBeAtMost(r.threshold):
		return false
	case r.stepDown:
		return after == min(before+1, len(r.speeds)-1)
	}
	// A state has the loads from halfway to the next slower speed up to halfway to the next faster.
	own, slowest := r.speeds[after], r.speeds[len(r.speeds)-1]
	halfwayTo := func(other float64) float64 { return ((own+other)/2 - slowest) / (1 - slowest) }
	if first := slices.Index(r.speeds, own); first > 0 && !load.mayBeBelow(halfwayTo(r.speeds[first-1])) {
		return false
	}
	return after == len(r.speeds)-1 || r.speeds[after+1] < own && load.mayBeAtLeast(halfwayTo(r.speeds[after+1]))
}

// A conservativeRule follows the governor's target speed, which no row shows. Where
// rounding leaves a load on either side of a threshold, it keeps each target that fits the rows.
type conservativeRule struct {
	up, down, step  float64
	speeds, targets []float64 // as shares of the fastest
	moved           bool
}

func (*conservativeRule) String() string { return "conservative" }
func (r *conservativeRule) atRest() bool { return !r.moved }

func (r *conservativeRule) allows(load sample, before, after int) bool {
	last := len(r.speeds) - 1
	var targets []float64
	for _, target := range r.targets {
		raised, lowered := min(target+r.step, 1), max(target-r.step, r.speeds[last])
		fits := func(state int) bool { return r.speeds[state] <= raised+relativeSlack }
		if load.mayExceed(r.up) && fits(after) && (after == 0 || !fits(after-1)) {
			targets = append(targets, raised)
		}
		suffices := func(state int) bool { return r.speeds[state] >= lowered-relativeSlack }
		if load.mayBeBelow(r.down) && suffices(after) && (after == last || !suffices(after+1)) {
			targets = append(targets, lowered)
		}
		if load.mayBeAtMost(r.up) && load.mayBeAtLeast(r.down) && after == before {
			targets = append(targets, target)
		}
	}
	same := func(x, y float64) bool { return math.Abs(x-y) <= relativeSlack }
	slices.Sort(targets)
	targets = slices.CompactFunc(targets, same)
	r.moved, r.targets = !slices.EqualFunc(targets, r.targets, same), targets
	return len(targets) > 0
}
