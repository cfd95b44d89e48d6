package energy

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

const mmfDetails = `A task's slack lasts until its core or its output is next wanted. The task runs partly in each of
two P-states. No task starts later, so the makespan stays wherever the base's plan holds. Later jobs can find cores
still busy. A task is slowed only if its energy falls; stores are not counted.

Source: Rizvandi, Taheri, Zomaya and Lee, "Linear Combinations of DVFS-Enabled Processor Frequencies to Modify the
Energy-Aware Scheduling Algorithms", CCGrid 2010, whose rule is mix=extremes. We follow a summary, not the paper. What
Xiao et al. call MMF-DVFS is max-min-energy.`

// newMMF returns mmf-dvfs. A task does part of its work in the state that was planned and the rest in the slowest. With
// adjacent it runs no slower than the state in which it takes least energy. The slack ends with the plan, stops short
// of a reservation and of a deadline that would have been met, and must hold a switch into each phase and one back.
//
// It leaves a task alone that is not [dvfs.Tunable], has copies, or uses resources or memory that can run out. A task's
// energy counts less that of idling for as long. Later writes to a store may overlap less, or more.
//
// Beyond its base it takes O(n + e) time.
func newMMF(params mmfParams, env *brokers.Env) (brokers.Broker, error) {
	base, err := env.Planner(params.Base)
	if err != nil {
		return nil, err
	}
	return params.Rest.Planning(params.Adapt, dvfs.Filling{Base: base, Adjacent: params.Mix == "adjacent", Rest: params.Rest}), nil
}

type mmfParams struct {
	Base string `default:"max-min" doc:"the planner whose slack it fills"`
	Mix  string `default:"extremes" choices:"extremes,adjacent" doc:"the fastest and slowest P-states, or the two next to the ideal speed"`
	dvfs.Resting
	brokers.Adapting
}
