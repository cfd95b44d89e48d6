package define

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

// Platform names a generator of hosts, and of their network unless it returns nil for that. What they
// lack comes from the keys of any platform, such as bandwidth and power.
//
// All its randomness must come from the key. It is built for each seed and repeat, unless Params has
// a method Random() bool that says false.
//
// A platform is refused if it has no hosts, an impossible host, or a network that fails on the last host.
func Platform[Params any](name, doc string, build func(Params, sim.Key) ([]entities.Host, *network.Topology, error)) Definition {
	return definition.New(definition.Platform, name, doc, func(params Params, key sim.Key) (definition.Hosts, error) {
		hosts, topology, err := build(params, key)
		return definition.Hosts{List: hosts, Network: topology}, err
	})
}
