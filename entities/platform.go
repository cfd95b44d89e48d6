// Package entities describes what exists in a run: a platform of sites,
// hosts and stores, and a workload of jobs, tasks and data. It holds no policy.
//
// Figures are in seconds, flop, bytes and watts. A [Platform] or [Job] is checked
// when it is made and never changes afterwards, so concurrent runs may share it;
// the slices that its methods return must not be changed either.
package entities

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/network"
)

// A Share is the part of one host that a task takes.
type Share struct{ Host, Cores int }

// A Site is hosts that can run one task together.
type Site struct {
	Name  string
	Hosts []int // in rising order
}

// A Platform is hosts, stores and the network between them. The hosts are the first
// endpoints of the topology, and the stores follow. Cores are numbered from 0 through
// all hosts in order.
type Platform struct {
	hosts     []Host
	topology  *network.Topology
	sites     []Site
	siteOf    []int
	firstCore []int          // one more than there are hosts
	byName    map[string]int // endpoints
	stores    []Store
	means     *meanPaths
	hosting   Hosting
	slurm     *Slurm // or nil
	resources Resources
	foreseen  *Platform // or nil, if forecasts have no error
}

// MaxHosts and MaxCores limit a platform's size, far above any real one, so that
// a slip of the pen is an error and not an exhausted machine.
const (
	MaxHosts = 10_000_000
	MaxCores = 1_000_000_000

	maxCoresOfHost = 1_000_000
)

// NewPlatform checks the hosts, the stores and the topology, and takes them over.
func NewPlatform(hosts []Host, topology *network.Topology, stores ...Store) (*Platform, error) {
	if topology == nil {
		return nil, errors.New("a platform needs a topology, such as network.Star")
	}
	p, err := newPlatform(hosts, topology, stores)
	if err != nil {
		return nil, err
	} else if err := topology.Check(len(hosts) + len(stores)); err != nil {
		return nil, err
	}
	p.addOverheads()
	return p, nil
}

// PlatformOf joins hosts in a shape, such as [network.Star] or [network.Complete], by links like
// the given one. Cores that are 0 stand for 1.
func PlatformOf(shape func(names []string, each network.Link) *network.Topology, link network.Link, hosts ...Host) (*Platform, error) {
	hosts, names := slices.Clone(hosts), make([]string, len(hosts))
	for i := range hosts {
		hosts[i].Cores, names[i] = cmp.Or(hosts[i].Cores, 1), hosts[i].Name
	}
	return NewPlatform(hosts, shape(names, link))
}

func newPlatform(hosts []Host, topology *network.Topology, stores []Store) (*Platform, error) {
	if len(hosts) == 0 {
		return nil, errors.New("the platform has no hosts")
	}
	p := &Platform{
		hosts: hosts, stores: stores, means: new(meanPaths), topology: topology, siteOf: make([]int, len(hosts)),
		firstCore: make([]int, len(hosts)+1), byName: make(map[string]int, len(hosts)),
	}
	siteByName := map[string]int{}
	for i := range hosts {
		h := &hosts[i]
		err := h.check()
		if _, taken := p.byName[h.Name]; taken {
			err = errors.New("another host has that name")
		} else if h.Cores > MaxCores-p.firstCore[i] {
			err = fmt.Errorf("the platform has more than %d cores", MaxCores)
		}
		if err != nil {
			return nil, input.Position{Line: h.Line}.Errorf("host %q: %w", h.Name, err)
		}
		p.byName[h.Name], p.firstCore[i+1] = i, p.firstCore[i]+h.Cores
		if h.VM == nil { // or they would count twice
			p.resources = p.resources.Plus(h.Resources, +1)
		}
		site, known := siteByName[h.Site]
		if !known {
			site = len(p.sites)
			siteByName[h.Site], p.sites = site, append(p.sites, Site{Name: h.Site})
		}
		p.siteOf[i], p.sites[site].Hosts = site, append(p.sites[site].Hosts, i)
	}
	for i := range stores {
		s := &stores[i]
		err := s.check()
		if _, taken := p.byName[s.Name]; taken {
			err = errors.New("a host or another store has that name")
		}
		if err != nil {
			return nil, input.Position{Line: s.Line}.Errorf("store %q: %w", s.Name, err)
		}
		p.byName[s.Name] = len(hosts) + i
	}
	return p, nil
}

// Resources returns the units of each countable resource on all hosts together.
func (p *Platform) Resources() Resources { return p.resources }

func (p *Platform) addOverheads() {
	var overheads []network.Overhead
	for i := range p.hosts {
		if h := &p.hosts[i]; h.SendOverhead+h.ReceiveOverhead > 0 {
			if overheads == nil {
				overheads = make([]network.Overhead, len(p.hosts))
			}
			overheads[i] = network.Overhead{Send: h.SendOverhead, Receive: h.ReceiveOverhead}
		}
	}
	if overheads != nil {
		p.topology = p.topology.WithOverheads(overheads)
	}
}

func isAmount(x float64) bool { return x >= 0 && x <= math.MaxFloat64 }

func notAmount(what string, x float64) error {
	return fmt.Errorf("%s must be finite and not negative, but is %v", what, x)
}

// Hosts returns the hosts.
func (p *Platform) Hosts() []Host { return p.hosts }

// Stores returns the stores.
func (p *Platform) Stores() []Store { return p.stores }

// Topology returns the network.
func (p *Platform) Topology() *network.Topology { return p.topology }

// Sites returns the sites, in the order of their first hosts.
func (p *Platform) Sites() []Site { return p.sites }

// SiteOf returns the index in Sites of a host's site.
func (p *Platform) SiteOf(host int) int { return p.siteOf[host] }

// Cores returns the number of cores on all hosts.
func (p *Platform) Cores() int { return p.firstCore[len(p.hosts)] }

// FirstCore returns the number of a host's first core.
func (p *Platform) FirstCore(host int) int { return p.firstCore[host] }

// Find returns the index of the named host.
func (p *Platform) Find(name string) (int, error) { return p.find("host", name, len(p.hosts)) }

// FindEndpoint returns the endpoint of the named host or store.
func (p *Platform) FindEndpoint(name string) (int, error) {
	if len(p.stores) == 0 {
		return p.Find(name)
	}
	return p.find("host or store", name, len(p.hosts)+len(p.stores))
}

func (p *Platform) find(kind, name string, endpoints int) (int, error) {
	if i, ok := p.byName[name]; ok && i < endpoints {
		return i, nil
	}
	names := make([]string, endpoints)
	for i := range names {
		names[i] = p.EndpointName(i)
	}
	return 0, input.Unknown(kind, name, names)
}

// EndpointName returns the name of a host or store.
func (p *Platform) EndpointName(endpoint int) string {
	if endpoint < len(p.hosts) {
		return p.hosts[endpoint].Name
	}
	return p.stores[endpoint-len(p.hosts)].Name
}

// FindSite returns the index in Sites of the named site.
func (p *Platform) FindSite(name string) (int, error) {
	if i := slices.IndexFunc(p.sites, func(s Site) bool { return s.Name == name }); i >= 0 {
		return i, nil
	}
	names := make([]string, len(p.sites))
	for i, site := range p.sites {
		names[i] = site.Name
	}
	return 0, input.Unknown("site", name, names)
}
