package define

import (
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
)

// Replication names a policy for the key replication. Build is called once for each run, and all the policy's randomness must come from the key.
// Params cannot have the keys sources and min_copies, which go with every policy.
func Replication[Params any](name, doc string, build func(Params, sim.Key) (replication.Policy, error)) Definition {
	return definition.New(definition.Replication, name, doc, build)
}
