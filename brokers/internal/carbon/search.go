package carbon

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// An option is pieces in which a task could run.
type option struct {
	pieces []piece // nil if there are none
	carbon float64
}

// An aim is what counts first in an option. The other breaks ties.
type aim bool

const (
	cleanest aim = false
	soonest  aim = true
)

// isWithin reports whether a time is no later than a limit, but for rounding.
func isWithin(time, limit float64) bool { return time <= limit+math.Abs(limit)*1e-12 }

func compareCarbon(a, b float64) int {
	if math.Abs(a-b) <= 1e-9*min(a, b) {
		return 0
	}
	return cmp.Compare(a, b)
}

func (o *option) isBeatenBy(carbon, finish float64, by aim) bool {
	if o.pieces == nil {
		return true
	}
	cleaner, sooner := compareCarbon(carbon, o.carbon), cmp.Compare(finish, o.pieces[len(o.pieces)-1].Finish)
	if by == soonest {
		return cmp.Or(sooner, cleaner) < 0
	}
	return cmp.Or(cleaner, sooner) < 0
}

// try takes an unbroken run from a start, if that ends by a limit and is better.
func (o *option) try(from *offer, start, limit float64, by aim) {
	finish := start + from.delay + from.length
	if !isWithin(finish, limit) {
		return
	}
	carbon := from.carbon(start+from.delay, finish)
	if finish = max(min(finish, limit), resource.EndOf(start, 0)); o.isBeatenBy(carbon, finish, by) {
		o.pieces, o.carbon = []piece{{brokers.Span{Start: start, Finish: finish}, from.shares}}, carbon
	}
}

// searchNow returns the best piece that begins now, or nil. For a task that is late, that is the one that ends first.
func (c *broker) searchNow(s *shifted) []piece {
	var best option
	now, by := c.view.Now(), aim(!math.IsInf(s.due, 1))
	// A full host is passed over only if something of ours is booked on it, whose end will bring a turn.
	for _, o := range c.offers(s, func(lead brokers.Host) bool { return lead.FreeCores() > 0 || len(c.bookings[lead.Index()]) == 0 }) {
		run := brokers.Span{Start: now, Finish: resource.EndOf(now+o.delay, o.length)}
		if free := c.bookings.gaps(s.task, o.shares, run); free != nil && free[0].Start == now {
			best.try(&o, now, free[0].Finish, by)
		}
	}
	return best.pieces
}

// latestStart returns the last time at which a task would keep its deadline, if nothing were booked.
func (c *broker) latestStart(s *shifted) float64 {
	latest := math.Inf(-1)
	for _, o := range c.offers(s, anyLead) {
		latest = max(latest, o.due-o.delay-o.length)
	}
	return latest
}

// search returns the best pieces in which a task keeps its deadline, or nil.
func (c *broker) search(s *shifted, by aim) []piece {
	var (
		best             option
		divisible, empty []*offer
	)
	offers := c.offers(s, anyLead)
	for i := range offers {
		o := &offers[i]
		if slices.ContainsFunc(empty, o.isLike) { // it can do no better
			continue
		}
		window := brokers.Span{Start: c.view.Now(), Finish: o.due}
		if o.free = c.bookings.gaps(s.task, o.shares, window); o.free != nil && o.free[0] == window {
			empty = append(empty, o)
		}
		best.tryWhole(o, by)
		if c.Interrupt && o.stays && o.draws != nil && o.free != nil && o.length > 0 {
			divisible = append(divisible, o)
		}
	}
	if by == soonest && best.pieces != nil {
		return best.pieces
	}
	tryPieces := func(among []*offer) {
		// Pieces must be cleaner to be worth the interruptions.
		if split := c.split(among); split.pieces != nil && (best.pieces == nil || compareCarbon(split.carbon, best.carbon) < 0) {
			best = split
		}
	}
	for i := range divisible {
		tryPieces(divisible[i : i+1])
	}
	if len(divisible) > 1 {
		tryPieces(divisible)
	}
	return best.pieces
}

// tryWhole tries the unbroken runs of an offer. Carbon is piecewise linear in the start, so it is
// least where the run begins or ends with a gap or at a step of the forecast.
func (o *option) tryWhole(from *offer, by aim) {
	total := from.delay + from.length
	for _, gap := range from.free {
		if !isWithin(gap.Start+total, gap.Finish) {
			continue
		}
		o.try(from, gap.Start, gap.Finish, by)
		if by == soonest || !from.stays || from.draws == nil {
			return
		}
		for _, step := range append(from.steps(gap), gap.Finish) {
			o.try(from, max(gap.Start, step-total), gap.Finish, by)
			if start := step - from.delay; start > gap.Start && start < gap.Finish {
				o.try(from, start, gap.Finish, by)
			}
		}
	}
}
