package engine

import (
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/data"
)

// Check finds, without a run, the hosts that a workload names and the platform lacks, the listed
// transfers that have no route, the jobs that their reservation does not suit, and data that no store can hold. A run finds the same.
func Check(c Config) error {
	platform, workload := c.Platform, c.Workload
	if _, err := data.NewTraffic(platform, workload.Transfers, nil, nil, nil); err != nil {
		return blame(err, workload)
	}
	run, writers := state.New(state.Config{Clock: new(sim.Kernel), Platform: platform, Files: c.Files})
	reservations := newReservations(run, writers.Tasks, c.Reservations)
	for spec, err := range workload.Jobs {
		var j *state.Job
		if err == nil {
			j, err = writers.Tasks.Admit(&spec)
		}
		if err == nil {
			err = reservations.check(j)
		}
		if err != nil {
			return blame(err, workload)
		}
		writers.Tasks.Discard(j)
		writers.Tasks.EndTurn()
	}
	return blame(data.CheckRoom(platform, workload, &c.Noise), workload)
}
