package board

// noteUse is for a placement that the host's load does not count yet.
func (h *Host) noteUse(booking *Booking) {
	if h.Rental == nil {
		return
	}
	start := 0.0
	if booking != nil && booking.Timed {
		start = booking.Start
	}
	if h.PlacedCores == 0 || start < h.firstUse {
		h.firstUse = start
	}
}

// ExpectedLease returns from when to when a rented host is needed for what is placed on it, if it has or will have a lease.
func (h *Host) ExpectedLease(now float64) (from, until float64, taken bool) {
	if h.PlacedCores == 0 {
		return h.LeasedAt, now, h.Leased
	}
	if from = h.LeasedAt; !h.Leased {
		from = max(now, h.firstUse-h.Off.Leave.Seconds)
	}
	for i := range h.cores {
		if h.cores[i].steps > 0 {
			until = max(until, h.CoreFree(i, now))
		}
	}
	if until == 0 { // no plan says
		until = h.OnAt(now) + h.Backlog/float64(min(h.PlacedCores, h.Cores))
	}
	return from, until, true
}
