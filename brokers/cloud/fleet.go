package cloud

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A fleet is what there is to run tasks on.
type fleet struct{ cores, busy, vms int }

// survey also hides the hosts that are not rented.
func survey(view *brokers.View) (have fleet) {
	for host := range view.Hosts() {
		_, rentable := host.Rental()
		if _, leased := host.Lease(); rentable && !leased && host.Load() == 0 {
			view.Withhold(host, true)
		}
		if host.Up() {
			have.busy += min(host.Load(), host.Cores())
			have.cores += host.Cores()
			if rentable {
				have.vms++
			}
		}
	}
	return have
}

func anyFailed(view *brokers.View) bool {
	for host := range view.Hosts() {
		if host.Failed() {
			return true
		}
	}
	return false
}

func isSpare(host brokers.Host) bool {
	_, rentable := host.Rental()
	return rentable && !host.Up() && !host.Failed()
}

// needsNoSpare reports true only if firstSpareFor would find none: all the task's eligible hosts are up.
func needsNoSpare(task brokers.Task) bool {
	return !task.MultiHost() && !task.Distinct() && task.RunsOnHostsUp()
}

func firstSpareFor(view *brokers.View, task brokers.Task) (lead brokers.Host, needed bool) {
	for host := range view.Eligible(task) {
		if host.Up() && !task.MultiHost() {
			break
		}
		if slices.ContainsFunc(view.SharesFrom(task, host), func(s brokers.Share) bool { return isSpare(s.Host) }) {
			return host, true
		} else if host.Up() {
			break
		}
	}
	return lead, false
}

func anyTooSlow(view *brokers.View, task brokers.Task) bool {
	if math.IsInf(task.Walltime(), 1) {
		return false
	}
	for host := range view.Hosts() {
		if task.TooSlow(host) {
			return true
		}
	}
	return false
}

// sparesInTime returns the first spare hosts with which some site could run a task within its walltime.
// It returns none if one can already, or none could.
func sparesInTime(view *brokers.View, task brokers.Task, rentable []brokers.Host) []brokers.Host {
	have, spares := make([]int, view.NumSites()), make([][]brokers.Host, view.NumSites())
	named := slices.Collect(task.NamedHosts())
	completes := func(host brokers.Host) bool {
		if task.TooSlow(host) || math.IsInf(task.EstimateIfUp(host), 1) || named != nil && !slices.Contains(named, host) && !task.MultiHost() {
			return false
		}
		site, cores := host.SiteIndex(), task.Cores()
		if task.Spread() {
			cores = host.Cores()
		}
		have[site] += cores
		if !host.Up() {
			spares[site] = append(spares[site], host)
		}
		return have[site] >= task.Cores()*task.Nodes()
	}
	for host := range view.Hosts() {
		if host.Up() && completes(host) {
			return nil
		}
	}
	for _, host := range rentable {
		if isSpare(host) && completes(host) {
			return spares[host.SiteIndex()]
		}
	}
	return nil
}
