package power

import (
	"cmp"
	"fmt"
	"math"
)

// A GovernorError is a fault of a sampling governor's policy.
type GovernorError struct{ Governor, Fault string }

func (e *GovernorError) Error() string { return "governor " + e.Governor + " " + e.Fault }

// PolicyName returns what messages call a sampling governor.
func (s *Scaling) PolicyName() string { return cmp.Or(s.Name, fmt.Sprintf("%T", s.Policy)) }

func (s *Scaling) faultf(format string, args ...any) error {
	return &GovernorError{s.PolicyName(), fmt.Sprintf(format, args...)}
}

// Next asks the policy. If that panics, or returns an impossible setting, the error is a [GovernorError].
func (s *Scaling) Next(load float64, now Setting, states []PState) (next Setting, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = s.faultf("panicked at a load of %v in P-state %d: %v", load, now.State, cause)
		}
	}()
	switch next = s.Policy.Next(load, now, states); {
	case next.State < 0 || next.State >= len(states):
		err = s.faultf("chose P-state %d at a load of %v, but the host has only 0 to %d", next.State, load, len(states)-1)
	case math.IsNaN(next.Target) || math.IsNaN(next.Memory):
		err = s.faultf("returned NaN in its setting at a load of %v", load)
	}
	return next, err
}

// Idle returns the setting at which the policy comes to rest without load, from the slowest state.
// Cores begin with it, so that they need no samples until they first have work.
func (s *Scaling) Idle(states []PState) (Setting, error) {
	const mostSamples = 1_000_000
	now := Setting{State: len(states) - 1, Target: states[len(states)-1].Speed}
	for range mostSamples {
		next, err := s.Next(0, now, states)
		if err != nil || next == now {
			return next, err
		}
		now = next
	}
	return now, s.faultf("still changes its setting after %d samples without load; it must come to rest", mostSamples)
}

// Settle has a processor with the states begin in that of [Scaling.Idle]. Only a policy
// that keeps idle cores above the slowest state needs it. Scenarios call it for every host.
func (s *Scaling) Settle(states []PState) error {
	if s.Governor != Sampling || s.Policy == nil || len(states) < 2 {
		return nil
	}
	idle, err := s.Idle(states)
	s.raised = len(states) - 1 - idle.State
	return err
}
