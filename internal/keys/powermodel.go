package keys

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/power"
)

// applyPowerModel gives a host its watts in each P-state.
func applyPowerModel(model *chosen, h *entities.Host) error {
	states := slices.Clone(h.PStates)
	if states == nil {
		states = []power.PState{{Speed: h.Speed}}
	}
	fastest := power.PState{Speed: states[0].Speed, Volts: states[0].Volts}
	for i, s := range states {
		processor := power.Processor{Cores: h.Cores, State: power.PState{Speed: s.Speed, Volts: s.Volts}, Fastest: fastest}
		curve, err := definition.Build[*power.Curve](model.Entry, model.params, processor)
		if err == nil && curve == nil {
			err = errors.New("it returned no curve")
		} else if err == nil {
			err = curve.Check()
		}
		if err != nil {
			return model.blame(fmt.Errorf("in P-state %d: %w", i, err))
		}
		states[i].Power = &power.Curve{Idle: curve.Idle, Loaded: slices.Clone(curve.Loaded)} // the model may reuse its own
	}
	if h.PStates != nil {
		h.PStates = states
	}
	h.Speed, h.Power = states[0].Speed, states[0].Power
	return nil
}
