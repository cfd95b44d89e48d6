package verify_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// vmRow returns a VM's row of that number, from 0.
func (tr *trace) vmRow(name string, number int) *traces.VM {
	for i := range tr.VMs {
		if tr.VMs[i].VM == name {
			if number--; number < 0 {
				return &tr.VMs[i]
			}
		}
	}
	return nil
}

func (tr *trace) busySpan(host string) *traces.Power {
	return &tr.Power[slices.IndexFunc(tr.Power, func(row traces.Power) bool { return row.Device == host && row.State == "busy" })]
}

// meddled runs a scenario under round robin, and does something once to the first VM on the first host.
func meddled(t *testing.T, text string, act func(*brokers.View, brokers.VM)) *trace {
	meddler := brokers.Define("meddler", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		tasks, isDone := runtest.BuiltIn(t, "round-robin"), false
		return brokers.Func(func(view *brokers.View) error {
			if vms := slices.Collect(view.Host(0).VMs()); !isDone && len(vms) > 0 && vms[0].Running() {
				act(view, vms[0])
				isDone = true
			}
			return tasks.Decide(view)
		}), nil
	})
	return simulate(t, text+"\nbroker: meddler", meddler)
}

func TestTheCloudExamplesVerify(t *testing.T) {
	files, err := filepath.Glob("../../experiment/testdata/cloud/*.yaml")
	must(t, err)
	if len(files) == 0 {
		t.Fatal("there are no examples")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		must(t, err)
		if found := simulate(t, string(text)).audit(); len(found) > 0 {
			t.Errorf("%s: %v", file, found)
		}
	}
}

const crowded = `
platform:
  hosts:
    - {name: h, speed: 10, memory: 10, price: 1, power: {watts: [10, 20, 30, 50, 100]}}
    - {name: spare, speed: 10, memory: 5, power: {idle: 1, busy: 2}, off: {enter_time: 1, leave_time: 1, after: 5}}
workload:
  vms:
    - {name: a, speed: 10, memory: 6, host: h, demand: {0: 0, 100: 1}}
    - {name: b, speed: 10, memory: 4, host: h, demand: 0.5, lifetime: 100, boot: 2}
    - {name: huge, speed: 1, memory: 11, demand: 1, lifetime: 1}`

func TestForgedStaysAndShares(t *testing.T) {
	catchAll(t, simulated(t, crowded), []forgery{
		{verify.Accounting, `VM "huge" has no row`, func(tr *trace) { tr.vmRow("huge", 0).VM = "a" }},
		{verify.Accounting, "neither in the workload", func(tr *trace) { tr.vmRow("a", 0).VM = "c" }},
		{verify.Stays, "its lifetime is 100", func(tr *trace) { *tr.vmRow("a", 0).Finish = 99 }},
		{verify.Stays, "boots for 2 s", func(tr *trace) { tr.vmRow("b", 0).Start = new(1.0) }},
		{verify.Stays, "lacks the memory", func(tr *trace) { tr.vmRow("a", 0).Host = new("spare") }},
		{verify.Stays, `must be on host "h"`, func(tr *trace) { tr.vmRow("b", 0).Host = new("spare") }},
		{verify.Modes, "but has a VM then", func(tr *trace) { tr.vmRow("b", 0).Host = new("spare") }},
		{verify.Failures, "does not fail then", func(tr *trace) { tr.vmRow("a", 0).Status = traces.StayFailed }},
		{verify.Memory, "its VMs hold 11", func(tr *trace) { tr.setup.Workload.VMs[1].Memory = 5 }},
		{verify.CPU, "has work_demanded 501", func(tr *trace) { *tr.vmRow("a", 0).WorkDemanded++ }},
		{verify.CPU, "but its share is", func(tr *trace) { *tr.vmRow("a", 0).WorkServed -= 1e-4; *tr.vmRow("b", 0).WorkServed += 1e-4 }},
		{verify.CPU, "its capacity", func(tr *trace) { *tr.vmRow("a", 0).WorkServed = 500 }},
		{verify.Energy, "its VMs make that", func(tr *trace) { tr.busySpan("h").Watts += 1e-4 }},
		{verify.Energy, "its VMs make its load", func(tr *trace) { tr.busySpan("h").State = "idle" }},
		{verify.Hosts, "busy_time", func(tr *trace) { tr.Hosts[0].BusyTime++ }},
		{verify.Hosts, "has kind", func(tr *trace) { tr.Hosts[0].Kind = "vm" }},
		{verify.Figures, "slatah", func(tr *trace) { *tr.SLATAH -= 1e-4 }},
		{verify.Figures, "demand_served", func(tr *trace) { *tr.DemandServed = 1 }},
		{verify.Figures, "shutdowns is 0", func(tr *trace) { *tr.Shutdowns = 0 }},
		{verify.Figures, "vms_rejected", func(tr *trace) { *tr.VMsRejected = 0 }},
	})
}

// Rounds of 100, 20, 4 and 0.8 bytes end at 10, 12, 12.4 and 12.48 s.
const migrating = `
platform:
  bandwidth: 10
  power: {idle: 1, busy: 2}
  hosts: [{name: from, speed: 10, memory: 100}, {name: to, speed: 20, memory: 150}]
workload:
  vms:
    - {name: v, memory: 100, dirty_rate: 2}
    - {name: other, memory: 50, host: to, speed: 1, demand: 0, lifetime: 5}
  tasks: [{id: t, work: 400}, {id: u, work: 1, stage_in: [{file: f, bytes: 1, home: from}], submit: 50}]`

func TestForgedMigrations(t *testing.T) {
	honest := func() *trace {
		return meddled(t, migrating, func(view *brokers.View, vm brokers.VM) { view.Migrate(vm, view.Host(1)) })
	}
	catchAll(t, honest, []forgery{
		{verify.Memory, `host "to" has 150 bytes, but at 0`, func(tr *trace) { tr.setup.Workload.VMs[1].Memory = 51 }},
		{verify.Migrations, "no last round", func(tr *trace) { tr.Transfers = tr.Transfers[4:] }},
		{verify.Migrations, "should move 100", func(tr *trace) { tr.Transfers[0].Bytes = 90 }},
		{verify.Migrations, "should move 20", func(tr *trace) { tr.Transfers[1].Bytes = 10 }},
		{verify.Migrations, "nothing called it off", func(tr *trace) { tr.Transfers = slices.Delete(tr.Transfers, 1, 2) }},
		{verify.Migrations, "does not run on that host", func(tr *trace) { tr.Transfers[0].Src = "to" }},
		{verify.Migrations, "need another", func(tr *trace) {
			tr.Transfers = slices.Delete(tr.Transfers, 2, 4)
			tr.vmRow("v", 0).Finish, tr.vmRow("v", 1).Start = new(12.0), new(12.0)
		}},
		{verify.Stays, "follows a migration", func(tr *trace) { tr.vmRow("v", 1).Start = new(13.0) }},
		{verify.CPU, "its migrations cost", func(tr *trace) { *tr.vmRow("v", 0).WorkLost++ }},
		{verify.Duration, `task "t" needs`, func(tr *trace) { tr.retime("t", 0, 20) }},
		{verify.Route, "its route is", func(tr *trace) { tr.transfer("f").Links = nil }},
		{verify.Figures, "migrations is 2", func(tr *trace) { *tr.Migrations++ }},
		{verify.Figures, "pdm", func(tr *trace) { *tr.PDM = 0 }},
	})
}

// The target fails at 5, halfway through the first round.
func TestForgedMigrationsThatAreCalledOff(t *testing.T) {
	honest := func() *trace {
		return meddled(t, migrating+"\nfailures: [{host: to, at: 5, repair: 1}]", func(view *brokers.View, vm brokers.VM) { view.Migrate(vm, view.Host(1)) })
	}
	catchAll(t, honest, []forgery{
		{verify.Migrations, "runs until 10, but the migration is called off at 5", func(tr *trace) { *tr.transfer("v") = ghostOf(tr.transfer("v"), 10) }},
		{verify.Migrations, "nothing called it off", func(tr *trace) { tr.cancel("v", 0, 4, 40) }},
		{verify.FairShare, "has 40 bytes, but its max-min fair rates move 50", func(tr *trace) { tr.cancel("v", 0, 5, 40) }},
	})
}

func TestForgedTasksOnVMs(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: h, speed: 10}]}
workload:
  vms: [{name: v, boot: 1}, {name: w, boot: 1, lifetime: 30}]
  tasks: [{id: a, work: 50, host: v}, {id: b, work: 500, host: w}]`), []forgery{
		{verify.Stays, "does not run all that time", func(tr *trace) { tr.retime("a", 0, 11) }},
		{verify.Stays, "none of its VMs ends then", func(tr *trace) { tr.retime("b", 1, 30) }},
		{verify.Stays, "stays until the run ends", func(tr *trace) { tr.vmRow("v", 0).Finish = new(20.0) }},
		{verify.Duration, "but gets 2.5 s", func(tr *trace) { tr.retime("a", 1, 6) }},
		{verify.Duration, "but gets 6 s", func(tr *trace) { tr.retime("a", 1, 13) }},
		{verify.Placement, "as it carries VMs", func(tr *trace) { tr.move("a", "h") }},
	})
}

func TestOnlyABrokerOfOnesOwnMayHaveSuspendedAVM(t *testing.T) {
	tr := meddled(t, crowded, func(view *brokers.View, vm brokers.VM) { view.Suspend(vm, true) })
	expectNone(t, tr.audit())
	*tr.vmRow("b", 0).WorkServed = 501
	expect(t, tr.audit(), verify.CPU, "its share is from 0 to 500")
	tr.setup = setUp(t, crowded)
	expect(t, tr.audit(), verify.CPU, "has work_served 0")
}

func TestForgedLeases(t *testing.T) {
	catchAll(t, simulated(t, `
platform: {hosts: [{name: r, speed: 1, rental: {price: 2, boot: 60}}]}
workload: {tasks: [{id: a, work: 100}, {id: b, work: 100, submit: 5000}]}`), []forgery{
		{verify.Leases, "not leased and booted", func(tr *trace) { tr.retime("a", 59, 159) }},
		{verify.Leases, `task "b" runs`, func(tr *trace) { tr.VMs = tr.VMs[:1] }},
		{verify.Leases, "but that costs 4", func(tr *trace) { tr.vmRow("r", 0).Finish = new(3601.0) }},
		{verify.Leases, "lasts until 5001", func(tr *trace) { tr.vmRow("r", 0).Finish = new(5001.0) }},
		{verify.Hosts, "has cost 3", func(tr *trace) { tr.Hosts[0].Cost = new(3.0) }},
		{verify.Figures, "rental_cost is 3", func(tr *trace) { tr.RentalCost = new(3.0) }},
		{verify.Figures, "cost is 5", func(tr *trace) { tr.Cost = new(5.0) }},
	})
}
