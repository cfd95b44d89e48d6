package scenario

import (
	"errors"
	"slices"
	"sync"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/sim"
)

const replicationKey = "replication"

func builtInReplication() []define.Definition {
	plain := func(name, doc string, policy replication.Policy) define.Definition {
		return define.Replication(name, doc, func(struct{}, sim.Key) (replication.Policy, error) { return policy, nil })
	}
	return []define.Definition{
		plain("none", "Never keeps a copy.", replication.None{}),
		plain("lru", "Keeps every file that is read, and evicts the one read longest ago.", replication.LRU{}),
		define.Replication("lfu", "Keeps every file that is read, and evicts the one read least often.", replication.Frequency.LFU),
		define.Replication("economic", "Keeps a file only if it has been read more often than all that it would evict.", replication.Frequency.Economic),
		define.Replication("popular", "As lru, and pushes hot files to further caches in the background.", replication.Popular.New),
	}
}

// Replication is the keys that go with every policy.
type Replication struct {
	At        input.Position
	Sources   int `default:"1" min:"1" max:"1000" doc:"how many copies a transfer draws on at once"`
	MinCopies int `default:"1" min:"1" max:"1000" doc:"how many copies of each file are kept up through failures"`
}

var replicationKeys = sync.OnceValue(config.MustSchema[Replication])

// resolveReplication leaves the policy to NewReplication, so a result can be verified without the program that defines that.
func (s *Setup) resolveReplication(node *config.Node) (err error) {
	if node, err = config.Expand(node); err != nil {
		return err
	} else if node == nil {
		node = &config.Node{Kind: config.Map}
	} else if node.Kind != config.Map {
		return node.At.Errorf("replication is a name, as in lfu, or a map with use")
	}
	if s.policy = node.Without(replicationKeys().Keys()...); s.policy.Get(config.UseKey) == nil {
		s.policy = s.policy.With(config.UseKey, config.NewScalar("lru", node.At))
	}
	if err := replicationKeys().Decode(only(node, replicationKeys().Keys()), &s.Replication); err != nil {
		return err
	}
	hasCache := func(h entities.Host) bool { return h.Cache > 0 && h.Rental == nil }
	if s.Replication.MinCopies > 1 && len(s.Platform.Stores()) == 0 && !slices.ContainsFunc(s.Platform.Hosts(), hasCache) {
		return node.At.Errorf("min_copies needs places for the copies: stores, or hosts with a cache that are not rented")
	}
	return nil
}

// PolicyName returns that of the setup's replication policy.
func (s *Setup) PolicyName() string { return s.policy.Get(config.UseKey).Text }

// ReadWindow returns for how many seconds a read counts under lfu and economic. It is 0 for the whole run.
func (s *Setup) ReadWindow() float64 {
	var params replication.Frequency
	if keys := config.MustSchema[replication.Frequency](); keys.Decode(only(s.policy, keys.Keys()), &params) != nil {
		return 0 // the key is that of some other policy
	}
	return float64(params.Window)
}

func (c *Catalog) policyParams(s *Setup) (entry Entry, params any, err error) {
	use := s.policy.Get(config.UseKey)
	entry, known := definition.Find(c.Replication, use)
	if !known {
		return entry, nil, use.At.Locate(input.Unknown(string(definition.Replication), use.Text, definition.Names(c.Replication)))
	}
	for _, e := range s.policy.Entries {
		if e.Key != config.UseKey && entry.Params().Field(e.Key) == nil {
			return entry, nil, e.At.Errorf("replication %s: %w", entry.Name, input.Unknown("key", e.Key, append(entry.Params().Keys(), replicationKeys().Keys()...)))
		}
	}
	params, err = entry.Decode(s.policy)
	return entry, params, err
}

// NewReplication builds a setup's replication policy for one run.
func (r *Resolver) NewReplication(s *Setup) (replication.Settings, error) {
	entry, params, err := r.Catalog.policyParams(s)
	if err != nil {
		return replication.Settings{}, err
	}
	policy, err := definition.Build[replication.Policy](entry, params, s.key.Named("replication"))
	if err == nil && policy == nil {
		err = errors.New("its constructor returned no policy")
	}
	if err != nil {
		return replication.Settings{}, s.policy.At.Errorf("%s %s: %w", entry.Kind, entry.Name, err)
	}
	return replication.Settings{Policy: policy, Sources: s.Replication.Sources, MinCopies: s.Replication.MinCopies}, nil
}

// checkFiles checks the workload's shared files against its tasks and the platform.
func (s *Setup) checkFiles() (err error) {
	if s.Workload.Files == nil && s.Workload.Traits&entities.SharedFiles == 0 {
		return nil
	} else if s.Workload, err = s.Workload.WithFiles(); err == nil {
		_, err = s.Platform.Masters(s.Workload.Files)
	}
	return err
}
