package scenario

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/internal/keys/disruption"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/workloads"
)

// A Setup is the world of one run: everything but its broker.
type Setup struct {
	Seed, Repeat   int64
	Network        string
	Platform       *entities.Platform
	Workload       *entities.Workload
	Noise          entities.Noise
	Disruptions    disruption.Disruptions
	Dispatch       entities.Dispatch
	Replication    Replication
	Warmup, Until  float64 // 0 for none
	BandwidthGiven bool    // so a route without a limit is meant

	BandwidthAssumed bool // the links are those that we give metacentrum

	notes  *notes
	broker *config.Node
	policy *config.Node // of replication
	key    sim.Key
}

// Model returns the network model.
func (s *Setup) Model() network.Model {
	return map[string]network.Model{"fair": network.Fair, "ideal": network.Ideal, "exclusive": network.Exclusive}[s.Network]
}

// A Resolver builds setups. It reads each file once, and shares platforms and
// listed workloads among the runs that have the same. It is safe for concurrent use.
type Resolver struct {
	*shared
	notes *notes // of the setup that it is building
}

// shared is what all setups have in common.
type shared struct {
	Catalog *Catalog
	warn    func(string)

	recorded record // if the scenario is that of a result

	mu                        sync.Mutex             // guards the rest
	files                     map[string]*input.File // by the name that the scenario has for them
	filesFixed                bool                   // by a result, wherever they now are
	copies                    map[string]string      // by those names, where a result keeps the piped ones
	scenarioPiped, stdinTaken bool

	parsed    cache[string, parsedFile]
	platforms cache[string, *entities.Platform]
	resources []string // the countable ones of all platforms so far, and the stores that have a column
	workloads cache[string, *workloads.Contents]
	targets   cache[*entities.Platform, *workloads.Target]
	warned    map[string]bool
}

// Each schema is made on first use, as a run needs few.
var (
	platformSchema    = sync.OnceValue(config.MustSchema[platformKeys])
	listedSchema      = sync.OnceValue(config.MustSchema[listedWorkload])
	taskSchema        = sync.OnceValue(config.MustSchema[keys.Task])
	fileOptionsSchema = sync.OnceValue(config.MustSchema[workloadFileParams])
	streamSchema      = sync.OnceValue(config.MustSchema[workloads.Stream])
	noiseSchema       = sync.OnceValue(config.MustSchema[entities.Noise])
	vmSchema          = sync.OnceValue(config.MustSchema[vmKeys])
	listedVMsSchema   = sync.OnceValue(config.MustSchema[listedVMs])
)

// NewResolver returns a resolver that passes each distinct warning to warn, which
// may be nil.
func NewResolver(catalog *Catalog, warn func(string)) *Resolver {
	return &Resolver{notes: new(notes), shared: &shared{
		Catalog: catalog, warn: warn, files: map[string]*input.File{}, copies: map[string]string{}, warned: map[string]bool{},
	}}
}

// Resolve builds the setup of a document, leaving aside any sweep.
func (r *Resolver) Resolve(d Document) (*Setup, error) { return r.resolve(d, true) }

// Workload returns the workload of a document whose workload is a file, as it is on any platform.
func (r *Resolver) Workload(d Document) (*entities.Workload, error) {
	contents, err := r.sharedWorkload(d.root.Get("workload").Without(r.outerKeys()...))
	if err != nil {
		return nil, err
	}
	return contents.Workload, nil
}

// resolve, unless told to generate, only checks a generator's parameters, and
// leaves its workload empty.
func (r *Resolver) resolve(d Document, generate bool) (*Setup, error) {
	var k topLevel
	if err := topKeys().Decode(d.root, &k); err != nil {
		return nil, err
	}
	s := &Setup{Seed: k.Seed, Repeat: k.Repeat, Network: k.Network, broker: k.Broker, key: RunKey(k.Seed, k.Repeat)}
	s.notes = &notes{mu: &r.mu}
	r = &Resolver{r.shared, s.notes}
	if err := s.setWindow(k.Warmup, k.Until, d.root); err != nil {
		return nil, err
	}
	if k.Noise != nil {
		if err := noiseSchema().Decode(expandNoise(k.Noise), &s.Noise); err != nil {
			return nil, err
		}
	}
	s.Dispatch = entities.Dispatch{Startup: float64(k.Dispatch.Startup), Interval: float64(k.Dispatch.Interval), Delay: float64(k.Dispatch.Delay)}
	s.Noise.Key = s.key.Named("noise")
	platform, workload, needs, err := r.placeWork(cmp.Or(k.Platform, &config.Node{Kind: config.Map}), k.Workload)
	if err != nil {
		return nil, err
	}
	s.BandwidthGiven = platform.Get("bandwidth") != nil || k.Platform.Get(config.UseKey) != nil && platform.Get(config.UseKey) == nil // a record has no network
	s.BandwidthAssumed = !s.BandwidthGiven && r.isMetaCentrum(platform, needs.implied)
	if s.Platform, err = r.resolvePlatform(platform, needs, s.key.Named("platform")); err != nil {
		return nil, err
	}
	if s.Disruptions, err = k.Resolve(s.Platform, s.key.Named("failures")); err != nil {
		return nil, err
	}
	if err = s.resolveReplication(k.Replication); err != nil {
		return nil, err
	} else if k.Workload == nil {
		return nil, k.At.Errorf("there is no workload; give one in the scenario or with --workload")
	}
	if err = r.resolveWork(s, workload, generate); err != nil {
		return nil, err
	}
	s.Platform = s.Platform.WithForecast(&s.Noise)
	return s, s.checkFiles()
}

// RunKey returns that of all draws of a run.
func RunKey(seed, repeat int64) sim.Key { return sim.NewKey(seed).Indexed(int(repeat)) }

// A cache starts over when it has grown too large, so that a sweep over a million
// different platforms keeps few. One value of any size always fits.
type cache[K comparable, V any] struct {
	values map[K]cached[V]
	weight int
}

// A cached value keeps the warnings that came with it, for each setup that uses it.
type cached[V any] struct {
	value    V
	warnings []string
}

const (
	mostCachedWeight = 300_000 // in hosts or tasks
	entryWeight      = 150
)

func (c *cache[K, V]) get(n *notes, key K, build func() (value V, weight int, err error)) (V, error) {
	if known, ok := c.values[key]; ok {
		n.list = append(n.list, known.warnings...)
		return known.value, nil
	}
	before := len(n.list)
	value, weight, err := build()
	if err != nil {
		return value, err
	}
	weight += entryWeight
	if c.weight += weight; c.values == nil || c.weight > mostCachedWeight {
		c.values, c.weight = map[K]cached[V]{}, weight
	}
	c.values[key] = cached[V]{value, slices.Clone(n.list[before:])}
	return value, nil
}

// cacheKey includes the node's file, to which its paths are relative.
func cacheKey(n *config.Node) string {
	if use := n.Get(config.UseKey); use != nil {
		return locate(use) + "\x00" + n.String()
	}
	return n.String()
}
