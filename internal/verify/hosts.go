package verify

import (
	"math"

	"github.com/gridloom/gridloom/traces"
)

// findSpan finds the first submit and the last finish, of tasks and transfers.
func (a *audit) findSpan() {
	a.begin = math.Inf(1)
	for _, j := range a.jobs {
		a.begin = min(a.begin, j.submit)
	}
	for _, t := range a.setup.Workload.Transfers {
		a.begin = min(a.begin, t.Start)
	}
	for i := range a.vms {
		a.begin = min(a.begin, a.vms[i].Submit)
	}
	if math.IsInf(a.begin, 1) {
		a.begin = 0
	}
	a.end = a.begin
	for _, at := range a.attempts {
		a.end = max(a.end, at.finish)
	}
	for _, t := range a.transfers {
		a.end = max(a.end, t.Finish)
	}
}

func plus(x, y *float64) *float64 {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	default:
		return new(*x + *y)
	}
}

func (h *host) kindInTable() string {
	switch {
	case h.VM != nil:
		return "vm"
	case h.Rental != nil:
		return "rented"
	default:
		return "physical"
	}
}

func (a *audit) checkHost(d *device, row *traces.Host) {
	h := &a.hosts[d.index]
	if orEmpty(row.Site) != h.Site || int(row.Cores) != h.Cores || int(row.FirstCore) != h.firstCore || row.Speed != h.Speed {
		a.report(Hosts, "host %q has site %q, cores %d, first_core %d and speed %v, but the platform says %q, %d, %d and %v",
			h.Name, orEmpty(row.Site), row.Cores, row.FirstCore, row.Speed, h.Site, h.Cores, h.firstCore, h.Speed)
	}
	if row.Kind != h.kindInTable() {
		a.report(Hosts, "host %q has kind %q, but is %s", h.Name, row.Kind, h.kindInTable())
	}
	if h.CarriesVMs { // its cost and the utilization follow from this
		h.carried.busyTime = h.carried.busy.nearest(row.BusyTime)
	}
	if want := h.busyTime(); differs(row.BusyTime, want, 0) {
		a.report(Hosts, "host %q has busy_time %v, but its tasks make it %v", h.Name, row.BusyTime, want)
	}
	h.settleBytes(row.Cost)
	if want := h.cost(); differsOrNull(row.Cost, want, 0) {
		a.reportSince(costsOfVMs.onlyIf(h.chargesVMs()), Hosts, "host %q has cost %s, but its tasks and transfers make it %s", h.Name, figure(row.Cost), figure(want))
	}
	a.checkBill(d.String(), bill{row.Energy, row.EnergyCompute, d.bill.data, row.EnergyIdle, charge{amount: row.EnergyCost}, charge{amount: row.Carbon}}, d.bill)
}
