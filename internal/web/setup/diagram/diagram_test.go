package diagram

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/units"
)

func drawn(t *testing.T, text string) (platform, workload *Diagram) {
	t.Helper()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatalf("%s: %v", text, err)
		}
	}
	catalog, err := scenario.NewCatalog(nil)
	check(err)
	document, err := scenario.Unsaved("s.yaml", text)
	check(err)
	setup, err := scenario.NewResolver(catalog, nil).Resolve(document)
	check(err)
	workload, err = OfWorkload(setup.Workload)
	check(err)
	platform = OfPlatform(setup.Platform)
	for _, d := range []*Diagram{platform, workload} {
		_, err = json.Marshal(d) // which refuses NaN
		check(err)
		for _, b := range d.Boxes {
			if b.X < b.Width/2 || b.X+b.Width/2 > d.Width || b.Y < b.Height/2 || b.Y+b.Height/2 > d.Height {
				t.Errorf("%s: %+v is not within %g by %g", text, b, d.Width, d.Height)
			}
		}
	}
	return platform, workload
}

func texts(d *Diagram) (all []string) {
	for _, l := range d.Labels {
		all = append(all, l.Text)
	}
	return all
}

func TestShapesHaveTheirNodesAndLinks(t *testing.T) {
	for topology, want := range map[string][2]int{
		"star": {16 + 1, 16}, "ring": {16, 16}, "mesh": {16, 2 * 4 * 3}, "torus": {16, 2 * 16}, "hypercube": {16, 16 * 4 / 2}, "complete": {16, 16 * 15 / 2}, "tree": {31, 30},
	} {
		d, _ := drawn(t, "workload: bag\nplatform: {hosts: [{name: h, count: 16}], topology: "+topology+"}")
		if got := [2]int{len(d.Boxes), len(d.Lines)}; got != want {
			t.Errorf("a %s has %d nodes and links, want %d", topology, got, want)
		}
	}
}

func TestAStoreIsANode(t *testing.T) {
	d, _ := drawn(t, "workload: bag\nplatform: {hosts: [{name: h, count: 2}], stores: [{name: disk, bandwidth: 1GBps}]}")
	if got := texts(d); len(d.Lines) != 3 || !slices.Equal(got, []string{"h1", "h2", "disk"}) {
		t.Errorf("%d links join %q", len(d.Lines), got)
	}
}

type backbone struct{}

func (backbone) AppendRoute(route []network.Hop, _, _ int) ([]network.Hop, bool) {
	return append(route, network.Hop{}), true
}

func TestRoutesOfNoGraphAreNotDrawnAsOne(t *testing.T) {
	if w, found := wiringOf(network.Routed([]network.Link{{Bandwidth: 1}}, backbone{}), 3, 3); found {
		t.Errorf("one link joins three hosts as %+v", w)
	}
}

func TestALargePlatformLosesNoHost(t *testing.T) {
	var hosts []string
	for site := 1; site <= 20; site++ {
		hosts = append(hosts, fmt.Sprintf("{name: s%d-, site: s%[1]d, count: %[1]d, cores: 2}", site))
	}
	d, _ := drawn(t, "workload: bag\nplatform: {hosts: ["+strings.Join(hosts, ", ")+"]}")
	// The 13 largest sites have their boxes, and the last has 1 + … + 7 hosts.
	if got := texts(d); !strings.HasPrefix(d.Facts, "210 hosts with 420 cores") || got[0] != "s20" || !slices.Equal(got[39:41], []string{"7 other sites", "28 hosts, 56 cores"}) {
		t.Errorf("%s %q", d.Facts, got)
	}
}

func TestLevelsAreUntangled(t *testing.T) {
	_, d := drawn(t, "workload: {tasks: [{id: a, work: 1}, {id: b, work: 1}, {id: c, work: 1, after: [b]}, {id: d, work: 1, after: [a]}, {id: e, work: 1, after: [a, c, d]}]}")
	at := map[string]point{}
	for _, l := range d.Labels {
		if l.Inside {
			at[l.Text] = l.point
		}
	}
	if len(d.Lines) != 5 || at["a"].Y != at["b"].Y || at["a"].Y >= at["d"].Y || at["d"].Y >= at["e"].Y || at["a"].X != at["d"].X || at["b"].X != at["c"].X {
		t.Errorf("%d lines between %v", len(d.Lines), at)
	}
}

func TestLargeWorkloadsAreSummedUp(t *testing.T) {
	_, d := drawn(t, "workload: {tasks: [{id: split, work: 1}, {id: map, count: 900, work: 1, after: [split]}]}")
	if got := texts(d); !slices.Equal(got, []string{"1: split", "1", "2: map", "900"}) {
		t.Errorf("the levels are %q", got)
	}
	if _, d = drawn(t, "workload: batch-jobs:jobs=100000000,interval=1"); !strings.HasPrefix(d.Facts, "The first 100,000 tasks") {
		t.Errorf("a long stream is %s", d.Facts)
	}
}

func TestHistogram(t *testing.T) {
	var counts string // of the ranges that begin at 1 or less, 2, 4, … 128
	for _, b := range histogram([]units.Seconds{256, 0, 1, 1.5, 3, 5, 6, 7, 200}) {
		counts += strconv.Itoa(b.count)
	}
	if counts != "31300002" {
		t.Errorf("the counts are %s", counts)
	}
}

func TestAllThatIsBuiltInFits(t *testing.T) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range catalog.Workloads {
		drawn(t, "platform: {hosts: [{name: h, count: 16, cores: 8, tags: [qos], cache: 1TB}]}\nworkload: "+e.Name)
	}
	for _, e := range catalog.Platforms {
		if e.Name != "recorded" { // which needs a file
			drawn(t, "workload: bag\nplatform: "+e.Name)
		}
	}
	drawn(t, "platform: {hosts: [{name: h}]}\nworkload: {tasks: [{id: a, work: 0}]}")
}
