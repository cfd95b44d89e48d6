package verify_test

import (
	"os"
	"testing"

	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// example simulates a scenario of the experiment package, with some more lines.
func example(t *testing.T, name, more string) func() *trace {
	text, err := os.ReadFile("../../experiment/testdata/" + name + ".yaml")
	must(t, err)
	return simulated(t, string(text)+more)
}

// endLease forges the end of a host's first lease, at 1 a second.
func endLease(host string, finish float64) func(*trace) {
	return func(tr *trace) { tr.vmRow(host, 0).Finish, tr.vmRow(host, 0).Cost = &finish, &finish }
}

func TestForgedLeasesThroughFailures(t *testing.T) {
	catchAll(t, example(t, "cloud/dead-lease", ""), []forgery{
		{verify.Leases, "from 0 to 3000, through a failure", func(tr *trace) {
			lease := tr.vmRow("first", 0)
			lease.Finish, lease.Cost, lease.Status = new(3000.0), new(3.0), traces.StayDone
		}},
	})
	catchAll(t, example(t, "cloud/second-lease", ""), []forgery{
		{verify.Leases, "from 120 to 360, through a failure", func(tr *trace) { tr.vmRow("vm", 1).Submit, tr.vmRow("vm", 1).Start = 120, new(120.0) }},
	})
}

func TestForgedLeasesThatLeaveOutputsBehind(t *testing.T) {
	catchAll(t, example(t, "cloud/lease-waits-for-outputs", "broker: olb"), []forgery{
		{verify.Leases, "ends at 10, but transfer", endLease("vm", 10)},
		{verify.Leases, "ends at 100, but transfer", endLease("vm", 100)},
		{verify.Leases, "ends at 119, but transfer", endLease("vm", 119)},
	})
	catchAll(t, example(t, "cloud/lease-waits-for-a-store", ""), []forgery{{verify.Leases, "lasts until 30", endLease("vm", 10)}})
	catchAll(t, example(t, "cloud/lease-waits-for-stage-out", ""), []forgery{{verify.Leases, "lasts until 35", endLease("vm", 10)}})
	catchAll(t, example(t, "cloud/lease-fails-while-sending", "recovery: {data: kept}"), []forgery{
		{verify.Leases, "ends at 20, but transfer", func(tr *trace) { tr.vmRow("vm", 0).Status = traces.StayDone }},
	})
}

// scaleBudget changes the budget of a job of one task, by its number, after the run.
func (tr *trace) scaleBudget(t *testing.T, number int, factor float64) {
	for job, err := range tr.setup.Workload.Jobs {
		must(t, err)
		if number == 0 {
			job.Tasks()[0].Terms.Budget *= factor
		}
		number--
	}
}

// Each job of these examples costs just its budget.
func TestForgedBudgetsWithRentAndVMs(t *testing.T) {
	for name, jobs := range map[string]int{"rent-shared": 2, "rent-of-a-boot": 2, "rent-after-the-last-task": 1, "budgets-in-vms": 2} {
		t.Run(name, func(t *testing.T) {
			honest := example(t, "cloud/"+name, "")
			for job := range jobs {
				catchAll(t, honest, []forgery{{verify.Figures, "budgets_exceeded is 0, but the detail tables make it 1", func(tr *trace) { tr.scaleBudget(t, job, 0.9999) }}})
			}
			tr := honest()
			for job := range jobs {
				tr.scaleBudget(t, job, 1.0001)
			}
			*tr.BudgetsExceeded = 1
			expect(t, tr.audit(), verify.Figures, "budgets_exceeded is 1, but the detail tables make it 0")
		})
	}
}

func TestForgedTransferPricesOfVMs(t *testing.T) {
	catchAll(t, example(t, "cloud/vm-transfer-price", ""), []forgery{
		{verify.Hosts, `"p" has cost 0, but`, func(tr *trace) { tr.Hosts[0].Cost = new(0.0) }},
		{verify.Figures, "cost is 0, but", func(tr *trace) { tr.Hosts[0].Cost, tr.Cost = new(0.0), new(0.0) }},
	})
	catchAll(t, example(t, "cloud/vms-on-one-host", ""), []forgery{
		{verify.Hosts, `"p" has cost 0.4, but`, func(tr *trace) { tr.Hosts[0].Cost = new(0.4) }},
	})
}
