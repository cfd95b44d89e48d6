package define

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// Workload names a generator of whole workloads. All its randomness must come from the key.
// The Platform of the target is the one on which the workload will run.
//
// For jobs that keep arriving, embed [workloads.Stream] in Params and return its Draw. Otherwise use [entities.NewWorkload].
//
// A workload is refused if its jobs, transfers or VMs are out of order, or if a job has a trait that its Traits leave out.
// It is also refused if two tasks of a job share a name, or two of its first 100,000 jobs do.
func Workload[Params any](name, doc string, generate func(Params, sim.Key, *workloads.Target) (*entities.Workload, error)) Definition {
	return definition.New(definition.Workload, name, doc, func(params Params, in definition.ForWorkload[*workloads.Target]) (*entities.Workload, error) {
		return generate(params, in.Key, in.Target)
	})
}
