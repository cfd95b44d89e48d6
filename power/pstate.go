package power

import (
	"fmt"
	"math"
)

// A PState is one frequency of a processor.
type PState struct {
	Speed float64 // of each core
	Volts float64 // 0 if not known
	Power *Curve  // of the whole host with every core in this state, or nil
}

// CheckPStates reports what is wrong with a processor's states, which go fastest first.
func CheckPStates(states []PState) error {
	for i, s := range states {
		switch {
		case !(s.Speed > 0) || math.IsInf(s.Speed, 1):
			return fmt.Errorf("pstates.%d: speed must be positive and finite, not %v", i, s.Speed)
		case i > 0 && s.Speed > states[i-1].Speed:
			return fmt.Errorf("pstates.%d is faster than the one before it; list them fastest first", i)
		case (s.Power == nil) != (states[0].Power == nil):
			return fmt.Errorf("pstates.0 and pstates.%d: give watts for all states or for none", i)
		case s.Power != nil:
			if err := s.Power.Check(); err != nil {
				return fmt.Errorf("pstates.%d: %w", i, err)
			}
		}
	}
	return nil
}

// A Processor is what a power model is told of a host. Its states have no Power yet.
type Processor struct {
	Cores   int
	State   PState // for which the watts are wanted, with every core in it
	Fastest PState
}
