package entities

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/power"
)

// A Rental is the terms of a host that is a VM rented from a provider. It costs nothing
// while it is off. If the host has a [Host.State], it is a spot VM, which is revoked when that is 0.
type Rental struct {
	Type    string
	Price   float64       // per hour, from when it is asked for
	Prices  *power.Series // in place of Price, if that changes; a billing period costs the price at its start
	Billing float64       // each period that is begun is paid in full; 0 pays by the second and less
	Notice  float64       // how long before a revocation brokers are told
}

func (r *Rental) check() error {
	least := r.Price
	if r.Prices != nil {
		least, _ = r.Prices.Range()
	}
	if !isAmount(least) || !isAmount(r.Billing) || !isAmount(r.Notice) {
		return errors.New("a rented host's price, billing period and notice must be finite and not negative")
	}
	return nil
}

const periodRounding = 1e-9 // of a count of periods that is whole on paper

// Paid returns the seconds that a lease of so many is billed as.
func (r *Rental) Paid(seconds float64) float64 {
	if r.Billing == 0 {
		return seconds
	}
	return max(1, math.Ceil(seconds/r.Billing-periodRounding)) * r.Billing
}

// Cost returns what a lease of so many seconds costs at Price.
func (r *Rental) Cost(seconds float64) float64 { return r.Paid(seconds) * r.Price / 3600 }

// At returns the terms with the price of a time, as if that never changed.
func (r *Rental) At(time float64) Rental {
	terms := *r
	if r.Prices != nil {
		terms.Price, terms.Prices = r.Prices.At(time), nil
	}
	return terms
}

// Bill returns what a lease costs.
func (r *Rental) Bill(start, finish float64) float64 {
	switch {
	case r.Prices == nil:
		return r.Cost(finish - start)
	case r.Billing == 0:
		return r.Prices.Integral(start, finish) / 3600
	default:
		return r.BillPeriods(start, 0, math.Round(r.Paid(finish-start)/r.Billing))
	}
}

// BillPeriods returns what the periods of a lease cost, from the first up to the end, which count from 0. It takes
// time in proportion to the prices that they meet.
func (r *Rental) BillPeriods(start, first, end float64) (cost float64) {
	if r.Prices == nil {
		return (end - first) * (r.Billing * r.Price / 3600)
	}
	for first < end {
		begins := start + float64((first+periodRounding)*r.Billing)
		next := min(end, max(first+1, math.Ceil((r.Prices.Next(begins)-start)/r.Billing-periodRounding)))
		cost, first = cost+float64((next-first)*(r.Billing*r.Prices.At(begins)/3600)), next
	}
	return cost
}
