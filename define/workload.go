package define

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// Workload names a generator of whole workloads. All its randomness must come from the key.
func Workload[Params any](name, doc string, generate func(Params, sim.Key, *workloads.Target) (*entities.Workload, error)) Definition {
	return definition.New(definition.Workload, name, doc, func(params Params, in definition.ForWorkload[*workloads.Target]) (*entities.Workload, error) {
		return generate(params, in.Key, in.Target)
	})
}
