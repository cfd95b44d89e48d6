package workloads

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

// CMSTestbed is the grid of the CMS data challenge of 2002, as OptorSim has it: 20 sites, 8 routers and 31 links. Each site is one host.
// CERN and FNAL have 100 GB and run no tasks. The others have 50 GB, and 100 workers of 0.5 Gf.
type CMSTestbed struct {
	Pooled   bool `default:"true" doc:"a site runs one job at a time on all its workers, as in OptorSim; otherwise each worker is a core"`
	AllSites bool `doc:"all 18 sites with workers take tasks, and not only the 7 that do in OptorSim"`
}

// Random reports that the platform does not depend on the key.
func (CMSTestbed) Random() bool { return false }

// Build returns the hosts and their network.
func (c CMSTestbed) Build(sim.Key) ([]entities.Host, *network.Topology, error) {
	const workers, speed = 100, 0.5e9
	storing := []string{"cern", "fnal"}
	open := []string{"padova", "bari", "catania", "roma", "bologna", "wisconsin", "ufl"}
	others := []string{"perugia", "firenze", "pisa", "torino", "bristol", "ral", "ic", "moscow", "lyon", "caltech", "ucsd"}
	nodes := slices.Concat(storing, open, others)
	hosts := make([]entities.Host, len(nodes))
	for i, name := range nodes {
		h := entities.Host{Name: name, Site: name, Cores: workers, Speed: speed, Cache: 50e9}
		if c.Pooled {
			h.Cores, h.Speed = 1, workers*speed
		}
		if slices.Contains(storing, name) {
			h.Cores, h.Speed, h.Cache, h.Users = 1, speed, 100e9, []string{}
		} else if !c.AllSites && !slices.Contains(open, name) {
			h.Users = []string{}
		}
		hosts[i] = h
	}
	node := func(name string) int {
		if !slices.Contains(nodes, name) { // a router
			nodes = append(nodes, name)
		}
		return slices.Index(nodes, name)
	}
	var edges []network.Edge
	for _, l := range cmsLinks() {
		for _, to := range l.to {
			edges = append(edges, network.Edge{From: node(l.from), To: node(to), Link: network.Link{Name: l.from + "-" + to, Bandwidth: l.megabits * 1e6 / 8}})
		}
	}
	return hosts, network.Graph(len(hosts), edges), nil
}

type cmsLink struct {
	from     string
	megabits float64
	to       []string
}

func cmsLinks() []cmsLink {
	return []cmsLink{
		{"italy", 10_000, []string{"swiss"}},
		{"italy", 155, []string{"padova", "bologna"}},
		{"italy", 100, []string{"perugia", "catania", "firenze", "pisa"}},
		{"italy", 45, []string{"bari", "roma", "torino"}},
		{"uk", 10_000, []string{"france"}},
		{"uk", 2500, []string{"usa1"}},
		{"uk", 622, []string{"bristol", "ral"}},
		{"swiss", 10_000, []string{"france"}},
		{"swiss", 1000, []string{"cern"}},
		{"lyon", 2500, []string{"france"}},
		{"lyon", 1000, []string{"cern"}},
		{"usa1", 10_000, []string{"usa2", "usa3"}},
		{"usa1", 2500, []string{"fnal"}},
		{"usa1", 622, []string{"wisconsin"}},
		{"usa2", 2500, []string{"usa3"}},
		{"usa2", 622, []string{"caltech", "ucsd"}},
		{"usa3", 2500, []string{"france"}},
		{"usa3", 622, []string{"ufl"}},
		// Last, so that of two routes of equal length the other is taken.
		{"uk", 155, []string{"ic", "russia"}},
		{"russia", 155, []string{"moscow", "swiss"}},
	}
}
