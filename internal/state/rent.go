package state

// noteUse is for a placement that the host's load does not count yet.
func (h *Host) noteUse(booking *Booking) {
	if h.Rental == nil {
		return
	}
	start := 0.0
	if booking != nil && booking.timed {
		start = booking.span.Start
	}
	if h.placed.Cores == 0 || start < h.firstUse {
		h.firstUse = start
	}
}

// ExpectedLease returns from when to when a rented host is needed for what is placed on it, if it has or will have a lease.
func (h *Host) ExpectedLease(now float64) (from, until float64, taken bool) {
	if h.placed.Cores == 0 {
		return h.leasedAt, now, h.leased
	}
	from = h.leasedAt
	if !h.leased {
		from = max(now, h.firstUse-h.Off.Leave.Seconds)
	}
	for i := range h.cores {
		if h.cores[i].steps > 0 {
			until = max(until, h.CoreFree(i, now))
		}
	}
	if until == 0 { // no plan says
		until = h.OnAt(now) + h.backlog/float64(min(h.placed.Cores, h.Cores))
	}
	return from, until, true
}

// Revocation returns when a spot VM will be revoked, if it has been given notice of that.
func (h *Host) Revocation(now float64) (at float64, noticed bool) {
	return h.revokedAt, h.revokedAt > now
}
