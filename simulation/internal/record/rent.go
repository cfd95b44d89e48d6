package record

import (
	"math"

	"github.com/gridloom/gridloom/entities"
)

// A rentSplit shares the price of one lease among the jobs that use it. Each billing period goes
// to them by their core-seconds in it. A period that none uses is added to the next that is
// used, or else to the last. A lease that has no periods counts as one.
//
// Only jobs with an account are told their shares. An event takes constant time, and the end of a period
// time linear in their attempts.
type rentSplit struct {
	since, period   float64 // period is +Inf if there are none
	terms           *entities.Rental
	settled, billed float64 // how many periods are over, and their price
	unpaid          float64 // the price of those of them that nobody has used yet

	total       coreUse
	users, last []*rentUser // of this period, and of the last that was used
	lastTotal   float64
}

// A coreUse is the core-seconds used in a period.
type coreUse struct {
	cores         int
	asOf, seconds float64
}

func (u *coreUse) change(now float64, cores int) {
	u.seconds, u.asOf, u.cores = u.seconds+float64(float64(u.cores)*max(0, now-u.asOf)), now, u.cores+cores
}

type rentUser struct {
	coreUse
	lastSeconds float64
	pay         func(amount float64)
	paid        func() // or nil; is told when it has paid all
	periods     int    // of the two that may still be charged, those that list it
}

// dismiss takes users off a period for which they will not be charged again.
func dismiss(users []*rentUser) {
	for _, u := range users {
		if u.periods--; u.periods == 0 && u.paid != nil {
			u.paid()
		}
	}
}

// sliver is the part of a period that is taken for rounding, and not for use.
const sliver = 1e-9

func newRentSplit(since float64, terms *entities.Rental) *rentSplit {
	if terms.Billing == 0 {
		return &rentSplit{since: since, period: math.Inf(1)}
	}
	return &rentSplit{since: since, period: terms.Billing, terms: terms}
}

// join notes that an attempt takes cores. It returns nil if there is nobody to pay.
func (s *rentSplit) join(now float64, cores int, pay func(float64)) *rentUser {
	s.advance(now)
	s.total.change(now, cores)
	if pay == nil {
		return nil
	}
	u := &rentUser{coreUse: coreUse{cores: cores, asOf: now}, pay: pay, periods: 1}
	s.users = append(s.users, u)
	return u
}

func (s *rentSplit) leave(now float64, cores int, u *rentUser) {
	s.advance(now)
	s.total.change(now, -cores)
	if u != nil {
		u.change(now, -cores)
	}
}

// advance settles the periods that are over. All but the first of them have the same users.
func (s *rentSplit) advance(now float64) {
	over := math.Ceil((now-s.since)/s.period-sliver) - 1
	for _, until := range [...]float64{s.settled + 1, over} {
		if s.settled < until && until <= over {
			price := s.terms.BillPeriods(s.since, s.settled, until)
			s.settle(s.since+float64(until*s.period), price)
			s.settled, s.billed = until, s.billed+price
		}
	}
}

func (s *rentSplit) settle(end, price float64) {
	s.unpaid += price
	s.total.change(end, 0)
	used := s.total.seconds > 0 && (math.IsInf(s.period, 1) || s.total.seconds > 2*sliver*s.period)
	users, over := s.users, s.users
	if used {
		over, s.last, s.lastTotal = s.last, s.users, s.total.seconds
	}
	s.users, s.total.seconds = nil, 0
	for _, u := range users {
		u.change(end, 0)
		if used {
			u.lastSeconds = u.seconds
		}
		u.seconds = 0
		if u.cores > 0 {
			s.users, u.periods = append(s.users, u), u.periods+1
		}
	}
	if used {
		s.charge()
	}
	dismiss(over)
}

func (s *rentSplit) charge() {
	for _, u := range s.last {
		u.pay(s.unpaid * (u.lastSeconds / s.lastTotal))
	}
	s.unpaid = 0
}

// close settles the rest of a lease that has cost so much in all.
func (s *rentSplit) close(now, cost float64) {
	s.advance(now)
	s.settle(now, max(0, cost-s.billed))
	s.charge()
	dismiss(s.last)
	dismiss(s.users)
}
