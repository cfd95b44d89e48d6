package explain

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// A waiting answers what some attempts of a run waited for. It keeps what one question needs, so that the run need not.
type waiting struct {
	*history
	run       *Run
	decisions bool // it may use them
	lacks     *shortages
	crowds    map[*usage]map[float64][]Span // by need; made on demand
	shares    []timeline.Share              // of the attempt in hand
}

func (r *Run) waitingOf(waiters []*attempt, decisions bool) *waiting {
	return &waiting{history: r.history, run: r, decisions: decisions, lacks: r.history.shortagesFor(waiters), crowds: map[*usage]map[float64][]Span{}}
}

// waits splits a span before an attempt's start. Each instant goes to the first of these that holds: one of its
// inputs is under way; one of its hosts is down; it is being dispatched; one of its hosts lacks the cores, the memory
// or a resource, or is reserved; room is in doubt, which is an [OtherWait]; it is not placed; a host boots.
// To tell dispatch and placement takes the decisions table.
func (w *waiting) waits(a *attempt, from, to float64) []Span {
	if from >= to {
		return nil
	}
	w.shares = a.AppendShares(w.shares[:0])
	return w.waitsWith(a, from, to, w.lacks.appendAny(nil, w.shares, from, to))
}

// addWaits sums [waiting.waits]. For an attempt on one host it does not list the shortages, of which
// a long queue has many for each task. It takes them out of the causes that they outrank.
func (w *waiting) addWaits(sums seconds, a *attempt, from, to float64) {
	if from >= to {
		return
	} else if w.shares = a.AppendShares(w.shares[:0]); len(w.shares) > 1 {
		sums.add(w.waits(a, from, to)...)
		return
	}
	for _, span := range w.waitsWith(a, from, to, nil) {
		full := 0.0
		if span.Cause != Transfers && span.Cause != Repairs && span.Cause != Dispatch {
			full = w.lacks.within(w.shares[0], span.Start, span.Finish)
		}
		sums[Cores] += full
		sums[span.Cause] += span.Finish - span.Start - full
	}
}

func (w *waiting) waitsWith(a *attempt, from, to float64, full []Span) []Span {
	var moving, down, dispatch, unplaced, boots []Span
	for _, in := range w.inputs(a) {
		moving = append(moving, in.hops...)
	}
	barred := w.crowded(a, from, to)
	for _, s := range w.shares {
		if on := &w.hosts[s.Host]; on.outages != nil || on.boots != nil || on.reserved != nil {
			down, boots = append(down, between(on.outages, from, to)...), append(boots, between(on.boots, from, to)...)
			barred.addReservations(a, on.reserved)
		}
	}
	placed, known := from, false
	if w.decisions {
		placed, known = w.placed(a)
	}
	if known {
		unplaced = []Span{{Broker, from, placed}}
		if d, due := w.run.setup.Dispatch, max(a.Ready, placed); d.Startup+d.Lag() > 0 {
			dispatch = []Span{{Dispatch, due, max(due, a.task.job.submit+d.Startup) + d.Lag()}}
		}
	}
	for i := range barred.doubts { // which only clear the broker
		barred.doubts[i].Finish = min(barred.doubts[i].Finish, placed)
	}
	barred.doubts = slices.DeleteFunc(barred.doubts, func(s Span) bool { return s.Start >= s.Finish })
	return cover(from, to, moving, down, dispatch, full, barred.memory, barred.resources, barred.reservations, barred.doubts, unplaced, boots)
}

// obstacles are when something other than cores kept an attempt off its hosts, or may have.
type obstacles struct{ memory, resources, reservations, doubts []Span }

// addReservations adds the starts from which an attempt, or its walltime, would have met a reservation.
// One that it did not wait out may be its own, or have left it room.
func (o *obstacles) addReservations(a *attempt, reserved []Span) {
	for _, r := range reserved {
		if r.Start -= max(a.Finish-a.Start, a.walltime); r.Finish <= a.Start {
			o.reservations = append(o.reservations, r)
		} else {
			o.doubts = append(o.doubts, Span{OtherWait, r.Start, r.Finish})
		}
	}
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
