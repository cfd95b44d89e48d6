package carbon

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// A piece is a time for which a task has some hosts.
type piece struct {
	brokers.Span
	shares []brokers.Share
}

func (p piece) lead() brokers.Host { return p.shares[0].Host }

// hostBookings has, for each host, the starts and ends of its pieces in order of time.
// Unlike a resource.Profile, it can list the gaps between them.
type hostBookings [][]change

type change struct {
	time    float64
	sign    int
	of      *shifted
	amounts brokers.Amounts
	units   resource.Counts
}

func (b hostBookings) place(host int, time float64) int {
	i, _ := slices.BinarySearchFunc(b[host], time, func(c change, time float64) int { return cmp.Compare(c.time, time) })
	return i
}

func amountsOn(task brokers.Task, share brokers.Share) brokers.Amounts {
	return task.Amounts(min(share.Cores, share.Host.Cores())).Capped(share.Host.Capacity())
}

func (b hostBookings) add(s *shifted, p piece) {
	for _, share := range p.shares {
		host, amounts, units := share.Host.Index(), amountsOn(s.task, share), s.task.Resources()
		b[host] = slices.Insert(b[host], b.place(host, p.Start), change{p.Start, +1, s, amounts, units})
		b[host] = slices.Insert(b[host], b.place(host, p.Finish), change{p.Finish, -1, s, amounts, units})
	}
}

func (b hostBookings) remove(s *shifted, p piece) {
	for _, share := range p.shares {
		host := share.Host.Index()
		for _, gone := range [...]change{{time: p.Start, sign: +1}, {time: p.Finish, sign: -1}} {
			i := b.place(host, gone.time)
			i += slices.IndexFunc(b[host][i:], func(c change) bool { return c.of == s && c.sign == gone.sign })
			b[host] = slices.Delete(b[host], i, i+1)
		}
	}
}

// gaps returns the parts of a span in which all the shares have room for a task, in order.
func (b hostBookings) gaps(task brokers.Task, shares []brokers.Share, within brokers.Span) (free []brokers.Span) {
	var taken []brokers.Span
	for _, share := range shares {
		taken = slices.AppendSeq(b.appendFull(taken, task, share, within.Finish), share.Host.Reservations())
	}
	slices.SortFunc(taken, func(a, b brokers.Span) int { return cmp.Compare(a.Start, b.Start) })
	from := within.Start
	for _, span := range append(taken, brokers.Span{Start: math.Inf(1), Finish: math.Inf(1)}) {
		if until := min(span.Start, within.Finish); until > from {
			free = append(free, brokers.Span{Start: from, Finish: until})
		}
		from = max(from, span.Finish)
	}
	return free
}

// appendFull appends the spans, up to a time, in which a host has no room for a task's share.
func (b hostBookings) appendFull(full []brokers.Span, task brokers.Task, share brokers.Share, until float64) []brokers.Span {
	host, changes := share.Host, b[share.Host.Index()]
	need, wanted, capacity := amountsOn(task, share), task.Resources(), host.Capacity()
	used, held, wasFull := brokers.Amounts{}, make([]float64, len(wanted)), false
	for i := 0; i < len(changes) && changes[i].time < until; i++ {
		c := &changes[i]
		used.Add(c.amounts, c.sign)
		fits := resource.Fits(need, used, capacity)
		for k, count := range wanted {
			held[k] += float64(float64(c.sign) * packed(c.units.Of(count.Name)))
			fits = fits && resource.Within(held[k]+packed(count.Amount), host.Resources().Of(count.Name))
		}
		if i+1 < len(changes) && changes[i+1].time == c.time || wasFull != fits {
			continue
		} else if wasFull = !fits; wasFull {
			full = append(full, brokers.Span{Start: c.time, Finish: until})
		} else {
			full[len(full)-1].Finish = c.time
		}
	}
	return full
}

// packed counts a share of a unit with the part that is of no use to others like it: 0.6 takes a whole unit, and 0.4 half.
func packed(amount float64) float64 {
	if amount == 0 || amount >= 1 {
		return amount
	}
	return 1 / math.Floor(1/amount+1e-9)
}
