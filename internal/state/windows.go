package state

import (
	"sort"

	"github.com/gridloom/gridloom/entities"
)

// A Window is a time for which a host is reserved.
type Window struct{ Start, Finish float64 }

// Windows are those of one host, in order.
type Windows []Window

// After returns the windows that end after a time.
func (w Windows) After(time float64) Windows {
	return w[sort.Search(len(w), func(i int) bool { return w[i].Finish > time }):]
}

// Avoid returns the first start, from the given one on, at which so long a run meets no window.
func (w Windows) Avoid(start, length float64) float64 {
	if len(w) == 0 {
		return start
	}
	for _, window := range w.After(start) {
		if start < window.Start && start+length <= window.Start {
			break
		}
		start = window.Finish
	}
	return start
}

// AvoidWindows is [Windows.Avoid] for several hosts at once.
func (r *Run) AvoidWindows(shares []entities.Share, start, length float64) float64 {
	for i, agreed := 0, 0; agreed < len(shares) && r.anyReserved; i = (i + 1) % len(shares) {
		if free := r.hosts[shares[i].Host].reserved.Avoid(start, length); free > start {
			start, agreed = free, 0
		}
		agreed++
	}
	return start
}
