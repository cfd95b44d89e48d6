package data

import (
	"cmp"
	"maps"
	"slices"
)

// activeTransfers are those that are under way, in a run that may be stopped. The zero value keeps none.
type activeTransfers struct {
	entries map[*Transfer]activeTransfer
	added   int
}

type activeTransfer struct {
	underWay
	number int
}

func (r *activeTransfers) add(t *Transfer, owner Owner) {
	if r.entries != nil {
		r.entries[t] = activeTransfer{underWay{t, owner}, r.added}
		r.added++
	}
}

func (r *activeTransfers) remove(t *Transfer) {
	if r.entries != nil {
		delete(r.entries, t)
	}
}

// ExpectStop must come before any transfer, if [Traffic.Stop] may follow.
func (t *Traffic) ExpectStop() { t.transfers.active.entries = map[*Transfer]activeTransfer{} }

// AnyLeft reports whether any transfer has yet to end, or a listed one to start.
func (t *Traffic) AnyLeft() bool { return t.open+len(t.coming)+len(t.transfers.active.entries) > 0 }

// Stop tells of all transfers that are under way, listed or not, and of the listed ones that wait for a repair. The run cannot go on.
func (t *Traffic) Stop() {
	s := t.transfers
	s.stopped = true
	for _, e := range slices.SortedFunc(maps.Values(s.active.entries), func(a, b activeTransfer) int { return cmp.Compare(a.number, b.number) }) {
		s.Cancel(e.transfer, e.owner)
	}
	for _, l := range t.parked {
		t.tellUnsent(l)
	}
}
