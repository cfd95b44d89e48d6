package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

const (
	secondsPerHour = 3600
	bytesPerPrice  = 1e9
)

func (h *host) busyTime() (coreSeconds float64) {
	if h.CarriesVMs {
		return h.carried.busyTime
	}
	for i, s := range h.demand[:len(h.demand)-1] {
		coreSeconds += min(s.level, float64(h.Cores)) * (h.demand[i+1].from - s.from)
	}
	return coreSeconds
}

// charges returns what so many busy core-seconds and bytes cost, or nil if the host has no price.
func (h *host) charges(coreSeconds, bytes float64) (cost *float64) {
	if h.Price != nil {
		cost = new(coreSeconds * *h.Price / secondsPerHour)
	}
	if h.TransferPrice != nil {
		cost = plus(cost, new(bytes**h.TransferPrice/bytesPerPrice))
	}
	return cost
}

func (h *host) chargesVMs() bool { return h.CarriesVMs && h.TransferPrice != nil }

func (h *host) cost() *float64 { return plus(h.charges(h.busyTime(), h.billedBytes), h.rent()) }

// pricePerFlop returns what a host that carries VMs charges them at a time.
func (h *host) pricePerFlop(time float64) float64 {
	if h.Price == nil {
		return 0
	}
	return *h.Price / secondsPerHour / h.PState(int(h.tracks[0].from(time)[0].PState)).Speed
}

// findPaidBytes works out the price of each transfer, and the bytes for which each host charges.
// Where it is open which host carried a VM, each that may have done so may charge.
func (a *audit) findPaidBytes() {
	if !slices.ContainsFunc(a.setup.Platform.Hosts(), func(h entities.Host) bool { return h.TransferPrice != nil }) {
		return
	}
	for _, t := range a.transfers {
		pairs := [][2]int{{t.sender.index, t.receiver.index}}
		for ends := range a.possibleEnds(t) {
			pairs = append(pairs, ends)
		}
		t.price = doubt{math.Inf(1), 0}
		charging := map[*host]int{} // in so many of the pairs
		for _, ends := range pairs {
			var price float64
			for _, end := range ends {
				if end < len(a.hosts) && ends[0] != ends[1] && a.hosts[end].TransferPrice != nil {
					price += *a.hosts[end].charges(0, t.Bytes)
					charging[&a.hosts[end]]++
				}
			}
			t.price = doubt{min(t.price.least, price), max(t.price.most, price)}
		}
		for h, count := range charging {
			h.paidBytes.most += t.Bytes
			if count == len(pairs) {
				h.paidBytes.least += t.Bytes
			}
		}
	}
}

// settleBytes takes, of the bytes for which the host may have charged, those that best explain its row's cost.
func (h *host) settleBytes(cost *float64) {
	h.billedBytes = h.paidBytes.least
	if cost != nil && h.paidBytes.least < h.paidBytes.most && *h.TransferPrice > 0 {
		h.billedBytes = h.paidBytes.nearest(h.billedBytes + (*cost-*h.cost()) / *h.TransferPrice * bytesPerPrice)
	}
}

// checkBudgets counts the jobs that cost more than their budgets.
func (a *audit) checkBudgets(got *traces.Metrics) {
	budgets := map[*job]float64{}
	for t := range a.allTasks {
		if budget := t.TermsOrNone().Budget; budget > 0 {
			budgets[t.job] += budget
		}
	}
	if len(budgets) == 0 || got.BudgetsExceeded == nil {
		a.compareCount("budgets_exceeded", got.BudgetsExceeded, onlyIf(len(budgets) > 0, int64(len(budgets))))
		return
	}
	costs := a.costsByJob()
	var exceeded doubt
	for j, budget := range budgets {
		if exceeds(costs[j].least, budget, relativeSlack*budget) {
			exceeded.least++
		}
		if costs[j].most > budget {
			exceeded.most++
		}
	}
	if !exceeded.admits(float64(*got.BudgetsExceeded), 0) {
		a.report(Figures, "budgets_exceeded is %d, but the detail tables make it %v", *got.BudgetsExceeded, exceeded.least)
	}
}

// listCosts returns the list prices of all that the jobs have used, by who bears them.
func (a *audit) listCosts() map[payer]doubt {
	costs, uses := map[payer]doubt{}, map[*traces.VM][]use{}
	for _, at := range a.attempts {
		p := a.payerAt(at.task.job, at.start)
		for _, s := range at.shares {
			costs[p] = costs[p].plus(s.host.coreCost(at.start, at.finish).times(float64(s.cores)))
			if lease := s.host.leaseOf(at); lease != nil {
				uses[lease] = append(uses[lease], use{interval{at.start, at.finish}, float64(s.cores), p})
			}
		}
	}
	for _, t := range a.transfers {
		a.chargeTransfer(t, costs)
	}
	for i := range a.hosts {
		for _, lease := range a.hosts[i].leases {
			shareRent(lease, a.hosts[i].Rental, uses[lease], costs)
		}
	}
	return costs
}

// coreCost returns what a task pays from one time to another, for each core that it asks of the host.
func (h *host) coreCost(from, to float64) doubt {
	if h.vm != nil {
		slack := relativeSlack / 1000 * h.dearest.area(0, to) // both ends of an area are sums from the beginning
		return doubt{max(0, h.cheapest.area(from, to)-slack), h.dearest.area(from, to) + slack}
	}
	if h.Price == nil {
		return doubt{}
	}
	seconds, stages := to-from, 0
	if h.share != nil {
		seconds, stages = h.share.area(from, to), len(h.share.during(from, to))
	}
	slack := clockSlack(to, stages)
	return doubt{max(0, seconds-slack), seconds + slack}.times(*h.Price / secondsPerHour)
}
