package entities_test

import (
	"strings"
	"testing"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/network"
)

func TestSlipsInGoValuesAreRefused(t *testing.T) {
	var one, twins, cycle entities.Draft
	one.Add(entities.Task{Name: "a"})
	twins.Order(twins.Add(entities.Task{Name: "a"}), twins.Add(entities.Task{Name: "a"}))
	a, b := cycle.Add(entities.Task{Name: "a"}), cycle.Add(entities.Task{Name: "b"})
	cycle.Order(a, b)
	cycle.Pass(entities.Datum{}, b, a)
	failure := func(_ any, err error) error { return err }
	host, link := entities.Host{Name: "h", Speed: 1}, network.Link{Bandwidth: 1}
	on := func(topology *network.Topology, stores ...entities.Store) error {
		return failure(entities.NewPlatform([]entities.Host{{Name: "a", Speed: 1, Cores: 1}, {Name: "b", Speed: 1, Cores: 1}}, topology, stores...))
	}
	both, store := []string{"a", "b"}, entities.Store{Name: "s"}
	for want, err := range map[string]error{
		"two jobs are called":        failure(entities.WorkloadOf(one, one)),
		`two tasks are called "a"`:   failure(entities.WorkloadOf(twins)),
		"cycle":                      failure(entities.WorkloadOf(cycle)),
		`job "none": there are no`:   failure(entities.WorkloadOf(entities.Draft{Name: "none"})),
		"positive bandwidth":         failure(entities.PlatformOf(network.Star, network.Link{}, host)),
		"has 1 of 2":                 on(network.Star(both[:1], link)),
		"has 2 of 3":                 on(network.Star(both, link), store),
		"has 0 of 2":                 on(network.Graph(0, nil)),
		"topology is empty":          on(new(network.Topology)),
		"router, asked for":          on(network.Routed(nil, network.Graph(1, nil))),
		"has -1 and 0":               on(network.Tree(both, 2, network.Link{Bandwidth: -1})),
		"has 1 and -1":               on(network.Torus(both, []int{2}, network.Link{Bandwidth: 1, Latency: -1})),
		"has 0 and 1":                on(network.Pairwise(2, func(src, dst int) network.Link { return network.Link{Bandwidth: float64(dst), Latency: float64(src)} })),
		`link "edge" needs`:          on(network.Graph(2, []network.Edge{{To: 1, Link: network.Link{Name: "edge"}}})),
		`link "disk" needs`:          on(network.Star(both, link).WithAttachments(2, []network.Attachment{{Disk: &network.Link{Name: "disk"}}}), store),
		"loopback needs":             on(network.Star(both, link).WithLoopback(-1)),
		"no hosts":                   failure(entities.PlatformOf(network.Complete, link)),
		"another host has that name": failure(entities.PlatformOf(network.Star, link, host, host)),
		"needs a topology":           failure(entities.NewPlatform([]entities.Host{{Name: "h", Speed: 1, Cores: 1}}, nil)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCopiesOfADraftAreIndependent(t *testing.T) {
	var base entities.Draft
	for _, name := range []string{"a", "b", "c"} { // which leaves room for a fourth
		base.Add(entities.Task{Name: name})
	}
	base.Order(0, 1)
	x, y := base, base
	drafts := map[string]*entities.Draft{"x": &x, "y": &y, "base": &base}
	for name, draft := range drafts {
		draft.Order(0, draft.Add(entities.Task{Name: name}))
	}
	for name, draft := range drafts {
		if job, err := draft.Job(); err != nil || len(job.Tasks()) != 4 || job.Tasks()[3].Name != name {
			t.Errorf("draft %s has %v: %v", name, job.Tasks(), err)
		}
	}
}
