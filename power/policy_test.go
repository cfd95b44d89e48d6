package power_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/power"
)

// statesAfter returns the state after each load, from the slowest.
func statesAfter(policy power.Policy, speeds []float64, loads ...float64) (visited []int) {
	var states []power.PState
	for _, speed := range speeds {
		states = append(states, power.PState{Speed: speed})
	}
	setting := power.Setting{State: len(speeds) - 1, Target: speeds[len(speeds)-1]}
	for _, load := range loads {
		setting = policy.Next(load, setting, states)
		visited = append(visited, setting.State)
	}
	return visited
}

func TestPolicies(t *testing.T) {
	pentium := []float64{1400, 1200, 1000, 800, 600}
	ondemand, conservative := power.Ondemand{Threshold: 0.8}, power.Conservative{UpThreshold: 0.8, DownThreshold: 0.2, Step: 0.1}
	for name, c := range map[string]struct{ got, want []int }{
		// 600 + 800 × load: 600, 840, 1240, 696, and 700, which is a tie.
		"ondemand goes straight to the load": {statesAfter(ondemand, pentium, 1, 0, 0.3, 0.8, 0.81, 0.12, 0.125), []int{0, 4, 3, 1, 0, 4, 3}},
		"ondemand steps down":                {statesAfter(power.Ondemand{Threshold: 0.8, StepDown: true}, pentium, 1, 0, 0.8, 0, 0, 0), []int{0, 1, 2, 3, 4, 4}},
		"ondemand with states of one speed":  {statesAfter(ondemand, []float64{2, 2, 1, 1}, 0, 0.6, 1), []int{3, 1, 0}},
		// The targets are 740, 880, 1020, 1160, 1300, 1400 and 1400.
		"conservative rises": {statesAfter(conservative, pentium, 1, 1, 1, 1, 1, 1, 1), []int{4, 3, 2, 2, 1, 0, 0}},
		// 740, 880, 1020, the same twice, then 880, 740, 600, 600, 740 and 880.
		"conservative holds and falls": {statesAfter(conservative, pentium, 1, 1, 1, 0.8, 0.2, 0.19, 0, 0, 0, 1, 1), []int{4, 3, 2, 2, 2, 2, 3, 4, 4, 4, 3}},
		// In floating point, 0.7 + 0.1 is less than 0.8.
		"conservative reaches a state on paper": {statesAfter(conservative, []float64{1, 0.8, 0.7}, 1, 1, 1), []int{1, 1, 0}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s: got the states %v, want %v", name, c.got, c.want)
		}
	}
}

func TestUnsoundScalingIsRefused(t *testing.T) {
	for _, s := range []power.Scaling{
		{Governor: power.Sampling, Period: 1},
		{Policy: power.Ondemand{Threshold: 0.8}, Period: 1},
		{Governor: power.Sampling, Policy: power.Ondemand{Threshold: 0.8}},
		{Governor: power.Sampling, Period: 1, Policy: power.Ondemand{}},
		{Governor: power.Sampling, Period: 1, Policy: power.Conservative{UpThreshold: 0.2, DownThreshold: 0.2, Step: 0.05}},
		{Governor: power.Sampling, Period: 1, Policy: power.Conservative{UpThreshold: 0.8, DownThreshold: 0.2}},
	} {
		if s.Check() == nil {
			t.Errorf("%+v passes", s)
		}
	}
}
