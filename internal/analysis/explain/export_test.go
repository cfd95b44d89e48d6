package explain

import "github.com/gridloom/gridloom/traces"

func (r *Run) Row() traces.Run { return r.row }

// SumWaits sums the waits of all attempts, by the fast path and span by span.
func (r *Run) SumWaits() (fast, plain map[Cause]float64, err error) {
	h, err := r.read()
	fast, plain = seconds{}, seconds{}
	for _, a := range h.attempts {
		h.addWaits(fast, a, a.ready, a.start)
		seconds(plain).add(h.waits(a, a.ready, a.start)...)
	}
	return fast, plain, err
}
