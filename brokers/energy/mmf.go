package energy

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

// newMMF returns mmf-dvfs. It takes the plan of its base, and has each task fill its slack: the time until
// its core or its output is next wanted, or the plan ends. It does part of the work in
// the state that was planned and the rest in the slowest. So no task starts later, and the
// makespan stays, if the base's plan would have held.
//
// It leaves a task alone that is not [dvfs.Tunable], has copies, or uses memory that can
// run out; and one whose energy, less that of idling for as long, would not fall.
// The slack must hold a switch into each phase, and one back. Stores are not counted:
// later writes may overlap less, or more.
//
// It follows a summary of Rizvandi, Taheri, Zomaya and Lee, "Linear Combinations of DVFS-Enabled
// Processor Frequencies to Modify the Energy-Aware Scheduling Algorithms", CCGrid 2010. What Xiao, Hu
// and Qu call MMF-DVFS is [maxMinEnergy]. Beyond its base it takes O(n + e) time.
func newMMF(params mmfParams, env *brokers.Env) (brokers.Broker, error) {
	base, err := env.Planner(params.Base)
	if err != nil {
		return nil, err
	}
	return params.Rest.PlanningWith(params.Adapt, dvfs.Filling{Base: base, Adjacent: params.Mix == "adjacent", Rest: params.Rest}), nil
}

type mmfParams struct {
	Base string `default:"max-min" doc:"the planner whose slack it fills"`
	Mix  string `default:"extremes" choices:"extremes,adjacent" doc:"the fastest and slowest P-states, or the two next to the ideal speed"`
	dvfs.Resting
	brokers.Adapting
}
