package scenario

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/brokers/grid"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/internal/keys"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

// A Definition is what a program adds to a catalog.
type Definition = definition.Definition

// An Entry is something that a scenario can ask for by name.
type Entry = definition.Entry

// StandIn returns an entry that has parameters, but cannot be built.
func StandIn(name string, params *config.Schema) Entry { return definition.StandIn(name, params) }

// A Catalog is all that has a name, by kind.
type Catalog struct {
	Brokers, Workloads, Platforms       []Entry
	PowerModels, Governors, Replication []Entry
	Bidders                             []Entry
	Metrics                             Metrics

	builtInBrokers []Entry // even those that the user's have replaced
}

// A section is where a catalog keeps one kind.
type section struct {
	kind    definition.Kind
	entries *[]Entry
	builtIn func() []definition.Definition // or nil
}

// sections has a row for each kind, in the order in which they are listed.
func (c *Catalog) sections() []section {
	return []section{
		{definition.Broker, &c.Brokers, builtInBrokers},
		{definition.Bidder, &c.Bidders, grid.Bidders},
		{definition.Workload, &c.Workloads, builtInWorkloads},
		{definition.Platform, &c.Platforms, builtInPlatforms},
		{definition.PowerModel, &c.PowerModels, nil},
		{definition.Governor, &c.Governors, keys.Governors},
		{definition.Replication, &c.Replication, builtInReplication},
		{definition.Metric, &c.Metrics.entries, nil},
	}
}

// NewCatalog returns what is built in, and the user's own definitions.
func NewCatalog(own []definition.Definition) (*Catalog, error) {
	c, byKind := new(Catalog), map[definition.Kind]*[]Entry{}
	for _, s := range c.sections() {
		byKind[s.kind] = s.entries
		if s.builtIn == nil {
			continue
		}
		for _, d := range s.builtIn() {
			entry, err := definition.NewEntry(d, false)
			if err != nil {
				return nil, err
			}
			*s.entries = append(*s.entries, entry)
		}
	}
	c.builtInBrokers = slices.Clone(c.Brokers)
	for _, d := range own {
		entry, err := definition.NewEntry(d, true)
		if err != nil {
			return nil, err
		}
		entries := byKind[entry.Kind]
		if slices.ContainsFunc(*entries, func(e Entry) bool { return e.Own && e.Name == entry.Name }) {
			return nil, fmt.Errorf("two %ss are called %s", entry.Kind, entry.Name)
		} else if entry.Digest() != "" && slices.Contains(definition.Names(*entries), entry.Name) {
			// Without its flag, the same scenario or result would quietly run the built-in one.
			return nil, input.Position{}.Errorf("a program's %s cannot be called %s, as a built-in one is; give it another name", entry.Kind, entry.Name)
		}
		// A user's replaces a built-in one, so a later release can add any name.
		*entries = append(slices.DeleteFunc(*entries, func(e Entry) bool { return e.Name == entry.Name }), entry)
	}
	return c, c.Metrics.build()
}

// All returns the entries of every kind, for a listing. Within a kind the user's own come first, and each family is together.
func (c *Catalog) All() (all []Entry) {
	for _, s := range c.sections() {
		rank := func(e Entry) int {
			if e.Own {
				return -1
			}
			return slices.IndexFunc(*s.entries, func(other Entry) bool { return other.Family == e.Family })
		}
		all = append(all, slices.SortedStableFunc(slices.Values(*s.entries), func(a, b Entry) int { return rank(a) - rank(b) })...)
	}
	return all
}

// Of returns the entries of one kind.
func (c *Catalog) Of(kind definition.Kind) []Entry {
	sections := c.sections()
	return *sections[slices.IndexFunc(sections, func(s section) bool { return s.kind == kind })].entries
}
