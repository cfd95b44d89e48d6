package power

import (
	"errors"
	"math"
)

// A Governor is who chooses a processor's P-state.
type Governor uint8

// The governors.
const (
	DefaultGovernor Governor = iota // the initial state, unless a broker asks for another
	Performance                     // always the fastest
	Powersave                       // always the slowest
	Userspace                       // the broker decides
	Sampling                        // a [Policy] decides, by the load of each period
)

func (g Governor) String() string {
	return [...]string{"default", "performance", "powersave", "userspace", "sampling"}[g]
}

// HeedsBroker reports whether the P-states that a broker asks for have any effect.
func (g Governor) HeedsBroker() bool { return g == DefaultGovernor || g == Userspace }

// A Domain is the cores that have one frequency.
type Domain uint8

// The domains.
const (
	DefaultDomain Domain = iota // per core, unless a scenario sets another default
	PerCore
	PerPackage // all of a host's cores, in the fastest state that any asks for
)

// Scaling is how a processor changes its P-state. The zero value is the defaults.
type Scaling struct {
	Governor Governor
	Domain   Domain
	Initial  int     // the state in which a governor that heeds the broker begins
	Latency  float64 // how long a switch keeps its cores from working

	// Of Sampling.
	Policy Policy
	Period float64 // between samples
	Name   string  // of the governor, for messages

	raised int // by how many states the policy keeps idle cores above the slowest; see Settle
}

// Check reports what is wrong with the governor's settings. A policy may have a Check of its own.
func (s Scaling) Check() error {
	switch {
	case !(s.Latency >= 0) || math.IsInf(s.Latency, 1):
		return errors.New("switch_latency must be finite and not negative")
	case (s.Governor == Sampling) != (s.Policy != nil):
		return errors.New("a sampling governor needs a policy, and no other governor takes one")
	case s.Governor == Sampling && (!(s.Period > 0) || math.IsInf(s.Period, 1)):
		return errors.New("the governor's period must be positive and finite")
	}
	if policy, ok := s.Policy.(interface{ Check() error }); ok {
		return policy.Check()
	}
	return nil
}

// First returns the state, of so many, in which the processor begins. Under Sampling
// that is where idleness would have left it: the slowest, unless Settle has found another.
func (s Scaling) First(states int) int {
	switch s.Governor {
	case Performance:
		return 0
	case Powersave, Sampling:
		return max(0, states-1-s.raised)
	default:
		return s.Initial
	}
}
