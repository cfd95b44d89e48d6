package compute

import (
	"math"

	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/simulation/internal/meter"
)

// serveVMs accounts for a host's VMs up to now. It goes through the intervals in which all
// that they ask for is a straight line, and integrates each exactly.
func (m *Machines) serveVMs(h *host, now float64) {
	v := h.vms
	if v.curves > 0 { // each of those ends, and the run no sooner
		m.meter.Reach(now)
	}
	for v.asOf < now {
		from, to := v.asOf, h.straightUntil(v.asOf, now)
		for _, tariff := range [...]*power.Series{h.Tariff.Price, h.Tariff.Carbon} {
			if tariff != nil && v.curves > 0 { // a mean draw can be billed only at one rate
				to = min(to, tariff.Next(from))
			}
		}
		room := max(0, h.coreSpeed()*float64(h.Cores)-v.forTasks)
		asked, _ := h.askBetween(from, to)
		if full := from + float64((to-from)*((room-asked[0])/(asked[1]-asked[0]))); from < full && full < to && (asked[0] < room) != (asked[1] < room) {
			m.serveBetween(h, from, full, room)
			from = full
		}
		m.serveBetween(h, from, to, room)
		v.asOf = to
	}
}

// straightUntil returns the first time after from, and up to a limit, at which a curve has a
// sample, or passes what its cores can get.
func (h *host) straightUntil(from, limit float64) float64 {
	for _, t := range h.vms.tenants {
		if t.guest != nil {
			continue
		}
		times, shares := t.spec.Demand.Times, t.spec.Demand.Shares
		for t.sample+1 < len(times) && t.origin+times[t.sample+1] <= from {
			t.sample++
		}
		if i := t.sample; i+1 < len(times) {
			limit = min(limit, t.origin+times[i+1])
			if most := h.coreSpeed() / t.spec.Speed; (shares[i] < most) != (shares[i+1] < most) {
				if passes := t.origin + times[i] + float64((times[i+1]-times[i])*((most-shares[i])/(shares[i+1]-shares[i]))); passes > from {
					limit = min(limit, passes)
				}
			}
		}
	}
	return limit
}

// demand returns the flop/s that a curve wants, at a time up to its next sample.
func (t *Tenant) demand(time float64) float64 {
	times, shares, i := t.spec.Demand.Times, t.spec.Demand.Shares, t.sample
	share := shares[i]
	if i+1 < len(times) {
		share += float64((shares[i+1] - share) * max(0, min(1, (time-t.origin-times[i])/(times[i+1]-times[i]))))
	}
	return share * t.spec.Speed * float64(t.spec.Cores)
}

// askBetween returns what all curves ask for at both ends of a straight interval, and whether
// one wants more than its cores can get.
func (h *host) askBetween(from, to float64) (asked [2]float64, capped bool) {
	for _, t := range h.vms.tenants {
		if t.guest == nil {
			most, first, last := h.coreSpeed()*float64(t.spec.Cores), t.demand(from), t.demand(to)
			t.wanted, t.ends = (first+last)/2, [2]float64{min(first, most), min(last, most)}
			asked[0], asked[1] = asked[0]+float64(t.ends[0]*t.pace.Share), asked[1]+float64(t.ends[1]*t.pace.Share)
			capped = capped || t.pace.Share > 0 && t.wanted > most*(1+1e-12)
		}
	}
	return asked, capped
}

// serveBetween is for a straight interval in which the curves fit into the room throughout, or never.
func (m *Machines) serveBetween(h *host, from, to, room float64) {
	v, length := h.vms, to-from
	asked, capped := h.askBetween(from, to)
	overloaded, weights := (asked[0]+asked[1])/2 > room*(1+1e-12), [2]float64{0.5, 0.5}
	if overloaded {
		weights = squeezed(asked, room)
	}
	if overloaded || capped || v.tasksShort {
		v.unmetTime += length
	}
	for _, t := range v.tenants {
		possible, rate := t.wanted, t.rate
		if t.guest == nil {
			possible, rate = (t.ends[0]+t.ends[1])/2, t.pace.Share*(float64(weights[0]*t.ends[0])+float64(weights[1]*t.ends[1]))
		}
		t.Demanded, t.Served.Served = t.Demanded+float64(t.wanted*length), t.Served.Served+float64(rate*length)
		if t.pace.Migrating {
			t.Lost += float64(possible * (1 - t.pace.Share) * length)
		}
	}
	capacity := h.coreSpeed() * float64(h.Cores)
	first, last := min(1, (min(asked[0], room)+v.forTasks)/capacity), min(1, (min(asked[1], room)+v.forTasks)/capacity)
	reading := meter.Reading{Busy: (first + last) / 2 * float64(h.Cores)}
	if h.Power != nil {
		reading.Draw = h.curve().Mean(first, last)
	}
	m.meter.Read(h.index, to, reading)
}

// squeezed returns the weights w for which a VM that asks for a to b, in a straight line, gets
// w[0]·a + w[1]·b on average, if all together ask for the given figures and share the room.
func squeezed(asked [2]float64, room float64) [2]float64 {
	if room == 0 {
		return [2]float64{}
	}
	// The means of 1/(1 + r·x) and of x/(1 + r·x), for x from 0 to 1.
	r := (asked[1] - asked[0]) / asked[0]
	plain, rising := 1-r/2+r*r/3-r*r*r/4, 0.5-r/3+r*r/4-r*r*r/5
	if math.Abs(r) > 1e-3 {
		plain = math.Log1p(r) / r
		rising = (1 - plain) / r
	}
	return [2]float64{(plain - rising) * room / asked[0], rising * room / asked[0]}
}
