package keys

import (
	"math"

	"github.com/gridloom/gridloom/power"
)

// A powerLaw gives the draw of a state as a share of that of the fastest.
type powerLaw func(state, fastest power.PState) float64

// byVoltage is the law P ∝ V²·f.
func byVoltage(state, fastest power.PState) float64 {
	volts := state.Volts / fastest.Volts
	return volts * volts * (state.Speed / fastest.Speed)
}

// byFrequency returns the law P = β·f^α.
func byFrequency(alpha float64) powerLaw {
	return func(state, fastest power.PState) float64 { return math.Pow(state.Speed/fastest.Speed, alpha) }
}

// withPower returns the states with their power worked out from that of the fastest, of
// which static watts do not depend on the state.
func withPower(states []power.PState, fastest *power.Curve, static float64, law powerLaw) []power.PState {
	derived := make([]power.PState, len(states))
	for i, s := range states {
		s.Power = fastest.Scaled(static, law(s, states[0]))
		derived[i] = s
	}
	return derived
}
