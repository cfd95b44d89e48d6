package simulation_test

import (
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/simulation"
)

func TestAFaultyWorkloadFailsTheRunAndClosesTheBroker(t *testing.T) {
	twice := func(yield func(entities.Job, error) bool) {
		singles(0).Workload.Jobs(yield)
		singles(1).Workload.Jobs(yield)
	}
	for want, workload := range map[string]*entities.Workload{
		`two jobs are called "a"`:                   {Jobs: twice},
		"its iterator panicked: oh":                 {Jobs: func(func(entities.Job, error) bool) { panic("oh") }},
		"dependencies, which the workload's Traits": {Jobs: study().Workload.Jobs},
		"VMs are not in order":                      {VMs: []entities.VM{{Name: "v", Cores: 1, Submit: 5}, {Name: "w", Cores: 1}}},
		"transfers are not in order":                {Transfers: []entities.Transfer{{Start: 1}, {}}},
	} {
		config, closed := study(), 0
		config.Workload, config.Broker = workload, closer{assignAll, func() error { closed++; return nil }}
		_, err := simulation.Run(t.Context(), config)
		wantError(t, err, "^workload: .*"+want)
		if closed != 1 {
			t.Errorf("%s: the broker was closed %d times", want, closed)
		}
	}
}

// overreaching rests in the slowest of two P-states, and under load takes one that is not there.
type overreaching struct{}

func (overreaching) Next(load float64, _ power.Setting, _ []power.PState) power.Setting {
	if load > 0 {
		return power.Setting{State: 2}
	}
	return power.Setting{State: 1}
}

func TestAFaultyGovernorFailsTheRun(t *testing.T) {
	config := singles(0)
	config.BrokerName = "round-robin"
	config.Platform = must(entities.PlatformOf(network.Star, network.Link{Bandwidth: 1}, entities.Host{
		Name: "h", Speed: 2e9, PStates: []power.PState{{Speed: 2e9}, {Speed: 1e9}},
		Scaling: power.Scaling{Governor: power.Sampling, Name: "mine", Period: 0.1, Policy: overreaching{}},
	}))
	_, err := simulation.Run(t.Context(), config)
	wantError(t, err, "^governor mine chose P-state 2")
}
