package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

// platformParams are the keys that go with hosts from anywhere.
type platformParams struct {
	keys.HostDefaults
	Stores []keys.Store `doc:"storage nodes, through which all data then go"`
	keys.Hosting
	keys.Wiring
	Loopback *units.Bandwidth `inf:"ok" doc:"of a move inside a host; free if not given"`
	Start    *config.Node     `doc:"the date of time 0, for series that have dates; their first sample if not given"`
}

type platformKeys struct {
	At    input.Position
	Use   *config.Node
	Hosts []keys.Host `doc:"in place of use"`
	platformParams
}

func namesHosts(platform *config.Node) bool {
	return platform.Get(config.UseKey) != nil || platform.Get("hosts") != nil
}

// isMetaCentrum reports whether a platform is the built-in one, by name or by default.
func (r *Resolver) isMetaCentrum(platform *config.Node, implied []entities.Host) bool {
	entry, named := definition.Find(r.Catalog.Platforms, platform.Get(config.UseKey))
	return !namesHosts(platform) && implied == nil || named && entry.Name == "metacentrum" && !entry.Own
}

func (r *Resolver) resolvePlatform(node *config.Node, needs hostNeeds, random sim.Key) (*entities.Platform, error) {
	key := cacheKey(node) + needs.key
	node, generator, err := r.splitGenerator(node)
	if err != nil {
		return nil, err
	}
	if generator != nil && generator.isRandom() {
		key += fmt.Sprint(random)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.platforms.get(r.notes, key, func() (*entities.Platform, int, error) {
		platform, err := r.buildPlatform(node, hostSource{needs.implied, generator, random}, needs.fitted)
		if err != nil {
			return nil, 0, err
		}
		for _, total := range platform.Resources() {
			r.noteUtilization(total.Name)
		}
		for _, store := range platform.Stores() {
			if store.Column != "" {
				r.noteUtilization(store.Column)
			}
		}
		return platform, len(platform.Hosts()), nil
	})
}

func (r *Resolver) noteUtilization(name string) {
	if !slices.Contains(r.resources, name) {
		r.resources = append(r.resources, name)
	}
}

// A platformGenerator is a named platform, with its parameters.
type platformGenerator struct {
	Entry
	params any
}

func (g *platformGenerator) isRandom() bool {
	asked, says := g.params.(interface{ Random() bool })
	return !says || asked.Random()
}

func (g *platformGenerator) build(key sim.Key) ([]entities.Host, *network.Topology, error) {
	hosts, err := definition.Build[definition.Hosts](g.Entry, g.params, key)
	if err == nil && len(hosts.List) == 0 {
		err = errors.New("it returned no hosts")
	}
	return slices.Clone(hosts.List), hosts.Network, err // a user's may return the same hosts each time
}

// splitGenerator takes a named platform's own parameters out of its keys.
func (r *Resolver) splitGenerator(node *config.Node) (rest *config.Node, _ *platformGenerator, err error) {
	entry, builtIn := definition.Find(r.Catalog.Platforms, node.Get(config.UseKey))
	if !builtIn {
		return node, nil, nil
	}
	own := entry.Params().Keys()
	for _, e := range node.Entries {
		if known := slices.Concat(own, platformSchema().Keys()); !slices.Contains(known, e.Key) {
			return nil, nil, e.At.Locate(input.Unknown("key", e.Key, known))
		}
	}
	params, err := entry.Decode(only(node, own))
	return node.Without(own...), &platformGenerator{entry, params}, err
}

// A hostSource is where hosts come from if a platform lists none and names no file.
type hostSource struct {
	implied   []entities.Host
	generator *platformGenerator
	key       sim.Key
}

func (r *Resolver) buildPlatform(node *config.Node, from hostSource, fitted *workloads.Contents) (*entities.Platform, error) {
	var k platformKeys
	err := platformSchema().Decode(node, &k)
	if err != nil {
		return nil, err
	}
	var tally keys.Tally
	if err = cmp.Or(keys.Each(k.Hosts, tally.Host), keys.Each(k.Stores, tally.Store)); err != nil {
		return nil, err
	}
	files := r.namedFiles()
	if files.Calendar, err = keys.NewCalendar(k.Start); err != nil {
		return nil, err
	}
	defaults, err := k.Resolve(files)
	if err != nil {
		return nil, err
	}
	var hosts []entities.Host
	var topology *network.Topology
	var slurm *entities.Slurm
	source, format := k.At, "" // of the hosts
	byDefault := k.Use == nil && k.Hosts == nil && from.implied == nil
	if r.isMetaCentrum(node, from.implied) {
		k.Bandwidth = cmp.Or(k.Bandwidth, &keys.Bandwidth{Fixed: metaCentrumBandwidth})
	}
	switch {
	case k.Use != nil && k.Hosts != nil:
		return nil, k.At.Errorf("the platform has both use and hosts; give one")
	case byDefault:
		hosts = workloads.MetaCentrum()
	case from.generator != nil:
		if hosts, topology, err = from.generator.build(from.key); err != nil {
			return nil, k.Use.At.Errorf("%s: %w", k.Use.Text, err)
		} else if topology != nil && !k.IsZero() {
			return nil, k.hasOwnNetwork(k.Use.Text)
		}
	case k.Use != nil:
		file, err := r.parseFile("platform", k.Use, definition.Names(r.Catalog.Platforms), workloads.Options{})
		if err != nil {
			return nil, err
		}
		if file.keys != nil {
			if node, err = file.writtenOut("platform", node); err != nil {
				return nil, err
			}
			return r.buildPlatform(node, hostSource{}, fitted)
		}
		if hosts, topology, err = k.fromFile(file); err != nil {
			return nil, err
		}
		source, format, slurm = input.Position{File: file.path}, file.contents.Format, file.contents.Slurm
	case k.Hosts == nil && from.implied != nil:
		hosts = slices.Clone(from.implied)
	default:
		for i := range k.Hosts {
			if hosts, err = k.Hosts[i].Append(hosts, defaults, files); err != nil {
				return nil, err
			}
		}
	}
	for i := 0; i < len(hosts) && k.Hosts == nil; i++ {
		if err := defaults.Apply(&hosts[i]); err != nil {
			return nil, k.At.Locate(fmt.Errorf("host %q: %w", hosts[i].Name, err))
		}
	}
	if fitted != nil {
		var notes []string
		hosts, notes = fitted.FitHosts(hosts, format)
		r.warnOfNotes(fitted.Workload.File, notes)
	}
	if a, b, found := lookalikeSites(hosts); found {
		r.warnOnce(fmt.Sprintf("%s: %+q and %+q look alike, but are two sites", source, a, b))
	}
	stores, err := keys.ResolveStores(k.Stores, hosts, defaults, files)
	if err != nil {
		return nil, err
	}
	if topology, err = r.connect(&k, topology, stores, files); err != nil {
		return nil, k.At.Locate(err)
	}
	platform, err := entities.NewPlatform(hosts, topology, stores.List...)
	if err != nil && from.generator != nil && from.generator.Own {
		return nil, k.Use.At.Errorf("%s: %w", k.Use.Text, err)
	} else if err != nil {
		return nil, source.Locate(err)
	}
	if k.Start != nil && !files.Calendar.IsUsed() {
		r.warnOnce(fmt.Sprintf("%s: start has no effect, as no series takes its time 0 from it", k.Start.At))
	}
	return platform.WithHosting(k.Rules()).WithSlurm(slurm), nil
}

// connect completes the network. The topology is that of the hosts' file, or nil.
func (r *Resolver) connect(k *platformKeys, topology *network.Topology, stores *keys.Stores, files *keys.Files) (_ *network.Topology, err error) {
	if name, found := stores.Unplaced(); found && topology != nil {
		return nil, fmt.Errorf("store %q has no place in the network of %s; give it host or bandwidth_to", name, k.Use.Text)
	}
	if topology == nil {
		var warnings []string
		if topology, warnings, err = k.Connect(stores.Nodes, files); err != nil {
			if name, found := stores.Unplaced(); found && k.Links == nil && !input.IsError(err) {
				err = fmt.Errorf("%w; store %q counts as one, unless it has host or bandwidth_to", err, name)
			}
			return nil, err
		}
		for _, warning := range warnings {
			r.warnOnce(warning)
		}
	}
	topology = stores.Attach(topology)
	if k.Loopback != nil {
		topology = topology.WithLoopback(float64(*k.Loopback))
	}
	return topology, nil
}

func (k *platformKeys) hasOwnNetwork(name string) error {
	return k.At.Errorf("%s has its own network, so topology, links, bandwidth, latency, duplex and shared do not apply", name)
}

// fromFile returns a copy of a file's hosts, and its network if it has one.
func (k *platformKeys) fromFile(file parsedFile) ([]entities.Host, *network.Topology, error) {
	switch c := file.contents; {
	case c.Hosts != nil:
		return slices.Clone(c.Hosts), nil, nil
	case c.Platform == nil:
		return nil, nil, k.Use.At.Errorf("%s holds a workload (%s), not a platform", file.path, c.Format)
	case !k.IsZero():
		return nil, nil, k.hasOwnNetwork(file.path)
	default:
		return slices.Clone(c.Platform.Hosts()), c.Platform.Topology(), nil
	}
}
