package define

import (
	"errors"

	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// PowerModel names a rule for the watts of a whole host over its load, for the key power_model. It is
// called for each of a host's P-states, or once if the host has none.
func PowerModel[Params any](name, doc string, draw func(Params, power.Processor) (*power.Curve, error)) Definition {
	return definition.New(definition.PowerModel, name, doc, draw)
}

// Governor names a governor that samples the load. Build returns its policy, and the time between samples.
// Hosts and runs share the policy, so it keeps what it must remember in its [power.Setting].
func Governor[Params any](name, doc string, build func(Params) (power.Policy, units.Seconds, error)) Definition {
	return definition.New(definition.Governor, name, doc, func(params Params, _ struct{}) (power.Scaling, error) {
		policy, period, err := build(params)
		if err == nil && policy == nil {
			err = errors.New("its constructor returned no policy")
		}
		return power.Scaling{Governor: power.Sampling, Policy: policy, Period: float64(period)}, err
	})
}
