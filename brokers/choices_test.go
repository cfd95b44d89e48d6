package brokers_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/brokers/cloud"
	"github.com/gridloom/gridloom/brokers/comm"
	"github.com/gridloom/gridloom/brokers/dag"
	"github.com/gridloom/gridloom/brokers/energy"
	"github.com/gridloom/gridloom/brokers/grid"
	"github.com/gridloom/gridloom/brokers/refine"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/traces"
)

// builtIn returns the built-in brokers but for some, the searches with small budgets.
func builtIn(except ...string) (specs []string) {
	quick := map[string]string{"refine": ":evaluations=200", "pso": ":iterations=20", "ga": ":population=10", "pso-hc": ":evaluations=500"}
	for _, d := range slices.Concat(bag.Brokers(), batch.Brokers(), cloud.Brokers(), comm.Brokers(), dag.Brokers(), energy.Brokers(), grid.Brokers(), refine.Brokers()) {
		if !slices.Contains(except, d.Name()) {
			specs = append(specs, d.Name()+quick[d.Name()])
		}
	}
	return specs
}

// blind are the brokers that use no estimate. Those for VMs leave tasks to one such by default.
var blind = []string{"round-robin", "random", "olb", "lad", "first-fit", "best-fit", "worst-fit", "consolidate"}

// refusing holds, for the brokers that refuse some workloads, the keys that make such a one.
var refusing = map[string][]string{"ic-pcp": {"nodes:"}, "pack": {"nodes:"}, "fgd": {"nodes:"}, "uniform-progress": {"nodes:", "after:"}}

func metricsOf(t *testing.T, text, broker string) (m traces.Metrics, ran bool) {
	t.Helper()
	run, err := experiment.Run(t.Context(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{})
	refuses := slices.ContainsFunc(refusing[broker], func(key string) bool { return strings.Contains(text, key) })
	if err != nil && !refuses {
		t.Errorf("%s: %v", broker, err)
	}
	return run.Metrics, err == nil
}

func TestNoBrokerWithEstimatesHasATaskKilledThatCouldBeDone(t *testing.T) {
	const (
		two   = "platform: {hosts: [{name: slow, speed: 1Gf}, {name: fast, speed: 10Gf}]}\n"
		sites = "platform: {hosts: [{name: slow, count: 4, speed: 1Gf, site: a, price: 1}, {name: fast, speed: 10Gf, site: b, price: 90}]}\n"
		three = "workload: {tasks: [{id: a, job: a, work: 100Gf, walltime: 50}, {id: b, job: b, work: 100Gf, walltime: 50}, {id: c, job: c, work: 100Gf, walltime: 50}]}"
		wide  = "workload: {tasks: [{id: a, job: a, work: 100Gf, nodes: 2, walltime: 50}, {id: b, job: b, work: 100Gf, nodes: 2, walltime: 50}]}"
	)
	for name, text := range map[string]string{
		"several":        two + three,
		"at two sites":   sites + three,
		"behind another": two + "workload: {tasks: [{id: long, job: l, work: 9Tf, host: fast}, {id: t, job: t, submit: 1, work: 100Gf, walltime: 50}]}",
		"times":          two + "workload: {tasks: [{id: a, job: a, times: {slow: 5, fast: 60}, walltime: 50}, {id: b, job: b, times: {slow: 60, fast: 5}, walltime: 50}]}",
		"a workflow":     two + "workload: {tasks: [{id: r, work: 1Gf}, {id: w, count: 6, work: 20Gf, walltime: 5, after: [r]}]}",
		"split by times": sites + "workload: {tasks: [{id: a, times: {slow1: 5, fast: 60}, walltime: 50}, {id: b, times: {slow1: 60, fast: 5}, walltime: 50, after: [a]}]}",
		"wide":           "platform: {hosts: [{name: f, speed: 10Gf}, {name: s, count: 2, speed: 1Gf}, {name: g, speed: 10Gf}, {name: lone, speed: 20Gf, site: x}]}\n" + wide,
		"loaded":         "platform: {hosts: [{name: loaded, speed: 10Gf, background_load: 0.9}, {name: free, speed: 10Gf}]}\n" + three,
		"rented":         "platform: {hosts: [{name: own, speed: 1Gf}, {name: small, speed: 1Gf, rental: {price: 0.01}}, {name: big, speed: 10Gf, rental: {price: 1}}]}\n" + three,
		"frugal": `platform:
  hosts:
    - {name: slow, speed: 1Gf, power: {idle: 1, busy: 2}}
    - {name: fast, pstates: [{speed: 10Gf, idle: 50, busy: 900}, {speed: 1Gf, idle: 1, busy: 2}]}
workload: {tasks: [{id: a, job: a, work: 100Gf, walltime: 50}, {id: b, job: b, submit: 5, work: 100Gf, walltime: 50}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			others := []string{"two-level:pick=cheapest", "two-level:pick=least-loaded", "two-level:local=ecs", "two-level:local=autoscale", "dbc:objective=time", "autoscale:base=heft", "first-fit:base=mct"}
			for _, broker := range append(builtIn(blind...), others...) {
				if m, ran := metricsOf(t, text, broker); ran && m.TasksDone != m.Tasks {
					t.Errorf("%s has %d of %d tasks done", broker, m.TasksDone, m.Tasks)
				}
			}
		})
	}
}

func TestAWalltimeHidesAllButWhichHostsAreTooSlow(t *testing.T) {
	const text = `
platform: {hosts: [{name: slow, speed: 1Gf}, {name: fair, speed: 2Gf}, {name: fast, speed: 10Gf}]}
workload: {tasks: [{id: t, job: t, work: 100Gf, walltime: 50}, {id: hopeless, job: h, work: 1Tf, walltime: 50}]}`
	runtest.Run(t, text, brokers.OnArrival(func(view *brokers.View, task brokers.Task) {
		want := map[string][]float64{"t": {math.Inf(1), 50, 50}, "hopeless": {50, 50, 50}}[task.Name()]
		for host := range view.Hosts() {
			if got := task.Estimate(host); got != want[host.Index()] || task.CanRun(host) != (got == 50) {
				t.Errorf("%s shows %v on %s", task.Name(), got, host.Name())
			}
		}
		view.Assign(task, view.Host(0)) // which is legal all the same
	}))
}

func TestAPStateThatWouldKillATaskHasNoSlot(t *testing.T) {
	const text = `
platform: {hosts: [{name: h, pstates: [{speed: 10Gf}, {speed: 2Gf}, {speed: 1Gf}]}]}
workload: {tasks: [{id: t, work: 100Gf, walltime: 50}]}`
	runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
		schedule := p.NewSchedule()
		if slot := schedule.OnIn(0, 0, brokers.InPState(2)); !math.IsInf(slot.Finish, 1) {
			t.Errorf("100 s of work have a slot until %v", slot.Finish)
		}
		schedule.Book(schedule.OnIn(0, 0, brokers.InPState(1)))
		return schedule.Plan()
	})
}

func TestBrokersCountTheWayHome(t *testing.T) {
	const (
		platform = "platform: {bandwidth: 10MBps, hosts: [{name: far, speed: 2Gf}, {name: home, speed: 1Gf}]}\n"
		result   = "stage_out: [{file: result, bytes: 1GB, home: home}]"
	)
	byOtherRules := append([]string{"met", "slurm", "work-stealing", "pack", "fgd", "carbon-aware", "uniform-progress"}, blind...)
	for text, want := range map[string]float64{
		// Far takes 5 s, and 100 s for the result.
		platform + "workload: {tasks: [{id: t, work: 10Gf, " + result + "}]}": 10,
		// A small result is worth the trip: 5 s and 1 s.
		platform + "workload: {tasks: [{id: t, work: 10Gf, stage_out: [{file: result, bytes: 10MB, home: home}]}]}": 6,
	} {
		for _, broker := range append(builtIn(byOtherRules...), "refine:simulate=true,evaluations=50,simulations=20") {
			if m, _ := metricsOf(t, text, broker); m.Makespan != want {
				t.Errorf("%s takes %v, want %v\n%s", broker, m.Makespan, want, text)
			}
		}
	}
	// The result travels while the child runs for 200 s, so far is best after all.
	hidden := platform + "workload: {tasks: [{id: t, work: 10Gf, " + result + "}, {id: child, work: 400Gf, after: [t]}]}"
	for _, broker := range strings.Fields("heft cpop peft dls lmt ldbs hdbs hets mct min-min max-min sufferage ecs cpop-mecp dbc ic-pcp refine") {
		if m, _ := metricsOf(t, hidden, broker); m.Makespan != 205 || *m.PlannedMakespan != 205 {
			t.Errorf("%s takes %v and planned %v, want 205", broker, m.Makespan, *m.PlannedMakespan)
		}
	}
}

func TestPlannersCountTheFilesThatATaskWaitsFor(t *testing.T) {
	const platform = "platform: {bandwidth: 10MBps, hosts: [{name: far, site: a, speed: 2Gf}, {name: home, site: b, speed: 1Gf}]}\n"
	byOtherRules := append([]string{"met", "autoscale", "dbc", "uniform-progress"}, blind...)
	for _, d := range batch.Brokers() {
		byOtherRules = append(byOtherRules, d.Name())
	}
	for text, want := range map[string]float64{
		// Far waits 100 s for the file, and then takes 5 s.
		"{files: [{name: f, bytes: 1GB, at: [home]}], tasks: [{id: t, work: 10Gf, reads: [f]}]}": 10,
		"{tasks: [{id: t, work: 10Gf, stage_in: [{file: f, bytes: 1GB, home: home}]}]}":          10,
		// A small file is worth the trip: 1 s and 5 s.
		"{files: [{name: f, bytes: 10MB, at: [home]}], tasks: [{id: t, work: 10Gf, reads: [f]}]}": 6,
	} {
		for _, broker := range append(builtIn(byOtherRules...), "dbc:objective=time", "dbc:objective=cost-time") {
			if m, _ := metricsOf(t, platform+"workload: "+text, broker); m.Makespan != want {
				t.Errorf("%s takes %v, want %v\n%s", broker, m.Makespan, want, text)
			}
		}
	}
}

func TestAPlanPaysForASharedFileOnceForEachHost(t *testing.T) {
	const text = `
platform: {bandwidth: 1GBps, hosts: [{name: se, transfer_price: 1}, {name: a, transfer_price: 10}, {name: b, transfer_price: 100}]}
workload: {files: [{name: f, bytes: 1GB, at: [se]}], tasks: [{id: t, count: 3, work: 1Gf, reads: [f]}]}`
	runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
		schedule, costs := p.NewSchedule(), []float64{}
		for task, host := range []int{1, 1, 2} {
			slot := schedule.On(task, host)
			costs = append(costs, schedule.Cost(slot))
			schedule.Book(slot)
		}
		plan, err := schedule.Plan()
		if !slices.Equal(costs, []float64{11, 0, 101}) || p.TransferCost(plan) != 112 {
			t.Errorf("the slots cost %v, and the plan %v", costs, p.TransferCost(plan))
		}
		return plan, err
	})
}

func TestRanksCountTheWayHome(t *testing.T) {
	const text = `
platform: {bandwidth: 1, hosts: [{name: home, speed: 1}, {name: far, speed: 1}]}
workload: {tasks: [{id: a, work: 1, stage_out: [{file: f, bytes: 20, home: home}]}, {id: b, work: 4, after: [a]}, {id: c, work: 6}]}`
	runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
		// The file takes 0 or 20 s, so 10 s on average, which is longer than b.
		if levels := p.BottomLevels(); !slices.Equal(levels, []float64{11, 4, 6}) || !slices.Equal(p.CriticalPath(levels), []int{0}) {
			t.Errorf("the b-levels are %v, and the critical path is %v", levels, p.CriticalPath(levels))
		}
		return runtest.Planner(t, "heft").Plan(p)
	})
}
