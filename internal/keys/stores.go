package keys

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/input/config"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/units"
)

// A Store is one storage node, or several alike.
type Store struct {
	At          input.Position
	Name        string        `required:"true"`
	Count       int           `min:"1" max:"1e4" doc:"makes name1, name2, …"`
	Capacity    *units.Bytes  `inf:"ok" doc:"unlimited if not given"`
	Bandwidth   *Bandwidth    `inf:"ok" doc:"of its disk, which reads and writes share: one, several by time, or a CSV file of those; unlimited if not given"`
	Latency     units.Seconds `doc:"before each read or write, as for a tape"`
	Site        string        `doc:"whose hosts keep their copies of shared files in it; if not given, that of its host, unless it has a latency"`
	Power       *StorePower
	Host        string       `doc:"puts it inside a host, whose routes it shares"`
	BandwidthTo *config.Node `doc:"gives it a link of its own to each host named, or of a site or tag named, and no other route"`
	Column      bool         `doc:"gives its utilization a column of runs, store_NAME_utilization, which a sweep keeps without --trace"`
	TariffKeys
}

// StorePower is a store's draw.
type StorePower struct {
	Idle units.Watts `required:"true"`
	Busy units.Watts `required:"true" doc:"while any transfer is under way"`
}

// Stores are a platform's stores, and where they are in its network.
type Stores struct {
	List []entities.Store
	// Nodes are the names of the topology's endpoints: the hosts, and then the stores that
	// have no other place.
	Nodes []string

	hosts       int
	attachments []network.Attachment
}

// ResolveStores expands the listed stores.
func ResolveStores(listed []Store, hosts []entities.Host, defaults *Defaults, files *Files) (*Stores, error) {
	all := &Stores{Nodes: make([]string, len(hosts)), hosts: len(hosts)}
	for i := range hosts {
		all.Nodes[i] = hosts[i].Name
	}
	for i := range listed {
		if err := all.add(&listed[i], hosts, defaults, files); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (all *Stores) add(s *Store, hosts []entities.Host, defaults *Defaults, files *Files) error {
	capacity, err := limit("capacity", s.Capacity, s.At)
	if err != nil {
		return err
	}
	tariff, err := s.resolveTariff(files)
	if err != nil {
		return err
	}
	if s.Site != "" && !slices.ContainsFunc(hosts, func(h entities.Host) bool { return h.Site == s.Site }) {
		return s.At.Errorf("store %q: no host has the site %q", s.Name, s.Site)
	}
	store := entities.Store{Site: s.Site, Capacity: capacity, Tariff: tariffOr(tariff, defaults.tariff), Line: s.At.Line}
	if s.Power != nil {
		store.Power = power.Linear(float64(s.Power.Idle), float64(s.Power.Busy))
	}
	disk, err := bandwidthLink("bandwidth", cmp.Or(s.Bandwidth, &Bandwidth{Fixed: units.Bandwidth(math.Inf(1))}), files)
	if err != nil {
		return err
	}
	for i := range max(1, s.Count) {
		store.Name = numbered(s.Name, i, s.Count)
		if s.Column {
			if store.Column, err = storeColumn(store.Name, hosts); err != nil {
				return s.At.Errorf("store %q: %w", s.Name, err)
			}
		}
		attachment := network.Attachment{Node: len(all.Nodes)}
		switch {
		case s.Host != "" && s.BandwidthTo != nil:
			return s.At.Errorf("store %q: give host or bandwidth_to, not both", s.Name)
		case s.Host != "":
			if attachment.Node = slices.Index(all.Nodes[:all.hosts], s.Host); attachment.Node < 0 {
				return s.At.Errorf("store %q: %w", s.Name, input.Unknown("host", s.Host, all.Nodes[:all.hosts]))
			}
			if s.Site == "" && s.Latency == 0 { // a tape is no cache
				store.Site = hosts[attachment.Node].Site
			}
		case s.BandwidthTo != nil:
			if attachment.Links, err = ownLinks(store.Name, s.BandwidthTo, hosts, files); err != nil {
				return err
			}
		default:
			all.Nodes = append(all.Nodes, store.Name)
		}
		if s.Bandwidth != nil || s.Latency > 0 {
			attachment.Disk = &network.Link{Name: store.Name + "/disk", Bandwidth: disk.Bandwidth, Series: disk.Series, Latency: float64(s.Latency), Sharing: network.Shared}
		}
		all.List, all.attachments = append(all.List, store), append(all.attachments, attachment)
	}
	return nil
}

var columnPart = lazy.Regexp(`^[a-z0-9_]+$`)

// storeColumn returns the [entities.Store.Column] of a store.
func storeColumn(store string, hosts []entities.Host) (string, error) {
	if !columnPart().MatchString(store) {
		return "", errors.New("column needs a name of small letters, digits and underscores")
	}
	column := "store_" + store
	for i := range hosts {
		for _, has := range hosts[i].Resources {
			if has.Name == column {
				return "", fmt.Errorf("the resource %s has the column %[1]s_utilization; rename one of the two", column)
			}
		}
	}
	return column, nil
}

// ownLinks lets a later entry replace an earlier one.
func ownLinks(store string, bandwidths *config.Node, hosts []entities.Host, files *Files) (map[int]network.Link, error) {
	if len(bandwidths.Entries) == 0 {
		return nil, bandwidths.At.Errorf("bandwidth_to needs hosts, sites or tags with their bandwidths, as in {brno: 1Gbps}")
	}
	links := map[int]network.Link{}
	for _, e := range bandwidths.Entries {
		link, err := finiteLink("bandwidth_to."+e.Key, e.Value, files)
		if err != nil {
			return nil, err
		}
		matched := false
		for i := range hosts {
			if h := &hosts[i]; h.Name == e.Key || h.Site == e.Key || slices.Contains(h.Tags, e.Key) {
				links[i], matched = network.Link{Name: h.Name + "-" + store, Bandwidth: link.Bandwidth, Series: link.Series}, true
			}
		}
		if !matched {
			return nil, e.At.Errorf("bandwidth_to: no host has the name, site or tag %q", e.Key)
		}
	}
	return links, nil
}

// Unplaced returns the name of a store that needs a node of the topology, if there is one.
func (all *Stores) Unplaced() (name string, found bool) {
	if len(all.Nodes) == all.hosts {
		return "", false
	}
	return all.Nodes[all.hosts], true
}

// Attach returns the topology, given that between the Nodes.
func (all *Stores) Attach(base *network.Topology) *network.Topology {
	if len(all.List) == 0 {
		return base
	}
	return base.WithAttachments(all.hosts, all.attachments)
}
