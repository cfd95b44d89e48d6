package verify

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

func (a *audit) readLease(h *host, row *traces.VM) {
	switch n := len(h.leases); {
	case row.Start == nil || row.Finish == nil || !isSpan(*row.Start, *row.Finish) || row.Submit != *row.Start:
		a.report(Accounting, "host %q is asked for at %v and leased from %s to %s", h.Name, row.Submit, figure(row.Start), figure(row.Finish))
	case row.Host != nil || row.Cost == nil || cmp.Or(row.WorkDemanded, row.WorkServed, row.WorkLost) != nil:
		a.report(Accounting, "a lease of host %q has a host or a figure of work, or no cost", h.Name)
	case n > 0 && *row.Start < *h.leases[n-1].Finish:
		a.report(Leases, "host %q is leased at %v, but its lease before that lasts until %v", h.Name, *row.Start, *h.leases[n-1].Finish)
	default:
		h.leases = append(h.leases, row)
	}
}

// checkLeases checks that a rented host is paid for, and works only once it has booted.
func (a *audit) checkLeases(h *host) {
	var running []interval
	for _, row := range h.leases {
		start, finish := *row.Start, *row.Finish
		if start < a.begin || finish > a.end {
			a.report(Leases, "host %q is leased from %v to %v, but the run is from %v to %v", h.Name, start, finish, a.begin, a.end)
		}
		if row.Status != traces.StayDone && (row.Status != traces.StayFailed || !h.failsAt(finish)) {
			a.report(Leases, "a lease of host %q ends %q at %v, but only a failure then keeps it from being done", h.Name, row.Status, finish)
		}
		if start < finish && h.isDownWithin(start, finish) {
			a.reportSince(endsOfLeases, Leases, "host %q is leased from %v to %v, through a failure", h.Name, start, finish)
		}
		slack := clockSlack(finish, 0)
		least, most := h.rentFor(start, finish-start-slack, 2*relativeSlack), h.rentFor(start, finish-start+slack, relativeSlack/2)
		if !(doubt{least, most}).admits(*row.Cost, 0) {
			a.report(Leases, "host %q is leased from %v to %v for %v, but that costs %v", h.Name, start, finish, *row.Cost, h.rentFor(start, finish-start, relativeSlack))
		}
		running = append(running, interval{start + h.Off.Leave.Seconds, finish})
	}
	for _, stay := range h.stays {
		if !covers(running, stay.attempt) {
			a.report(Leases, "%v runs from %v to %v, but host %q is not leased and booted all that time", stay.attempt, stay.start, stay.finish, h.Name)
		}
	}
}

// leaseOf returns the lease in which an attempt started on the host, or nil.
func (h *host) leaseOf(at *attempt) *traces.VM {
	if i := sort.Search(len(h.leases), func(i int) bool { return *h.leases[i].Start > at.start }); i > 0 {
		return h.leases[i-1]
	}
	return nil
}

// checkSenders checks that only a failure ends a lease while a transfer from its host is under way.
func (a *audit) checkSenders() {
	for _, t := range a.transfers {
		if t.src.isStore {
			continue
		}
		leases := a.hosts[t.src.index].leases
		for _, lease := range leases[sort.Search(len(leases), func(i int) bool { return *leases[i].Finish > t.Start }):] {
			if *lease.Finish >= t.Finish {
				break
			}
			a.checkOutlasts(lease, t)
		}
	}
}

func (a *audit) checkOutlasts(lease *traces.VM, t *transfer) {
	if lease.Status == traces.StayDone && *lease.Finish < t.Finish {
		a.reportSince(endsOfLeases, Leases, "a lease of host %q ends at %v, but %v lasts until %v", lease.VM, *lease.Finish, t, t.Finish)
	}
}

// leaseLeftBehind returns the lease in which a transfer's source produced what it moves, if that is over by its start.
func leaseLeftBehind(t *transfer, producer *task) *traces.VM {
	for _, at := range producer.attempts {
		if &at.lead().device == t.src && at.row.Status == done {
			if lease := at.lead().leaseOf(at); lease != nil && *lease.Finish <= t.Start {
				return lease
			}
			break
		}
	}
	return nil
}

// checkOutputsLeft checks that a lease waits for the transfers that its outputs were sure to need: the
// first write to a store, and the one to a reader that has had no other place.
func (a *audit) checkOutputsLeft(inOrder []*delivery, made deliveries) {
	written := map[datum]bool{}
	for _, d := range inOrder {
		producer, isRewritten := d.datum.producer, written[d.datum]
		if d.dst.isStore {
			written[d.datum] = true
		}
		lease := leaseLeftBehind(d.transfer, producer)
		if lease == nil || isRewritten || made[replica{d.datum, d.src}] != nil && d.src != d.dst {
			continue
		}
		if slices.ContainsFunc(producer.attempts, func(at *attempt) bool { return at.row.Status == killed }) {
			continue // it may stand in for the copy that was to be the source
		}
		needsIt := func(output entities.Dependency) bool {
			attempts := producer.job.tasks[output.Child].attempts
			return output.Datum == d.datum.index && len(attempts) == 1 &&
				(d.dst.isStore || &attempts[0].lead().device == d.dst) && !a.isUpsetWithin(*lease.Finish, attempts[0].start)
		}
		if slices.ContainsFunc(producer.job.Outputs(producer.index), needsIt) {
			a.checkOutlasts(lease, d.transfer)
		}
	}
}

// rentFor returns the cost of a lease. So small a part of a period does not begin another.
func (h *host) rentFor(start, seconds, grace float64) float64 {
	switch terms := h.Rental; {
	case terms.Billing > 0:
		return priceOfPeriods(terms, start, 0, periodsIn(seconds, terms.Billing, grace))
	case terms.Prices != nil:
		return terms.Prices.Integral(start, start+max(0, seconds)) / secondsPerHour
	default:
		return seconds / secondsPerHour * terms.Price
	}
}

func periodsIn(seconds, period, grace float64) float64 {
	return max(1, math.Ceil(seconds/period-grace))
}

// priceOfPeriods returns that of some periods of a lease, each at the price at its start. It halves a run of them until that meets one price.
func priceOfPeriods(terms *entities.Rental, start, first, end float64) float64 {
	begins := func(period float64) float64 { return start + (period+relativeSlack)*terms.Billing }
	price := terms.Price
	if terms.Prices != nil {
		if half := math.Floor((first + end) / 2); first < half && terms.Prices.Next(begins(first)) <= begins(end-1) {
			return priceOfPeriods(terms, start, first, half) + priceOfPeriods(terms, start, half, end)
		}
		price = terms.Prices.At(begins(first))
	}
	return (end - first) * terms.Billing / secondsPerHour * price
}

// rent returns what the host's leases cost, or nil if it is not for rent.
func (h *host) rent() *float64 {
	if h.Rental == nil {
		return nil
	}
	var sum float64
	for _, row := range h.leases {
		sum += *row.Cost
	}
	return &sum
}
