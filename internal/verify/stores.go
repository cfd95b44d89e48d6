package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/traces"
)

// peak returns the most that the store held with its shared files, if each datum stayed until the given time.
// Stays that only touch count together, or not.
func (s *store) peak(until func(*storedDatum) float64, touching bool) (bytes, when float64) {
	changes := make([]change, 0, 2*len(s.stored))
	add := func(start, end, size float64) {
		if size > bytes {
			bytes, when = size, start
		}
		if touching {
			end = math.Nextafter(end, math.Inf(1))
		}
		changes = append(changes, change{start, size}, change{end, -size})
	}
	for _, l := range s.stored {
		add(l.Start, until(l), l.size)
	}
	for _, c := range s.held {
		add(c.Start, c.until(), c.Bytes)
	}
	if fullest := slices.MaxFunc(newProfile(changes), func(x, y step) int { return cmp.Compare(x.level, y.level) }); fullest.level > bytes {
		return fullest.level, fullest.from
	}
	return bytes, when
}

// findBusyStores finds when each store has a transfer under way.
func (a *audit) findBusyStores() {
	for i := range a.stores {
		s := &a.stores[i]
		changes := make([]change, 0, 2*len(s.transfers))
		for _, t := range s.transfers {
			changes = append(changes, change{t.Start, 1}, change{t.Finish, -1})
		}
		s.busy = newProfile(changes).mapped(func(transfers float64) float64 { return min(1, transfers) })
	}
}

func (s *store) busyTime() float64 { return s.busy[len(s.busy)-1].areaBefore }

func (a *audit) checkStore(d *device, row *traces.Store) {
	s := a.storeAt(d)
	least, when := s.peak(func(l *storedDatum) float64 { return l.until.least }, false)
	most, _ := s.peak(func(l *storedDatum) float64 { return l.until.most }, true)
	if s.Capacity > 0 {
		most = min(most, s.Capacity)
		if exceeds(least, s.Capacity, 0) {
			a.report(Storage, "%v has room for %v bytes, but holds at least %v at %v", d, s.Capacity, least, when)
		}
	}
	if !(doubt{least, most}).admits(row.PeakBytes, 0) {
		a.report(Stores, "%v has peak_bytes %v, but its transfers make it from %v to %v", d, row.PeakBytes, least, most)
	}
	for _, c := range []struct {
		column    string
		got, want *float64
	}{
		{"capacity", row.Capacity, onlyIf(s.Capacity > 0, s.Capacity)},
		{"bytes_written", &row.BytesWritten, &s.bytesIn},
		{"bytes_read", &row.BytesRead, &s.bytesOut},
		{"busy_time", &row.BusyTime, new(s.busyTime())},
		{"utilization", row.Utilization, onlyIf(a.end > a.begin, s.busyTime()/(a.end-a.begin))},
	} {
		if differsOrNull(c.got, c.want, 0) {
			a.report(Stores, "%v has %s %s, but the platform and its transfers make it %s", d, c.column, figure(c.got), figure(c.want))
		}
	}
	a.checkBill(d.String(), bill{row.Energy, d.bill.compute, row.EnergyData, row.EnergyIdle, charge{amount: row.EnergyCost}, charge{amount: row.Carbon}}, d.bill)
}
