package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/traces"
)

// A bound is the range in which a column of the runs table must lie, unless null.
type bound struct {
	column      string
	value       *float64
	least, most float64
}

// checkPossible checks what the runs row and the scenario show without the detail.
func (a *audit) checkPossible(m *traces.Metrics) {
	if m.Tasks != int64(a.taskCount) {
		a.report(Accounting, "tasks is %d, but the workload has %d", m.Tasks, a.taskCount)
	}
	unlimited, tasks := math.Inf(1), float64(a.taskCount)
	slack, mostCutShort := a.makespanSlack(m.Makespan), 0.0
	if a.setup.Disruptions.Any() || len(a.setup.Workload.VMs) > 0 {
		mostCutShort = unlimited
	}
	mostRent := *cmp.Or(m.Cost, new(0.0))
	if m.JobsSold != nil { // a site may sell at a loss
		mostRent = unlimited
	}
	for _, b := range []bound{
		{"tasks_done", asFloat(&m.TasksDone), 0, tasks},
		{"deadlines_missed", asFloat(m.DeadlinesMissed), 0, tasks},
		{"budgets_exceeded", asFloat(m.BudgetsExceeded), 0, float64(len(a.jobs))},
		{"attempts_failed", asFloat(&m.AttemptsFailed), 0, mostCutShort},
		{"preemptions", asFloat(m.Preemptions), 0, unlimited},
		{"store_utilization", m.StoreUtilization, 0, 1},
		{"hosts_used", asFloat(&m.HostsUsed), min(1, float64(m.TasksDone)), float64(len(a.hosts))},
		{"makespan", &m.Makespan, 0, unlimited},
		{"planned_makespan", m.PlannedMakespan, 0, unlimited},
		{"speedup", m.Speedup, 0, unlimited},
		{"utilization", m.Utilization, 0, 1},
		{"max_wait", m.MaxWait, 0, m.Makespan},
		{"mean_wait", m.MeanWait, 0, *cmp.Or(m.MaxWait, &m.Makespan)},
		{"mean_turnaround", m.MeanTurnaround, *cmp.Or(m.MeanWait, new(0.0)), m.Makespan},
		{"mean_bounded_slowdown", m.MeanBoundedSlowdown, 1, unlimited},
		{"bytes_moved", &m.BytesMoved, 0, unlimited},
		{"transfer_time", &m.TransferTime, 0, unlimited},
		{"cost", m.Cost, 0, unlimited},
		{"rental_cost", m.RentalCost, 0, mostRent},
		{"vms_rejected", asFloat(m.VMsRejected), 0, float64(len(a.setup.Workload.VMs))},
		{"slatah", m.SLATAH, 0, 1},
		{"pdm", m.PDM, 0, 1},
		{"demand_served", m.DemandServed, 0, 1},
	} {
		a.checkBound(Figures, b)
	}
	if m.LowerBound != nil && (!isAmount(*m.LowerBound) || exceeds(*m.LowerBound, m.Makespan, slack)) {
		a.report(Figures, "makespan is %v, but lower_bound is %v", m.Makespan, *m.LowerBound)
	}
	if m.SLR != nil && (!isAmount(*m.SLR) || m.Makespan > 0 && exceeds(m.Makespan / *m.SLR, m.Makespan, slack)) {
		a.report(Figures, "slr is %v, but no schedule is shorter than its critical path", *m.SLR)
	}
	a.checkEfficiency(m)
	a.checkEnergyPossible(m)
	a.checkAccountsPossible(m)
}

func (a *audit) checkEfficiency(m *traces.Metrics) {
	cores := 0
	for i := range a.hosts {
		if !a.hosts[i].CarriesVMs {
			cores += a.hosts[i].Cores
		}
	}
	var want *float64
	if m.Speedup != nil {
		want = new(*m.Speedup / float64(cores))
	}
	if differsOrNull(m.Efficiency, want, 0) {
		a.report(Figures, "efficiency is %s, but speedup is %s on %d cores", figure(m.Efficiency), figure(m.Speedup), cores)
	}
}

// makespanSlack is how much shorter than on paper the clock's rounding can make a run.
func (a *audit) makespanSlack(makespan float64) float64 {
	lastSubmit := 0.0
	if n := len(a.jobs); n > 0 {
		lastSubmit = a.jobs[n-1].Submit()
	}
	return clockSlack(lastSubmit+makespan, a.taskCount)
}

func (a *audit) checkBound(rule Rule, b bound) {
	if b.value != nil && (!isAmount(*b.value) || exceeds(b.least, *b.value, 0) || exceeds(*b.value, b.most, 0)) {
		a.report(rule, "%s is %v, but must be from %v to %v", b.column, *b.value, b.least, b.most)
	}
}

// wattsPossible returns the least and the most that a device with power can draw.
func (a *audit) wattsPossible(d *device) doubt {
	var watts []float64
	add := func(curve *power.Curve) { watts = append(append(watts, curve.Idle), curve.Loaded...) }
	if d.isStore {
		add(a.storeAt(d).Power)
		return doubt{slices.Min(watts), slices.Max(watts)}
	}
	h := &a.hosts[d.index]
	for state := range h.NumPStates() {
		add(h.PState(state).Power)
	}
	for _, rest := range [...]*power.Rest{h.Off, h.Sleep} {
		if rest != nil {
			watts = append(watts, rest.Watts, rest.Enter.Watts(), rest.Leave.Watts())
		}
	}
	if len(a.setup.Disruptions.Failures) > 0 {
		watts = append(watts, 0)
	}
	return doubt{slices.Min(watts), slices.Max(watts)}
}

func (a *audit) checkEnergyPossible(m *traces.Metrics) {
	var watts doubt
	var metered bool
	for d := range a.devices {
		if d.metered {
			own := a.wattsPossible(d)
			watts, metered = doubt{watts.least + own.least, watts.most + own.most}, true
		}
	}
	if (m.Energy != nil) != metered {
		a.report(Energy, "energy is %s, but is null exactly when no device has power", figure(m.Energy))
	}
	a.checkBound(Energy, bound{"energy", m.Energy, watts.least * m.Makespan, watts.most * m.Makespan})
	sum := plus(plus(m.EnergyCompute, m.EnergyData), m.EnergyIdle)
	isSound := !differsOrNull(m.Energy, sum, 0)
	for _, part := range []*float64{m.EnergyCompute, m.EnergyData, m.EnergyIdle} {
		isSound = isSound && (part == nil) == (sum == nil) && (part == nil || *part >= -relativeSlack**sum)
	}
	if !isSound {
		a.report(Energy, "energy is %s, but its parts are %s computing, %s data and %s idle",
			figure(m.Energy), figure(m.EnergyCompute), figure(m.EnergyData), figure(m.EnergyIdle))
	}
}
