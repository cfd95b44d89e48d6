package environment

import "github.com/gridloom/gridloom/brokers"

// A Policy returns the action for an observation and its mask. It must not keep them.
type Policy func(observation []float32, mask []bool) (action int, err error)

// Broker returns the broker that has a policy make an environment's choices.
func Broker(e Environment, policy Policy) brokers.Broker {
	spaces := e.Spaces()
	return &agent{e, policy, make([]float32, spaces.Size()), make([]bool, spaces.Actions)}
}

type agent struct {
	Environment
	policy      Policy
	observation []float32
	mask        []bool
}

// Decide implements [brokers.Broker].
func (a *agent) Decide(view *brokers.View) error {
	for a.Look(view); a.Asks(view); {
		clear(a.observation)
		clear(a.mask)
		a.Observe(view, a.observation, a.mask)
		action, err := a.policy(a.observation, a.mask)
		if err != nil {
			return err
		}
		a.Act(view, action)
	}
	return nil
}
