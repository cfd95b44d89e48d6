package workloads_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gridloom/gridloom/experiment"
)

func TestTheGapThatALoadGives(t *testing.T) {
	const hosts = "platform: {hosts: [{name: a, cores: 2, speed: 1}, {name: b, speed: 4, tags: [gpu]}]}\n"
	// The gap is the core-seconds of a job, over 3 cores and the load of 0.5.
	for task, want := range map[string]float64{
		"work: 12":              6, // at the mean speed, 2
		"work: 12, cores: 2":    2 * 12,
		"work: 12, nodes: 2":    2 * 6,
		"work: 12, host: b":     3,
		"work: 12, needs: gpu":  3,
		"work: 12, walltime: 3": 3,
		"times: {a: 4, b: 1}":   3 / (2.0/4 + 1),
		"times: {a: 4}":         4,
	} {
		jobs := jobsOfScenario(t, hosts+"workload: {offered_load: 0.5, jobs: 3, interval: 1, arrivals: regular, tasks: [{id: t, submit: 7, "+task+"}]}")
		if gap := jobs[1].Submit() - jobs[0].Submit(); jobs[0].Submit() != 7 || math.Abs(gap-want/3/0.5) > 1e-9 {
			t.Errorf("%s: the first is at %v, and the gap %v, not %v", task, jobs[0].Submit(), gap, want/3/0.5)
		}
	}
}

func TestUtilizationComesOutAtTheOfferedLoad(t *testing.T) {
	const equal, mixed = "{name: h, count: 8, cores: 2}", "{name: h, count: 4, cores: 2}, {name: f, count: 2, speed: 3Gf}"
	for _, c := range []struct {
		hosts, broker, workload string
		load, within            float64
	}{
		{equal, "easy", "use: lublin, jobs: 2000", 0.6, 0.01},
		{equal, "fcfs", "mix: ['wien2k:n=3,jobs=100,interval=10,arrivals=regular', 'batch-jobs:max_nodes=4,jobs=1000,interval=1,arrivals=regular']", 0.5, 0.01},
		{equal, "fcfs", "use: bag, tasks: 2000, interval: 1, vms: [{name: v, count: 8, cores: 2}]", 0.7, 0.01},
		// At mixed speeds it is so only as far as all cores are equally busy.
		{mixed, "fcfs", "use: bag, tasks: 2000, interval: 1", 0.95, 0.03},
	} {
		s := experiment.Scenario{Text: "platform: {hosts: [" + c.hosts + "]}\nworkload: {" + c.workload + "}", Broker: c.broker, Set: []string{fmt.Sprint("workload.offered_load=", c.load)}}
		if run, err := experiment.Run(context.Background(), s, experiment.Options{}); err != nil {
			t.Error(err)
		} else if run.TasksDone != run.Tasks || math.Abs(*run.Utilization-c.load) > c.within {
			t.Errorf("%s: %d of %d tasks are done, at a utilization of %v", c.workload, run.TasksDone, run.Tasks, *run.Utilization)
		}
	}
}

func TestTheLoadOfVMs(t *testing.T) {
	// The curve asks for 2 × (5 + 10) flop, and the other VM for one core for 5 s: 10 s of the host.
	const hosts = "platform: {hosts: [{name: h, cores: 2, speed: 2}]}\n"
	s, err := resolved(hosts + "workload: {offered_load: 0.25, vms: [{name: a, speed: 2, demand: {0: 0, 10: 1}, lifetime: 20}, {name: b, submit: 1, lifetime: 5}]}")
	if err != nil {
		t.Fatal(err)
	} else if got := s.Workload.VMs[1].Submit; got != 20 || s.Platform.Hosts()[1].VM.Submit != 20 {
		t.Errorf("the second VM comes at %v", got)
	}
	for workload, want := range map[string]string{
		"vms: [{name: v, lifetime: 5}], use: bag, interval: 1": `but "v" does not`,
		"vms: [{name: v}]": "has no lifetime",
		"tasks: [{id: t, work: 1, cores: 3}], jobs: 2, interval: 1": "nothing that the platform can run",
	} {
		if _, err := resolved(hosts + "workload: {offered_load: 1, " + workload + "}"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", workload, err)
		}
	}
}
