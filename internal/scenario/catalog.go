package scenario

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

// An Entry is something that a scenario can ask for by name.
type Entry struct {
	Name, Doc string
	Params    *config.Schema
}

// A Catalog is the brokers, workloads and platforms that have names.
type Catalog struct {
	Brokers   []BrokerEntry
	Workloads []WorkloadEntry
	Platforms []PlatformEntry

	builtIn []BrokerEntry // even those that the user's have replaced
}

// A BrokerEntry is a named broker.
type BrokerEntry struct {
	Entry
	Definition brokers.Definition
	own        bool // the user's
}

// A WorkloadEntry is a named generator.
type WorkloadEntry struct {
	Entry
	newParams func() generator
}

type generator interface {
	Generate(key sim.Key, target *workloads.Target) (*entities.Workload, error)
}

func builtInWorkloads() []WorkloadEntry {
	return []WorkloadEntry{
		workloadEntry[workloads.WIEN2K]("wien2k", "The WIEN2k chemistry workflow: two parallel sections, much data."),
		workloadEntry[workloads.RandomDAG]("random-dag", "The random layered graphs of Topcuoglu, Hariri and Wu."),
		workloadEntry[workloads.GaussianElimination]("gaussian-elimination", "Pivots and column updates, in ever narrower steps."),
		workloadEntry[workloads.FFT]("fft", "The fast Fourier transform: a tree of calls, then butterflies."),
		workloadEntry[workloads.ForkJoin]("fork-join", "Stages in which one task feeds many, which all feed one."),
		workloadEntry[workloads.Laplace]("laplace", "A wavefront over a square grid."),
		workloadEntry[workloads.InTree]("in-tree", "A full tree, from the leaves to the root."),
		workloadEntry[workloads.OutTree]("out-tree", "A full tree, from the root to the leaves."),
		workloadEntry[workloads.Frames]("frames", "An MPI program whose first host streams batches of frames to the others."),
		workloadEntry[workloads.BatchJobs]("batch-jobs", "Jobs of several hosts with walltimes, for a queue."),
		workloadEntry[workloads.Bag]("bag", "Independent tasks, whose work follows a distribution."),
		workloadEntry[workloads.ETC]("etc", "Independent tasks with a time on each machine: the twelve classes of Braun et al."),
		workloadEntry[workloads.QoS]("qos", "Independent tasks, some of which need the machines tagged qos."),
		workloadEntry[workloads.Refinement]("refinement", "A block for each host, to be placed, whose pieces are dealt round all hosts."),
		workloadEntry[workloads.Redistribution]("redistribution", "An array that is recut from one list of consecutive pieces into another."),
		workloadEntry[workloads.Broadcast]("broadcast", "One message that every host must get."),
		workloadEntry[workloads.MatMul]("matmul", "A matrix product, which a broker may split by rows among hosts."),
		workloadEntry[workloads.PlanetLabLike]("planetlab-like", "VMs with made-up demand curves, like a day of PlanetLab traces."),
	}
}

func workloadEntry[G any, P interface {
	*G
	generator
}](name, doc string) WorkloadEntry {
	return WorkloadEntry{Entry{name, doc, config.MustSchema[G]()}, func() generator { return P(new(G)) }}
}

// A PlatformEntry is a named platform. Its parameters go beside the keys of any platform.
type PlatformEntry struct {
	Entry
	newParams func() platformGenerator
}

type platformGenerator interface {
	// Build returns hosts, and their network or nil. Only a generator that has a method
	// Random, and says so, may draw on the key.
	Build(key sim.Key) ([]entities.Host, *network.Topology, error)
}

func platformEntry[G any, P interface {
	*G
	platformGenerator
}](name, doc string) PlatformEntry {
	return PlatformEntry{Entry{name, doc, config.MustSchema[G]()}, func() platformGenerator { return P(new(G)) }}
}

func builtInPlatforms() []PlatformEntry {
	return []PlatformEntry{
		platformEntry[metaCentrum]("metacentrum", "The Czech national grid: 254 hosts with 559 cores. Their links are assumed to be 1Gbps, unless bandwidth is given."),
		platformEntry[workloads.Clusters]("clusters", "Clusters with a cost per byte from each to each, given or random."),
		platformEntry[workloads.Switched]("switched", "A random network of switches, with workstations of mixed speeds and overheads."),
		platformEntry[workloads.PlanetLabHosts]("planetlab-hosts", "The data centre of CloudSim's PlanetLab examples: two kinds of server, with SPECpower figures."),
	}
}

type metaCentrum struct{}

// metaCentrumBandwidth is our assumption, 1Gbps, as the source of the hosts gives no network.
const metaCentrumBandwidth units.Bandwidth = 125e6

func (metaCentrum) Build(sim.Key) ([]entities.Host, *network.Topology, error) {
	return workloads.MetaCentrum(), nil, nil
}

var brokerWord = regexp.MustCompile(`[A-Za-z][A-Za-z0-9_-]*`)

// CheckBrokerName allows the names that are safe in a flag, a spec and a path.
func CheckBrokerName(name string) error {
	if name == "" || brokerWord.FindString(name) != name {
		return fmt.Errorf("a broker's name is a letter and then letters, digits, - and _, not %q", name)
	}
	return nil
}

// NewCatalog returns what is built in, and the user's own brokers.
func NewCatalog(own []brokers.Definition) (*Catalog, error) {
	c := &Catalog{
		Workloads: builtInWorkloads(),
		Platforms: builtInPlatforms(),
	}
	builtIn := builtInBrokers()
	for i, d := range slices.Concat(builtIn, own) {
		if err := CheckBrokerName(d.Name()); err != nil {
			return nil, err
		}
		params, err := config.NewSchema(insideOf(d).NewParams())
		if err != nil {
			return nil, fmt.Errorf("broker %s: %w", d.Name(), err)
		}
		entry := BrokerEntry{Entry{d.Name(), d.Doc(), params}, d, i >= len(builtIn)}
		if !entry.own {
			c.builtIn = append(c.builtIn, entry)
		} else if slices.ContainsFunc(c.Brokers, func(e BrokerEntry) bool { return e.own && e.Name == d.Name() }) {
			return nil, fmt.Errorf("two brokers are called %s", d.Name())
		}
		// A user's broker replaces a built-in one, so a later release can add any name.
		c.Brokers = slices.DeleteFunc(c.Brokers, func(e BrokerEntry) bool { return e.Name == d.Name() })
		c.Brokers = append(c.Brokers, entry)
	}
	return c, nil
}

func (e Entry) entry() Entry { return e }

type named interface{ entry() Entry }

// Entries returns the names and parameters of one kind.
func Entries[E named](entries []E) []Entry {
	plain := make([]Entry, len(entries))
	for i, e := range entries {
		plain[i] = e.entry()
	}
	return plain
}

func find[E named](entries []E, use *config.Node) (found E, ok bool) {
	for _, e := range entries {
		if use != nil && e.entry().Name == use.Text {
			return e, true
		}
	}
	return found, false
}

func names[E named](entries []E) []string {
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = e.entry().Name
	}
	return list
}
