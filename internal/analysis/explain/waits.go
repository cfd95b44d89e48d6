package explain

import (
	"cmp"
	"math"
	"slices"
)

// waits splits a span before an attempt's start. Each instant goes to the first of these that holds: one of its
// inputs is under way; one of its hosts is down; it is being dispatched; one of its hosts lacks the cores; one
// may lack the memory or a resource, or is reserved, which is an [OtherWait]; it is not placed. The third and the last need the decisions table.
func (h *history) waits(a *attempt, from, to float64) []Span {
	var previous []Span
	full := h.scratch[:0]
	for i := 0; i < len(a.shares) && from < to; i++ {
		s := a.shares[i]
		if own := between(s.host.shortageOf(s.cores).spans, from, to); !slices.Equal(own, previous) { // neighbours often serve the same tasks
			full, previous = append(full, own...), own
		}
	}
	h.scratch = full
	return h.waitsWith(a, from, to, full)
}

// addWaits sums [history.waits]. For an attempt on one host it does not list the shortages, of which
// a long queue has many for each task. They outrank only [Broker] and [OtherWait], so it takes them out of those.
func (h *history) addWaits(sums seconds, a *attempt, from, to float64) {
	if len(a.shares) > 1 {
		sums.add(h.waits(a, from, to)...)
		return
	}
	for _, span := range h.waitsWith(a, from, to, nil) {
		full := 0.0
		if s := a.shares[0]; span.Cause == Broker || span.Cause == OtherWait {
			full = s.host.shortageOf(s.cores).within(span.Start, span.Finish)
		}
		sums[Cores] += full
		sums[span.Cause] += span.Finish - span.Start - full
	}
}

func (h *history) waitsWith(a *attempt, from, to float64, full []Span) []Span {
	if from >= to {
		return nil
	}
	var moving, down, dispatch, barred, unplaced []Span
	for _, in := range h.inputs(a) {
		for _, hop := range in.hops {
			moving = append(moving, Span{Transfers, hop.start, hop.finish})
		}
	}
	for _, s := range a.shares {
		down = append(down, between(s.host.outages, from, to)...)
	}
	if placed, known := a.placed(); known {
		unplaced = []Span{{Broker, from, placed}}
		barred = append(a.crowded(from, min(to, placed)), a.reserved()...)
		if d, due := h.setup.Dispatch, max(a.ready, placed); d.Startup+d.Lag() > 0 {
			dispatch = []Span{{Dispatch, due, max(due, a.task.job.submit+d.Startup) + d.Lag()}}
		}
	}
	return cover(from, to, moving, down, dispatch, full, barred, unplaced)
}

// reserved returns the starts from which an attempt, or its walltime, would have met a reservation of its hosts.
func (a *attempt) reserved() (spans []Span) {
	for _, s := range a.shares {
		for _, r := range s.host.reserved {
			spans = append(spans, Span{OtherWait, r.Start - max(a.finish-a.start, a.walltime), r.Finish})
		}
	}
	return spans
}

// placed returns when the broker gave the attempt its lead.
func (a *attempt) placed() (time float64, known bool) {
	for _, p := range slices.Backward(a.task.placements) {
		if p.time <= a.start && p.lead == a.shares[0].host {
			return p.time, true
		}
	}
	return 0, false
}

// cover gives each instant of a span to the first layer that has it, and the rest to [OtherWait].
// The spans of a layer have one cause, and it sorts them.
func cover(from, to float64, layers ...[]Span) (spans []Span) {
	for _, layer := range layers {
		slices.SortFunc(layer, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	}
	for now := from; now < to; {
		next := Span{OtherWait, now, to}
		for i := range layers {
			for len(layers[i]) > 0 && layers[i][0].Finish <= now {
				layers[i] = layers[i][1:]
			}
			if len(layers[i]) == 0 {
				continue
			} else if first := layers[i][0]; first.Start <= now {
				next.Cause, next.Finish = first.Cause, min(next.Finish, first.Finish)
				break
			}
			next.Finish = min(next.Finish, layers[i][0].Start)
		}
		isRounding := next.Cause == OtherWait && next.Finish-now <= 1e-12*math.Abs(now)
		if last := len(spans) - 1; last >= 0 && (spans[last].Cause == next.Cause || isRounding) {
			spans[last].Finish = next.Finish
		} else {
			spans = append(spans, next)
		}
		now = next.Finish
	}
	return spans
}
