package verify

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// findOutages works out from the scenario when each host fails, and is down.
func (a *audit) findOutages() {
	fate := a.setup.Disruptions.Recovery.Data
	for _, failure := range a.setup.Disruptions.Failures {
		// The first one after the last finish counts too: a task that is given up then has no time in its row.
		for o := failure.Outages(a.begin); !math.IsInf(o.Down, 1) && (o.Down > a.end || a.spendStep()); o.Next() {
			loses := fate == entities.DataLost || fate == entities.DataUnreachable && math.IsInf(o.Up, 1)
			if loses {
				a.losses = append(a.losses, o.Down)
			}
			for _, i := range failure.Hosts {
				h := &a.hosts[i]
				if loses {
					h.losses = append(h.losses, o.Down)
				}
				if o.Down <= a.end {
					h.outages = append(h.outages, interval{o.Down, o.Up})
				}
			}
			if o.Down > a.end {
				break
			}
		}
	}
	for i := range a.hosts {
		h := &a.hosts[i]
		slices.SortFunc(h.outages, func(x, y interval) int { return cmp.Compare(x.start, y.start) })
		slices.Sort(h.losses)
		for _, o := range h.outages {
			h.failures = append(h.failures, o.start)
		}
		h.outages = joined(h.outages)
	}
	slices.Sort(a.losses)
}

// findUpsets finds the instants at which a task can lose its place without a row: failures,
// repairs, and the starts and ends of reservations.
func (a *audit) findUpsets() {
	for i := range a.hosts {
		a.upsets = append(a.upsets, a.hosts[i].failures...)
		for _, o := range a.hosts[i].outages {
			if isAmount(o.finish) {
				a.upsets = append(a.upsets, o.finish)
			}
		}
	}
	for _, r := range a.setup.Disruptions.Reservations {
		a.upsets = append(a.upsets, r.Start, r.Finish)
	}
	slices.Sort(a.upsets)
}

// isUpsetWithin reports whether a task may have lost its place between two times, or at either.
func (a *audit) isUpsetWithin(from, to float64) bool {
	return len(a.vms) > 0 || firstFrom(a.upsets, from) <= to || a.mayTakeBack()
}

// firstFrom returns the first of some rising times that is not before a time, or +Inf.
func firstFrom(times []float64, from float64) float64 {
	if i, _ := slices.BinarySearch(times, from); i < len(times) {
		return times[i]
	}
	return math.Inf(1)
}

func (h *host) failsAt(time float64) bool {
	_, found := slices.BinarySearch(h.failures, time)
	return found
}

// failuresAfter returns the instants of the host's later failures.
func (h *host) failuresAfter(time float64) []float64 {
	return h.failures[sort.Search(len(h.failures), func(i int) bool { return h.failures[i] > time }):]
}

// outageFrom returns the first outage that is not over at the time.
func (h *host) outageFrom(time float64) (_ interval, found bool) {
	if i := sort.Search(len(h.outages), func(i int) bool { return h.outages[i].finish > time }); i < len(h.outages) {
		return h.outages[i], true
	}
	return interval{}, false
}

func (a *audit) checkOutages(rows []traces.Outage) {
	type outage struct {
		host string
		interval
	}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row traces.Outage) bool { return row.Link != nil })
	listed := make(map[outage]int, len(rows))
	for _, row := range rows {
		listed[outage{row.Host, interval{row.Start, row.Finish}}]++
	}
	wanted := map[outage]bool{}
	for i := range a.hosts {
		for _, o := range a.hosts[i].outages {
			want := outage{a.hosts[i].Name, interval{max(o.start, a.begin), min(o.finish, a.end)}}
			if wanted[want] = want.start < want.finish; wanted[want] && listed[want] != 1 {
				a.report(Outages, "host %q is down from %v to %v, but %d rows say so", want.host, want.start, want.finish, listed[want])
			}
		}
	}
	for _, row := range rows {
		if !wanted[outage{row.Host, interval{row.Start, row.Finish}}] {
			a.report(Outages, "host %q has an outage from %v to %v, which is not one of the scenario", row.Host, row.Start, row.Finish)
		}
	}
}

// checkFailures checks that just the attempts that a failure meets are cut short by it.
func (a *audit) checkFailures(at *attempt) {
	isMet := false
	for _, s := range at.shares {
		h := s.host
		if o, found := h.outageFrom(at.start); found && o.start <= at.start {
			a.report(Failures, "%v starts at %v, but host %q is down from %v to %v", at, at.start, h.Name, o.start, o.finish)
		} else if later := h.failuresAfter(at.start); len(later) > 0 && later[0] < at.finish {
			a.report(Failures, "%v runs from %v to %v, through a failure of host %q at %v", at, at.start, at.finish, h.Name, later[0])
		}
		isMet = isMet || h.failsAt(at.finish)
	}
	if at.cause() == traces.CauseFailure && !isMet {
		a.report(Failures, "%v is cut short by a failure at %v, but none of its hosts fails then", at, at.finish)
	}
}
