package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// A use is an attempt's hold on cores of a rented host.
type use struct {
	interval
	cores float64
	payer payer
}

// shareSlack is the doubt about a share of rent, which is a ratio of differences of times.
const shareSlack = 1e-6

// shareRent adds a lease's cost to the jobs that used it, in O(n log n) time in the uses.
func shareRent(lease *traces.VM, terms *entities.Rental, uses []use, costs map[payer]doubt) {
	if len(uses) == 0 || !isAmount(*lease.Cost) || *lease.Cost == 0 {
		return
	}
	b := billing{start: *lease.Start, period: *lease.Finish - *lease.Start, periods: 1, price: func(_, _ float64) float64 { return *lease.Cost }}
	var crumbs doubt // so few core-seconds in a period may be rounding, and not use
	if terms.Billing > 0 {
		b.period, b.periods = terms.Billing, periodsIn(*lease.Finish-b.start, terms.Billing, relativeSlack)
		b.price = func(first, end float64) float64 { // the last period has what is left, as rounding may or may not have begun it
			if end < b.periods {
				return priceOfPeriods(terms, b.start, first, end)
			}
			return max(0, *lease.Cost-priceOfPeriods(terms, b.start, 0, first))
		}
	}
	changes := make([]change, 0, 2*len(uses))
	for _, u := range uses {
		changes = append(changes, change{u.start, u.cores}, change{u.finish, -u.cores})
	}
	cores := newProfile(changes)
	for _, s := range cores {
		crumbs = doubt{relativeSlack / 2 * terms.Billing, max(crumbs.most, 4*relativeSlack*terms.Billing*s.level)}
	}
	if b.period == 0 || !isAmount(b.periods) {
		return
	}
	strict, lenient := b.rates(cores, crumbs.least), b.rates(cores, crumbs.most)
	for _, u := range uses {
		share := between(strict.area(u.start, u.finish), lenient.area(u.start, u.finish)).times(u.cores)
		slack := 1e-15 * u.cores * strict.area(0, u.finish) // an area is a difference of sums, which a period of little use makes large
		costs[u.payer] = costs[u.payer].plus(doubt{share.least*(1-shareSlack) - slack, share.most*(1+shareSlack) + slack})
	}
}

// A billing is the periods of a lease.
type billing struct {
	start, period, periods float64
	price                  func(first, end float64) float64 // of some of them
}

// rates returns what a core-second costs at each time, given the cores in use. A period with no more
// than a crumb of use is paid with the next that has more, or else with the last.
func (b billing) rates(cores profile, crumb float64) profile {
	// Periods far from any change of use are alike, and are taken as one block.
	cuts := []float64{0, b.periods}
	for _, s := range cores {
		at := math.Floor((s.from - b.start) / b.period)
		for near := -1.0; near <= 2; near++ {
			cuts = append(cuts, max(0, min(at+near, b.periods)))
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)

	type block struct {
		interval
		coreSeconds, first, end float64
	}
	var used []block
	var paid float64 // periods
	for i, end := range cuts[1:] {
		span := interval{b.start + cuts[i]*b.period, b.start + end*b.period}
		if coreSeconds := cores.area(span.start, span.finish); coreSeconds > crumb {
			used, paid = append(used, block{span, coreSeconds, paid, end}), end
		}
	}
	rates := profile{{}}
	for i, u := range used {
		if i == len(used)-1 {
			u.end = b.periods
		}
		rates = rates.set(u.start, b.price(u.first, u.end)/u.coreSeconds).set(u.finish, 0)
	}
	return rates
}
