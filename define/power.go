package define

import (
	"errors"

	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// PowerModel names a rule for the watts of a whole host over its load, for the key power_model. It is
// called for each of a host's P-states, or once if the host has none. [power.Sampled] and [power.Table] make curves.
//
// A curve is refused if its watts are negative or not finite, or higher when idle than when busy.
// A table of hosts in CSV cannot name a power model; give it in the scenario.
func PowerModel[Params any](name, doc string, draw func(Params, power.Processor) (*power.Curve, error)) Definition {
	return definition.New(definition.PowerModel, name, doc, draw)
}

// Governor names a governor that samples the load. Build returns its policy, and the time between samples.
// Hosts and runs share the policy, so it keeps what it must remember in its [power.Setting].
//
// Without load the policy must come to rest, that is, return the setting that it is given. Cores begin in the setting
// that idleness leads to from the slowest state. Verify works out each load from the tasks, and asks the policy again.
//
// A governor is refused if its period is not positive, if it never comes to rest, or if a setting has NaN or a state that
// the host lacks. A table of hosts in CSV can name only built-in governors; give yours in the scenario.
func Governor[Params any](name, doc string, build func(Params) (power.Policy, units.Seconds, error)) Definition {
	return definition.New(definition.Governor, name, doc, func(params Params, _ struct{}) (power.Scaling, error) {
		policy, period, err := build(params)
		if err == nil && policy == nil {
			err = errors.New("its constructor returned no policy")
		}
		return power.Scaling{Governor: power.Sampling, Policy: policy, Period: float64(period)}, err
	})
}
