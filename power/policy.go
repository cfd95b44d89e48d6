package power

import "fmt"

// A Policy is the rule of a [Sampling] governor.
type Policy interface {
	// Next returns the setting for the next period. The load is the share of the last
	// period in which the busiest core had work. The states go fastest first.
	//
	// The result must depend on the arguments alone: samples are left out while the
	// load stays at 0 or 1 and the policy returns the setting that it is given.
	Next(load float64, now Setting, states []PState) Setting
}

// A Setting is what a policy has chosen for some cores. They begin where idleness leads
// from the slowest state, with its speed as the target.
type Setting struct {
	State  int
	Target float64 // the speed that the policy asked for, which may lie between two states
	Memory float64 // for whatever else a policy must remember, such as a mean load; 0 at first
}

// rounding keeps a load or a speed that is at a limit on paper from being taken as past it.
const rounding = 1e-9

// Ondemand is Linux's governor of that name (od_update in cpufreq_ondemand.c), with sampling_down_factor at 1
// and no powersave_bias. Above the threshold it takes the fastest state. Otherwise it takes the state nearest to
// slowest + load × (fastest − slowest), and the faster of two that are as near.
type Ondemand struct {
	Threshold float64
	StepDown  bool // at or below the threshold it goes down one state, as some papers have it
}

// Next implements [Policy].
func (o Ondemand) Next(load float64, now Setting, states []PState) Setting {
	state, last := 0, len(states)-1
	switch {
	case load > o.Threshold+rounding:
	case o.StepDown:
		state = min(now.State+1, last)
	default:
		slowest := states[last].Speed
		state = nearest(states, slowest+float64((load+rounding)*(states[0].Speed-slowest)))
	}
	return Setting{State: state, Target: states[state].Speed}
}

// Check reports what is wrong with the settings.
func (o Ondemand) Check() error {
	if !(o.Threshold > 0 && o.Threshold < 1) {
		return fmt.Errorf("ondemand's threshold must be above 0 and below 1, not %v", o.Threshold)
	}
	return nil
}

// nearest takes the last of states with one speed, so that idle cores stay where they begin.
func nearest(states []PState, speed float64) int {
	for i, next := range states[1:] {
		if own := states[i].Speed; own > next.Speed && speed >= (own+next.Speed)/2 {
			return i
		}
	}
	return len(states) - 1
}

// Conservative is Linux's governor of that name (cs_dbs_update in cpufreq_conservative.c).
// Above one threshold it raises its target by a step, and takes the fastest state that is
// not above the target. Below the other it lowers the target, and takes the slowest state
// that is not below it.
type Conservative struct {
	UpThreshold, DownThreshold float64
	Step                       float64 // a share of the fastest speed
}

// Next implements [Policy].
func (c Conservative) Next(load float64, now Setting, states []PState) Setting {
	last := len(states) - 1
	fastest, slowest := states[0].Speed, states[last].Speed
	step, slack := float64(c.Step*fastest), float64(rounding*fastest)
	switch {
	case load > c.UpThreshold+rounding:
		next := Setting{State: 0, Target: min(now.Target+step, fastest)}
		for states[next.State].Speed > next.Target+slack {
			next.State++
		}
		return next
	case load < c.DownThreshold-rounding:
		next := Setting{State: last, Target: max(now.Target-step, slowest)}
		for states[next.State].Speed < next.Target-slack {
			next.State--
		}
		return next
	default:
		return now
	}
}

// Check reports what is wrong with the settings.
func (c Conservative) Check() error {
	switch {
	case !(0 < c.DownThreshold && c.DownThreshold < c.UpThreshold && c.UpThreshold < 1):
		return fmt.Errorf("conservative needs 0 < down_threshold < up_threshold < 1, but they are %v and %v", c.DownThreshold, c.UpThreshold)
	case !(c.Step > 0 && c.Step <= 1):
		return fmt.Errorf("conservative's step must be above 0 and at most 1, not %v", c.Step)
	}
	return nil
}
