package workloads_test

import (
	"bytes"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/workloads"
)

type platformBuilder interface {
	Build(sim.Key) ([]entities.Host, *network.Topology, error)
}

func built(t *testing.T, generator platformBuilder) *entities.Platform {
	t.Helper()
	hosts, topology, err := generator.Build(sim.NewKey(1))
	if err != nil {
		t.Fatal(err)
	}
	platform, err := entities.NewPlatform(hosts, topology)
	if err != nil {
		t.Fatal(err)
	}
	return platform
}

func secondsFor(p *entities.Platform, bytes float64, src, dst int) float64 {
	_, path := p.Topology().FindPath(nil, src, dst)
	return path.Time(bytes)
}

func TestRandomCostsHaveTheirMoments(t *testing.T) {
	p := built(t, workloads.Clusters{Sizes: []int{2}, Total: 399, Within: new(0.5), Between: new(20.0), Variance: 300, Local: 0.25})
	var costs []float64
	for src := 0; src < 399; src += 2 {
		for dst := 0; dst < 399; dst += 2 {
			if src != dst {
				costs = append(costs, secondsFor(p, 1, src, dst))
			}
		}
	}
	// Four standard errors of 39,800 draws, whose excess kurtosis is 4.5.
	if mean, variance := stat.MeanVariance(costs, nil); math.Abs(mean-20) > 0.35 || math.Abs(variance-300) > 15.5 {
		t.Errorf("the mean is %v and the variance %v", mean, variance)
	}
	if len(p.Sites()) != 200 || secondsFor(p, 1, 2, 3) != 0.5 || secondsFor(p, 1, 3, 3) != 0.25 || secondsFor(p, 1, 0, 4) != secondsFor(p, 1, 1, 5) {
		t.Error("the hosts are not in pairs that cost alike")
	}
}

func TestClustersTakeMemoryByHostsNotPairs(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	secondsFor(built(t, workloads.Clusters{Sizes: []int{1}, Total: 10_000, Variance: 1}), 1, 0, 9_999)
	runtime.ReadMemStats(&after)
	if after.TotalAlloc-before.TotalAlloc > 50e6 { // a byte for each pair would be 100 MB
		t.Errorf("it took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
}

func TestSwitchedHostsAreAsSlowAsTheirClass(t *testing.T) {
	p := built(t, workloads.Switched{Count: 60, Switches: 5, ExtraLinks: 6, Classes: 3, FastestSend: 10, FastestReceive: 100, Bandwidth: 2, Latency: 1})
	classes := map[float64]bool{}
	for i, h := range p.Hosts()[1:] {
		class, links := 1e9/h.Speed, 3.0 // six more links join all five switches
		classes[class] = true
		if h.Site == p.Hosts()[0].Site {
			links = 2
		}
		if got, want := secondsFor(p, 8, 0, i+1), 10*1e9/p.Hosts()[0].Speed+100*class+links+4; got != want {
			t.Errorf("%s is reached in %v, want %v", h.Name, got, want)
		}
	}
	if !reflect.DeepEqual(classes, map[float64]bool{1: true, 2: true, 3: true}) {
		t.Errorf("the classes are %v", classes)
	}
}

// Figure 1 of Chen et al.
func TestRedistributionHasThePapersMessages(t *testing.T) {
	params := workloads.Redistribution{From: []int{13, 20, 17, 17, 12, 21}, To: []int{16, 18, 13, 16, 29, 8}, ElementBytes: 1}
	w, err := params.Generate(sim.NewKey(1), workloads.NewTarget(built(t, workloads.Clusters{Sizes: []int{6}}), nil))
	job := firstJob(t, w, err)
	var got [][3]int
	for task := range job.Tasks() {
		for _, d := range job.Inputs(task) {
			got = append(got, [3]int{int(job.Data()[d.Datum].Bytes), d.Parent, d.Child - 6})
		}
	}
	want := [][3]int{{13, 0, 0}, {3, 1, 0}, {17, 1, 1}, {1, 2, 1}, {13, 2, 2}, {3, 2, 3}, {13, 3, 3}, {4, 3, 4}, {12, 4, 4}, {13, 5, 4}, {8, 5, 5}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExchangesAreWrittenWholeOrNotAtAll(t *testing.T) {
	const platform = "clusters:sizes=2,total=5,within=1,between=3"
	target, stream := workloads.NewTarget(built(t, workloads.Clusters{Sizes: []int{5}}), nil), workloads.Stream{Jobs: 2, Interval: 1, Arrivals: "regular"}
	for _, c := range []struct {
		spec, broker string
		generator    interface {
			Generate(sim.Key, *workloads.Target) (*entities.Workload, error)
		}
	}{
		{"workload: {use: refinement, k: 7", "hungarian", workloads.Refinement{K: 7, Bytes: 1, Stream: stream}},
		{"workload: {use: redistribution, from: [5, 0, 4], to: [1, 2, 3, 3]", "sdsh", workloads.Redistribution{From: []int{5, 0, 4}, To: []int{1, 2, 3, 3}, ElementBytes: 1, Stream: stream}},
		{"workload: {use: broadcast, root: p3, bytes: 2", "ecef", workloads.Broadcast{Root: "p3", Bytes: 2, Stream: stream}},
		{"", "", workloads.MatMul{N: 5, Workers: 1}},
	} {
		w, err := c.generator.Generate(sim.NewKey(1), target)
		if err != nil {
			t.Fatal(err)
		}
		for _, format := range []string{"dot", "wfformat"} {
			if _, err := workloads.Write(io.Discard, w, format); err == nil {
				t.Errorf("%T was written as %s", c.generator, format)
			}
		}
		var text bytes.Buffer
		if _, err = workloads.Write(&text, w, "yaml"); (err != nil) != (c.spec == "") {
			t.Errorf("%T as yaml: %v", c.generator, err)
		}
		if err != nil {
			continue
		}
		var details [2]traces.Detail
		for i, scenario := range []string{c.spec + ", jobs: 2, interval: 1, arrivals: regular}", "workload:\n " + strings.ReplaceAll(text.String(), "\n", "\n ")} {
			if _, err := experiment.Run(t.Context(), experiment.Scenario{Text: scenario, Platform: platform, Broker: c.broker}, experiment.Options{Detail: &details[i]}); err != nil {
				t.Fatal(err)
			}
		}
		if len(details[0].Transfers) == 0 || !reflect.DeepEqual(details[0], details[1]) {
			t.Errorf("%T runs otherwise from its file:\n%s", c.generator, &text)
		}
	}
}
