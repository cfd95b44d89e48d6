package verify

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// A samplingRule judges the samples of one domain, in order. Of a built-in policy it reads
// the settings, and never calls it.
type samplingRule interface {
	fmt.Stringer
	allows(load sample, before, after int) bool
	// atRest reports whether the last sample left the rule's own memory as it was.
	atRest() bool
}

func newSamplingRule(scaling *power.Scaling, states []power.PState) samplingRule {
	speeds := make([]float64, len(states))
	for i, s := range states {
		speeds[i] = s.Speed / states[0].Speed
	}
	switch p := scaling.Policy.(type) {
	case power.Ondemand:
		return ondemandRule{p.Threshold, p.StepDown, speeds}
	case power.Conservative:
		return &conservativeRule{up: p.UpThreshold, down: p.DownThreshold, step: p.Step, speeds: speeds, targets: []float64{slices.Min(speeds)}}
	default:
		idle, _ := scaling.Idle(states) // the platform has been built, so it comes to rest
		return &replayedRule{scaling: scaling, states: states, settings: []power.Setting{idle}}
	}
}

// A replayedRule asks a user's policy again. Where rounding leaves a load on either side of
// one of its thresholds, it keeps each setting that fits the rows.
type replayedRule struct {
	scaling  *power.Scaling
	states   []power.PState
	settings []power.Setting // that of the loads as they were found comes first
	moved    bool
}

func (r *replayedRule) String() string { return r.scaling.PolicyName() }
func (r *replayedRule) atRest() bool   { return !r.moved }

func (r *replayedRule) allows(load sample, before, after int) bool {
	const mostSettings = 64
	// A setting that follows the load smoothly would otherwise treble at each sample.
	near := func(x, y float64) bool { return x == y || math.Abs(x-y) <= 1e-6*max(1, math.Abs(x)) }
	var settings []power.Setting
	slack := load.slack + relativeSlack
	for _, now := range r.settings {
		for _, share := range []float64{load.share, load.share - slack, load.share + slack} {
			next, err := r.scaling.Next(min(1, max(0, share)), now, r.states)
			known := slices.ContainsFunc(settings, func(s power.Setting) bool { return near(s.Target, next.Target) && near(s.Memory, next.Memory) })
			if err == nil && now.State == before && next.State == after && !known && len(settings) < mostSettings {
				settings = append(settings, next)
			}
		}
	}
	r.moved, r.settings = !slices.Equal(settings, r.settings), settings
	return len(settings) > 0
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
