package scenario_test

import (
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/scenario"
)

// Large figures may rightly take gigabytes, and a path could name any file of the machine.
var unfit = regexp.MustCompile(`[/\\]|\d\d\d|\d[eE][+\d]|(height|arity|size)\W+\d\d`)

// fuzzResolving writes each text to a file of that name, in a folder of its own, and goes
// from the source as far as the first run's broker and job.
func fuzzResolving(f *testing.F, file string, source func(text string) scenario.Source, seeds ...string) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		f.Fatal(err)
	}
	dir := f.TempDir()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		t.Chdir(dir)
		if decoded, err := input.NewFile(file, []byte(text)); err == nil && unfit.Match(decoded.Text) || unfit.MatchString(text) {
			t.Skip()
		} else if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := resolve(catalog, source(text)); err != nil && (!input.IsError(err) || slices.Contains(seeds, text)) {
			t.Errorf("a seed is refused, or the error does not blame the input: %v", err)
		}
	})
}

func resolve(catalog *scenario.Catalog, source scenario.Source) error {
	r := scenario.NewResolver(catalog, nil)
	document, err := r.Load(source)
	if err != nil {
		return err
	}
	if document.Get("tune") != nil {
		space, err := r.Space(document)
		if err != nil {
			return err
		}
		space.AtEnds(space.At(slices.Repeat([]float64{1}, space.Width())))
	}
	sweep, err := r.Expand(document)
	if err != nil {
		return err
	}
	return r.Check(sweep, func(s *scenario.Setup) error {
		_, err := r.NewBroker(s)
		for _, jobErr := range s.Workload.Jobs {
			if jobErr != nil {
				return jobErr
			}
			break
		}
		return err
	})
}

func FuzzScenario(f *testing.F) {
	fuzzResolving(f, "s.yaml", func(string) scenario.Source { return scenario.Source{File: "s.yaml"} }, `
platform:
  hosts:
    - &h {name: a, count: 2, cores: 2, speed: 2Gf, site: x, tags: [g], power: {idle: 4, busy: 9}, off: {watts: 1}}
    - {<<: *h, name: b, background_load: {0: 0.1, 8h: 0.3, every: 24h}}
  stores: [{name: s, capacity: 1TB}]
  topology: tree
  bandwidth: 1Gbps
workload:
  tasks:
    - {id: t, count: 2, work: 1Gf, stage_in: [{file: f, bytes: 1, home: s}]}
    - {id: u, times: {a1: 4}, after: {t: {mesh: 1MB}}, walltime: 1h}
  transfers: [{id: f, src: a1, dst: b1, bytes: 1GB}]
failures: [{host: a1, at: 9, repair: 5}]
noise: {runtime: 0.1}
`, `
platform: {hosts: [{name: a, cpu: pentium-m}, {name: b}], links: [{between: [a, b], latency: 1ms, bandwidth: 9}]}
workload: random-dag:tasks=9,jobs=2,interval=5
sweep: {broker: [heft, "pso:particles=3"], workload.ccr: {from: 1, to: 8, factor: 2}, seed: 1..3}
repeats: 2
`, `{"platform": "planetlab-hosts:count=4", "workload": {"vms": [{"name": "v", "count": 2, "demand": {"0": 0.5}, "speed": 9, "lifetime": 9}]}, "broker": "consolidate"}`, `
platform:
  hosts:
    - {name: a, site: x, resources: {gpu: 2}, cache: 9, tags: [T4]}
    - {name: b, count: 2, rental: {price: {0: 1, 5: 2}, available: {0: 2, 9: 1}, notice: 1}}
  bandwidth: {0: 5, 2: 0, every: 4}
workload:
  offered_load: 0.5
  deadline_factor: 2
  mix:
    - {name: m, use: data-jobs, files: 3, reads: 2, bytes: 1, jobs: 4, interval: 2, user: u}
    - {tasks: [{id: t, work: 1, resources: {gpu: 0.5}, needs: [T4|K8]}], jobs: 2, interval: 1, budget: 3}
replication: {use: lfu, min_copies: 2, sources: 2}
failures: [{link: a, mtbf: 9, repair: 1}]
dispatch: {delay: 1}
broker: "auction:bidders=[x=load],local='slurm:qos=[h=2],shares=[p/u=3]'"
`, `
platform: {hosts: [{name: a}]}
workload: bag:tasks=2
broker: las
tune: {broker.quantum: {from: 1, to: 9, scale: log}, workload.tasks: 1..4, network: [fair, ideal], dispatch.delay: {from: 0, to: 2, step: 1}}
`)
}

func FuzzSet(f *testing.F) {
	const text = "platform: {hosts: [{name: a, count: 4}]}\nworkload: fft:points=4\nsweep: {broker: [heft]}\nnoise: 0.1"
	fuzzResolving(f, "unused", func(setting string) scenario.Source { return scenario.Source{Text: text, Set: []string{setting}} },
		"platform.hosts.a.cores=2", "noise.size=0.2", "workload=bag:tasks=5", "sweep.seed={from: 1, to: 9, step: 2}", "platform={use: clusters}", "broker=null")
}

func FuzzSeries(f *testing.F) {
	const text = "platform: {hosts: [{name: a, power: {idle: 1, busy: 2}}], electricity_price: c.csv}\nworkload: bag:tasks=1"
	fuzzResolving(f, "c.csv", func(string) scenario.Source { return scenario.Source{Text: text} }, "time,price\n0,0.1\n8h,-0.3\nevery,24h\n", "0;0,1\n60;0,25\n")
}

func FuzzManifest(f *testing.F) {
	fuzzResolving(f, "manifest.json", func(string) scenario.Source { return scenario.Source{File: "."} },
		`{"format_version": 1, "runs": 2, "inputs": [], "axes": [{"path": "seed"}], "scenario": {"workload": {"use": "fft"}, "sweep": {"seed": [1, 2]}}}`)
}
