package verify_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
)

// At time 0, a and b share GPU 0 of h1, and c has GPU 1. The wide task follows them.
const withGPUs = `
platform: {hosts: [{name: h, count: 2, cores: 8, resources: {gpu: 2, licence: 3}}, {name: bare}]}
workload:
  tasks:
    - {id: a, work: 10Gf, host: h1, resources: {gpu: 0.6}, priority: 2}
    - {id: b, work: 10Gf, host: h1, resources: {gpu: 0.4}}
    - {id: c, work: 10Gf, host: h1, resources: {gpu: 0.6}}
    - {id: wide, work: 10Gf, hosts: [h1, h2], resources: {gpu: 2, licence: 1}}
    - {id: greedy, work: 1Gf, resources: {gpu: 3}}`

func TestForgedResources(t *testing.T) {
	units := func(task, cell string) func(*trace) {
		return func(tr *trace) { tr.task(task).ResourceUnits = &cell }
	}
	catchAll(t, simulated(t, withGPUs), []forgery{
		{verify.Resources, `unit 0 of gpu on host "h1" is held 1.6`, units("c", "gpu:0")},
		{verify.Resources, "do not name so many", units("c", "gpu:2")},
		{verify.Resources, "do not name so many", units("wide", "gpu:0-1 licence:0;gpu:1 licence:0")},
		{verify.Resources, "each of its 2 hosts", units("wide", "gpu:0-1 licence:0")},
		{verify.Resources, "asks only for", units("a", "gpu:0 licence:0")},
		{verify.Resources, "do not name so many", func(tr *trace) { tr.task("a").ResourceUnits = nil }},
		{verify.Resources, "its task asks for", func(tr *trace) { tr.task("a").Resources = new("gpu:0.5") }},
		{verify.Resources, "times over", func(tr *trace) { *tr.task("wide").Start, *tr.task("wide").Finish = 9, 19 }},
		{verify.Placement, "enough gpu", func(tr *trace) { tr.setup.Platform.Hosts()[1].Resources = nil }},
		{verify.Accounting, "priority", func(tr *trace) { tr.task("a").Priority = nil }},
		{verify.Figures, "gpu_utilization", func(tr *trace) { tr.Own["gpu_utilization"] += 1e-4 }},
		{verify.Figures, "licence_utilization", func(tr *trace) { delete(tr.Own, "licence_utilization") }},
	})
}

func TestForgedResourcesOfVMs(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: h, cores: 8, resources: {gpu: 2}}]}
workload: {vms: [{name: v, count: 2, speed: 1, demand: 1, lifetime: 5, resources: {gpu: 1}}]}`), []forgery{
		{verify.Resources, "its VMs hold 3", func(tr *trace) {
			vm := &tr.setup.Workload.VMs[1]
			vm.Resources = vm.Resources.Plus(vm.Resources, +1)
		}},
	})
}
