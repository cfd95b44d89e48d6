package grid

import (
	"math"

	"github.com/gridloom/gridloom/brokers"
)

// The kinds of auction.
const (
	firstPrice  = "first-price"
	secondPrice = "second-price"
	english     = "english"
	dutch       = "dutch"
	double      = "double"
)

// clearingPrice returns what the winner is paid, given its bid and the next lowest. That and the reserve price are +Inf if there is none.
//
// The clock auctions need no rounds, as each site acts on one limit. The English clock falls, and stops at the last price at which
// the winner still has a rival. The Dutch clock rises, and stops at the first that the winner accepts.
func clearingPrice(kind string, lowest, second, reserve, increment float64) float64 {
	price := lowest
	switch kind {
	case secondPrice:
		price = second
	case english:
		price = onClock(second, increment)
	case dutch:
		price = onClock(lowest, increment)
	case double:
		price = lowest + (reserve-lowest)/2
	}
	if price = min(price, reserve); math.IsInf(price, 1) { // nothing bounds it but the winner's own bid
		return lowest
	}
	return price
}

// onClock returns the least price of a clock that is not below a limit. Those are 0 and the whole powers of 1 + increment,
// so a step is as fine for a cheap job as for a dear one.
func onClock(limit, increment float64) float64 {
	if limit == 0 || math.IsInf(limit, 1) {
		return limit
	}
	step := math.Log1p(increment)
	const rounding = 1e-6 // of a step
	return max(limit, brokers.Rounded(math.Exp(step*math.Ceil(math.Log(limit)/step-rounding))))
}
