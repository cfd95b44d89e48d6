package verify

import (
	"math"

	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// checkCloudFigures works out the columns of VMs and rented hosts again.
func (a *audit) checkCloudFigures(got *traces.Metrics) {
	var rejected int64
	var demanded, served, lost float64
	for i := range a.vms {
		if a.vms[i].isRejected {
			rejected++
		}
		for _, s := range a.vms[i].vmStays {
			demanded, served, lost = demanded+*s.row.WorkDemanded, served+*s.row.WorkServed, lost+*s.row.WorkLost
		}
	}
	var rent *float64
	for i := range a.hosts {
		rent = plus(rent, a.hosts[i].rent())
	}
	hasVMs := len(a.vms) > 0
	a.compareCount("vms", got.VMs, onlyIf(hasVMs, a.vmsArrived()))
	a.compareCount("vms_rejected", got.VMsRejected, onlyIf(hasVMs, rejected))
	a.compareCount("migrations", got.Migrations, onlyIf(hasVMs, a.migrations))
	a.compare("pdm", got.PDM, onlyIf(demanded > 0, lost/demanded))
	a.compare("demand_served", got.DemandServed, onlyIf(demanded > 0, served/demanded))
	a.compare("rental_cost", got.RentalCost, rent)
	a.checkSLATAH(got.SLATAH)
	a.checkShutdowns(got.Shutdowns)
}

func (a *audit) checkSLATAH(got *float64) {
	var unmet, on doubt
	var slack float64
	for i := range a.hosts {
		if h := &a.hosts[i]; h.CarriesVMs {
			unmet, on = unmet.plus(h.carried.unmet), on.plus(a.timeOn(h))
			slack += clockSlack(a.end, 16*len(h.carried.loads))
		}
	}
	switch want := (doubt{(unmet.least - slack) / on.most, min(1, (unmet.most+slack)/on.least)}); {
	case got == nil && on.least == 0:
	case got == nil || on.most == 0 || !want.admits(*got, 0):
		a.report(Figures, "slatah is %s, but demand is unmet for %v of the %v s for which hosts are on", figure(got), unmet, on)
	}
}

// timeOn returns for how long a host was on. Without power rows, only its VMs show that.
func (a *audit) timeOn(h *host) doubt {
	if !h.metered {
		carries := h.sumOverVMs(func(*vm) float64 { return 1 }).mapped(func(vms float64) float64 { return min(1, vms) })
		return doubt{carries.area(a.begin, a.end), a.end - a.begin}
	}
	var seconds float64
	for _, span := range h.spans {
		if span.State == idle || span.State == busy {
			seconds += span.Finish - span.Start
		}
	}
	return doubt{seconds, seconds}
}

func (a *audit) checkShutdowns(got *int64) {
	var want doubt
	for i := range a.hosts {
		if h := &a.hosts[i]; h.Rental == nil && h.VM == nil && (h.Off != nil || h.Sleep != nil) {
			want = want.plus(h.shutdowns())
		}
	}
	if got == nil && len(a.vms) > 0 || got != nil && !want.admits(float64(*got), 0) {
		a.report(Figures, "shutdowns is %s, but the power table makes it %v", figure(asFloat(got)), want)
	}
}

// shutdowns counts how often the host began to rest. The rows hide a rest, or a time
// between two, that takes no time.
func (h *host) shutdowns() (count doubt) {
	before := mode{}
	if first := h.FirstMode(); first != power.On {
		before = mode{stage: resting, rest: h.Rest(first)}
	}
	for _, s := range h.spells() {
		isRepaired := before.stage == down || h.failsAt(s.start)
		if s.stage == entering || s.stage == resting && !isRepaired && (before.stage == on || before.stage == leaving || before.rest != s.rest) {
			count.least++
		}
		before = s.mode
	}
	hides := func(r *power.Rest) bool { return r != nil && (r.Enter.Seconds == 0 || r.Leave.Seconds == 0) }
	count.most = count.least
	if !h.metered || hides(h.Off) || hides(h.Sleep) || len(h.failures) > 0 {
		count.most = math.Inf(1)
	}
	return count
}
