package explain

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

func (r *Run) Row() traces.Run { return r.row }

// SumWaits sums the waits of all attempts, by the fast path and span by span. It fails if a plain count of the cores gives other spans.
func (r *Run) SumWaits() (fast, plain map[Cause]float64, err error) {
	if err := Load(r); err != nil {
		return nil, nil, err
	}
	fast, plain = seconds{}, seconds{}
	all := r.waitingOf(r.history.attempts, true)
	for _, a := range all.attempts {
		all.addWaits(fast, a, a.Ready, a.Start)
		seconds(plain).add(r.waitingOf([]*attempt{a}, true).waits(a, a.Ready, a.Start)...)
		if a.Ready < a.Start {
			all.shares = a.AppendShares(nil)
			if got, want := all.waits(a, a.Ready, a.Start), all.waitsWith(a, a.Ready, a.Start, all.plainShortages(a)); !slices.Equal(got, want) {
				err = fmt.Errorf("%s has waited %v, but by counting cores %v", all.text(a.task.name), got, want)
			}
		}
	}
	return fast, plain, err
}

// plainShortages counts the cores that are held on each of an attempt's hosts between any two instants.
func (h *history) plainShortages(waiter *attempt) (spans []Span) {
	var instants []float64
	for _, a := range h.attempts {
		instants = append(instants, a.Start, a.Finish)
	}
	slices.Sort(instants)
	for i := 1; i < len(instants); i++ {
		held := map[int32]int32{}
		for _, a := range h.attempts {
			for _, s := range a.AppendShares(nil) {
				if a.Start <= instants[i-1] && instants[i-1] < a.Finish {
					held[s.Host] += s.Cores
				}
			}
		}
		for _, s := range waiter.AppendShares(nil) {
			if int(held[s.Host]+s.Cores) > h.Hosts[s.Host].Cores && instants[i-1] < instants[i] {
				spans = append(spans, Span{Cores, instants[i-1], instants[i]})
			}
		}
	}
	return spans
}
