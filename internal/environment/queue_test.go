package environment_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

func TestAnyPolicyOfQueueIsABroker(t *testing.T) {
	for seed, text := range []string{"{slots: 4}", "{slots: 3, hold: true, backfill: true}"} {
		options, err := config.ParseValue(text, input.Position{})
		if err != nil {
			t.Fatal(err)
		}
		maker, err := environment.Find("queue", options)
		if err != nil {
			t.Fatal(err)
		}
		brokertest.Config{Scenarios: thorough.Cases(400), Seed: int64(seed)}.Check(t, brokers.Define("policy", "", func(_ struct{}, env *brokers.Env) (brokers.Broker, error) {
			e, err := maker(env)
			random := env.Rand("actions")
			return environment.Broker(e, func(observation []float32, mask []bool) (int, error) {
				if !mask[0] || slices.ContainsFunc(observation, func(x float32) bool { return !(x >= 0 && x <= 1) }) {
					return 0, fmt.Errorf("observation %v with the mask %v", observation, mask)
				}
				return random.IntN(len(mask)), nil
			}), err
		}))
	}
}
