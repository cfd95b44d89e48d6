package define_test

import (
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/define"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
	"github.com/gridloom/gridloom/workloads"
)

type none = struct{}

func job(name string, submit float64, tasks ...string) entities.Job {
	var all []entities.Task
	for _, task := range tasks {
		all = append(all, entities.Task{Name: task, Work: 1e9, Submit: submit, Cores: 1, Nodes: 1})
	}
	made, _ := entities.NewJob(name, all, nil, nil)
	return made
}

func workload(generate func() (*entities.Workload, error)) define.Definition {
	return define.Workload("mine", "", func(none, sim.Key, *workloads.Target) (*entities.Workload, error) { return generate() })
}

// yielding makes a workload whose iterator never heeds its reader.
func yielding(jobs ...entities.Job) define.Definition {
	return workload(func() (*entities.Workload, error) {
		return &entities.Workload{Jobs: func(yield func(entities.Job, error) bool) {
			for _, j := range jobs {
				yield(j, nil)
			}
			panic("no more")
		}}, nil
	})
}

func platform(topology *network.Topology, hosts ...entities.Host) define.Definition {
	return define.Platform("mine", "", func(none, sim.Key) ([]entities.Host, *network.Topology, error) { return hosts, topology, nil })
}

func model(curve func() *power.Curve) define.Definition {
	return define.PowerModel("mine", "", func(none, power.Processor) (*power.Curve, error) { return curve(), nil })
}

type policy func(load float64, now power.Setting) power.Setting

func (p policy) Next(load float64, now power.Setting, _ []power.PState) power.Setting {
	return p(load, now)
}

func governor(p power.Policy, period units.Seconds) define.Definition {
	return define.Governor("mine", "", func(none) (power.Policy, units.Seconds, error) { return p, period, nil })
}

// twoStates takes one state above a load of a half, and another at the rest.
func twoStates(busy, idle int) policy {
	return func(load float64, _ power.Setting) power.Setting {
		if load > 0.5 {
			return power.Setting{State: busy}
		}
		return power.Setting{State: idle}
	}
}

const (
	host     = "platform: {hosts: [{name: h, pstates: [{speed: 4Gf}, {speed: 2Gf}, {speed: 1Gf}]}], power: {idle: 1, busy: 2, alpha: 1}, governor: mine}\n"
	task     = "workload: {tasks: [{id: t, work: 10Gf}]}\n"
	governed = host + task
	modelled = "platform: {hosts: [{name: h}], power_model: mine}\n" + task
	placed   = "platform: mine\n" + task
	fed      = "platform: {hosts: [{name: h, cores: 2}]}\nworkload: mine\n"
)

func TestFaultsNameTheirCause(t *testing.T) {
	wide, _ := entities.NewJob("wide", []entities.Task{{Name: "t", Cores: 2, Nodes: 1}}, nil, nil)
	dip := func(load float64) float64 { return math.Sqrt(math.Abs(load-0.5) - 0.005) }
	for _, c := range []struct {
		scenario string
		own      define.Definition
		want     string
	}{
		{fed, workload(func() (*entities.Workload, error) { return nil, nil }), "workload mine: it returned no workload"}, //nolint:nilnil // the fault
		{fed, workload(func() (*entities.Workload, error) { return nil, errors.New("no") }), "workload mine: no"},
		{fed, workload(func() (*entities.Workload, error) { panic("oh") }), "workload mine: its constructor panicked: oh"},
		{fed, workload(func() (*entities.Workload, error) {
			return entities.NewWorkload(nil, []entities.Transfer{{Name: "x", Bytes: math.NaN()}}), nil
		}), `workload mine: transfer "x"`},
		{fed, yielding(job("a", 0, "t")), "workload mine: its iterator panicked: no more"},
		{fed, yielding(job("a", 2, "t"), job("b", 1, "t"), job("c", 3, "t")), `workload mine: job "b" is submitted at 1`},
		{fed, yielding(job("a", 0, "t"), job("a", 1, "t")), `workload mine: two jobs are called "a"`},
		{fed, yielding(job("a", 0, "t", "t")), `workload mine: job "a" has two tasks called "t"`},
		{fed, yielding(entities.Job{}), "workload mine: a job has no tasks"},
		{fed, yielding(wide), `workload mine: job "wide" has tasks of several cores`},
		{placed, platform(nil), "mine: it returned no hosts"},
		{placed, platform(nil, entities.Host{Name: "h", Speed: math.NaN()}), `mine: host "h": speed`},
		{placed, platform(network.Graph(1, nil), entities.Host{Name: "a"}, entities.Host{Name: "b"}), "mine: the topology needs an endpoint for each host and store, but has 1 of 2"},
		{modelled, model(func() *power.Curve { return nil }), "power model mine: in P-state 0: it returned no curve"},
		{modelled, model(func() *power.Curve { panic("oh") }), "power model mine: in P-state 0: its constructor panicked: oh"},
		{modelled, model(func() *power.Curve { return power.Sampled(dip) }), "is NaN at a load of 0.5"},
		{governed, governor(nil, 1), "governor mine: its constructor returned no policy"},
		{governed, governor(twoStates(0, 2), 0), "governor mine: the governor's period must be positive"},
		{governed, governor(twoStates(3, 2), 1), "governor mine chose P-state 3 at a load of 1"},
		{governed, governor(twoStates(0, -1), 1), "governor mine chose P-state -1 at a load of 0"},
		{governed, governor(policy(nil), 1), "governor mine panicked"},
		{governed, governor(policy(func(float64, power.Setting) power.Setting { return power.Setting{Memory: math.NaN()} }), 1), "governor mine returned NaN"},
		{governed, governor(policy(func(_ float64, s power.Setting) power.Setting { s.Memory++; return s }), 1), "it must come to rest"},
		{governed, define.Definition{}, "a definition is empty"},
		{"platform: {governor: 'ondemand:period=1s', ondemand: {threshold: 0.5}}\n" + task, model(nil), "give them in one place"},
		{"platform: {power_model: mine, power: {idle: 1, busy: 2}}\n" + task, model(nil), "give power or power_model, not both"},
	} {
		_, err := experiment.Run(t.Context(), experiment.Scenario{Text: c.scenario}, experiment.Options{Definitions: []define.Definition{c.own}})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v; want %q", err, c.want)
		}
	}
}

func run(t *testing.T, scenario string, own ...define.Definition) (result experiment.Result, out string) {
	t.Helper()
	out = filepath.Join(t.TempDir(), "out")
	result, err := experiment.Run(t.Context(), experiment.Scenario{Text: scenario}, experiment.Options{Definitions: own, Out: out})
	if err == nil {
		err = experiment.Verify(t.Context(), out, own...)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result, out
}

func TestVerifyReplaysAGovernor(t *testing.T) {
	// Idle cores stay at 2Gf, so a second does 2 Gf, and the other 8 take two more.
	result, out := run(t, governed, governor(twoStates(0, 1), 1))
	if result.Makespan != 3 {
		t.Errorf("the makespan is %v, not 3", result.Makespan)
	}
	for _, other := range []define.Definition{governor(twoStates(1, 1), 1), governor(twoStates(0, 2), 1), governor(twoStates(0, 1), 0.5)} {
		if err := experiment.Verify(t.Context(), out, other); err == nil || !strings.Contains(err.Error(), "mine") {
			t.Errorf("under another policy, verify says %v", err)
		}
	}
}

func TestVerifyAsksForTheProgram(t *testing.T) {
	for kind, c := range map[string]struct {
		scenario string
		own      define.Definition
	}{
		"governor":    {governed, governor(twoStates(0, 2), 1)},
		"power model": {modelled, model(func() *power.Curve { return power.Linear(1, 2) })},
		"platform":    {placed, platform(nil, entities.Host{Name: "h"})},
		"workload": {fed, workload(func() (*entities.Workload, error) {
			return entities.NewWorkload([]entities.Job{job("a", 0, "t")}, nil), nil
		})},
	} {
		_, out := run(t, c.scenario, c.own)
		want := "uses the " + kind + " mine, which this program does not define; it needs the program that made it"
		if err := experiment.Verify(t.Context(), out); !experiment.IsInputError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestAHostsOwnWattsComeBeforeThePlatforms(t *testing.T) {
	flat := model(func() *power.Curve { return power.Linear(7, 7) })
	for _, platform := range []string{
		"{power_model: mine, hosts: [{name: a}, {name: b, power: {idle: 3, busy: 3}}]}",
		"{power: {idle: 3, busy: 3}, hosts: [{name: a, power_model: mine}, {name: b}]}",
	} {
		if result, _ := run(t, "platform: "+platform+"\n"+task, flat); *result.Energy != 100 { // 10 s at 7 + 3 W
			t.Errorf("%s: %v J, not 100", platform, *result.Energy)
		}
	}
}

func TestAStreamOfUnlikeJobs(t *testing.T) {
	type params struct{ workloads.Stream }
	unlike := define.Workload("mine", "", func(p params, key sim.Key, _ *workloads.Target) (*entities.Workload, error) {
		return p.Draw("j", key, func(name string, _ sim.Key) (entities.Job, error) {
			return entities.NewJob(name, []entities.Task{{Name: "t", Work: 1e9, Cores: min(2, len(name)), Nodes: 1}}, nil, nil)
		})
	})
	var detail traces.Detail
	scenario := experiment.Scenario{Text: fed, Workload: "mine:jobs=3,interval=10,arrivals=regular"}
	if _, err := experiment.Run(t.Context(), scenario, experiment.Options{Definitions: []define.Definition{unlike}, Detail: &detail}); err != nil {
		t.Fatal(err)
	}
	var starts []float64
	for _, row := range detail.Tasks {
		starts = append(starts, row.Submit)
	}
	if !slices.Equal(starts, []float64{0, 10, 20}) {
		t.Errorf("the jobs arrive at %v", starts)
	}
}

func TestARandomPlatformIsBuiltForEachRepeat(t *testing.T) {
	own := define.Platform("mine", "", func(_ none, key sim.Key) ([]entities.Host, *network.Topology, error) {
		return []entities.Host{{Name: "h", Speed: 1e9 * (1 + key.Rand().Float64())}}, nil, nil
	})
	out := filepath.Join(t.TempDir(), "out")
	if _, err := experiment.Sweep(t.Context(), experiment.Scenario{Text: placed + "repeats: 3"}, experiment.SweepOptions{Definitions: []define.Definition{own}, Out: out}); err != nil {
		t.Fatal(err)
	}
	result, err := traces.Open(out)
	if err != nil {
		t.Fatal(err)
	}
	makespans := map[float64]bool{}
	for row, err := range result.Runs() {
		if err != nil {
			t.Fatal(err)
		}
		makespans[row.Makespan] = true
	}
	if len(makespans) != 3 {
		t.Errorf("three repeats have the makespans %v", makespans)
	}
}
