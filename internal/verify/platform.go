package verify

import (
	"fmt"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// A device is what hosts and stores have in common: an end of transfers that may draw power.
type device struct {
	name    string
	index   int // among the endpoints
	isStore bool
	metered bool
	tariff  power.Tariff

	bytesIn, bytesOut float64
	spans             []*traces.Power // in order
	bill              bill
	held              []*fileCopy // by their start
}

func (d *device) kind() string {
	if d.isStore {
		return "store"
	}
	return "host"
}

func (d *device) String() string { return fmt.Sprintf("%s %q", d.kind(), d.name) }

// A host is a host of the platform, and what happened on it.
type host struct {
	*entities.Host
	device
	hosting
	site, firstCore int
	freeInside      bool                    // a move within it needs no transfer
	reservations    []*entities.Reservation // in order

	failures []float64  // the instants at which it fails, rising
	losses   []float64  // those at which it loses its data
	outages  []interval // in order, apart, and of some length
	stays    []stay
	holds    []hold
	demand   profile // cores asked for
	polling  profile // ranks that poll; nil if none ever does
	share    profile // of a core, that a task gets; empty unless that is ever below 1
	tracks   []track // one, or one for each core

	paidBytes   doubt   // that enter or leave it, or its VMs
	billedBytes float64 // the figure within that which is nearest to its row
}

// A store is a store of the platform, and what it held.
type store struct {
	*entities.Store
	device
	transfers []*transfer
	busy      profile // 1 while a transfer is under way
	stored    []*storedDatum
}

// An interval is the time from start up to finish.
type interval struct{ start, finish float64 }

func (a *audit) readPlatform() {
	platform := a.setup.Platform
	hosts, stores, topology := platform.Hosts(), platform.Stores(), platform.Topology()
	a.hosts, a.stores = make([]host, len(hosts)), make([]store, len(stores))
	a.deviceNamed = make(map[string]*device, len(hosts)+len(stores))
	for i := range hosts {
		h := &hosts[i]
		route, _ := topology.AppendRoute(nil, i, i) // without one nothing is in the way
		a.hosts[i] = host{
			Host: h, device: device{name: h.Name, index: i, metered: h.Power != nil, tariff: h.Tariff},
			site: platform.SiteOf(i), firstCore: platform.FirstCore(i), freeInside: passageOf(topology, route).isFree(),
		}
		a.deviceNamed[h.Name] = &a.hosts[i].device
	}
	for i := range stores {
		s := &stores[i]
		a.stores[i] = store{Store: s, device: device{name: s.Name, index: len(hosts) + i, isStore: true, metered: s.Power != nil, tariff: s.Tariff}}
		a.deviceNamed[s.Name] = &a.stores[i].device
	}
}

func (a *audit) hostNamed(name string) *host {
	if d := a.deviceNamed[name]; d != nil && !d.isStore {
		return &a.hosts[d.index]
	}
	return nil
}

func (a *audit) storeAt(d *device) *store { return &a.stores[d.index-len(a.hosts)] }

// devices yields the hosts, and then the stores.
func (a *audit) devices(yield func(*device) bool) {
	for i := range len(a.hosts) + len(a.stores) {
		if !yield(a.deviceNamed[a.setup.Platform.EndpointName(i)]) {
			return
		}
	}
}

// matchRows checks that a table has one row for each host, or for each store, and
// passes those on.
func matchRows[Row any](a *audit, rule Rule, rows []Row, name func(*Row) string, check func(*device, *Row)) {
	seen, ofStores := map[*device]bool{}, rule == Stores
	for i := range rows {
		switch d := a.deviceNamed[name(&rows[i])]; {
		case d == nil || d.isStore != ofStores:
			a.report(rule, "%v has a row, but is not in the platform", &device{name: name(&rows[i]), isStore: ofStores})
		case seen[d]:
			a.report(rule, "%v has more than one row", d)
		default:
			seen[d] = true
			check(d, &rows[i])
		}
	}
	for d := range a.devices {
		if d.isStore == ofStores && !seen[d] {
			a.report(rule, "%v has no row", d)
		}
	}
}
