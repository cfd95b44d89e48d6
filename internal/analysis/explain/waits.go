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
// inputs is under way; one of its hosts is down; it is being dispatched; one of its hosts lacks the cores; one
// may lack the memory or a resource, or is reserved, which is an [OtherWait]; it is not placed. The third and the last need the decisions table.
func (w *waiting) waits(a *attempt, from, to float64) []Span {
	if from >= to {
		return nil
	}
	w.shares = a.AppendShares(w.shares[:0])
	return w.waitsWith(a, from, to, w.lacks.appendAny(nil, w.shares, from, to))
}

// addWaits sums [waiting.waits]. For an attempt on one host it does not list the shortages, of which
// a long queue has many for each task. They outrank only [Broker] and [OtherWait], so it takes them out of those.
func (w *waiting) addWaits(sums seconds, a *attempt, from, to float64) {
	if from >= to {
		return
	} else if w.shares = a.AppendShares(w.shares[:0]); len(w.shares) > 1 {
		sums.add(w.waits(a, from, to)...)
		return
	}
	for _, span := range w.waitsWith(a, from, to, nil) {
		full := 0.0
		if span.Cause == Broker || span.Cause == OtherWait {
			full = w.lacks.within(w.shares[0], span.Start, span.Finish)
		}
		sums[Cores] += full
		sums[span.Cause] += span.Finish - span.Start - full
	}
}

func (w *waiting) waitsWith(a *attempt, from, to float64, full []Span) []Span {
	var moving, down, dispatch, barred, unplaced []Span
	for _, in := range w.inputs(a) {
		moving = append(moving, in.hops...)
	}
	for i := 0; i < len(w.shares) && w.Outages != nil; i++ {
		down = append(down, between(w.hosts[w.shares[i].Host].outages, from, to)...)
	}
	if placed, known := w.placed(a); known && w.decisions {
		unplaced = []Span{{Broker, from, placed}}
		barred = append(w.crowded(a, from, min(to, placed)), w.reserved(a)...)
		if d, due := w.run.setup.Dispatch, max(a.Ready, placed); d.Startup+d.Lag() > 0 {
			dispatch = []Span{{Dispatch, due, max(due, a.task.job.submit+d.Startup) + d.Lag()}}
		}
	}
	return cover(from, to, moving, down, dispatch, full, barred, unplaced)
}

// reserved returns the starts from which an attempt, or its walltime, would have met a reservation of its hosts.
func (w *waiting) reserved(a *attempt) (spans []Span) {
	for _, s := range w.shares {
		for _, r := range w.hosts[s.Host].reserved {
			spans = append(spans, Span{OtherWait, r.Start - max(a.Finish-a.Start, a.walltime), r.Finish})
		}
	}
	return spans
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
