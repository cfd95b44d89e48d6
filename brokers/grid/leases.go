package grid

import (
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/power"
)

// leases are the books of the rented hosts that a broker uses.
type leases struct {
	byHost    map[int]*tenancy
	tenancies []*tenancy // the same, in order of first use
	ahead     float64    // the rent that has been charged for them by estimate, less what they have cost so far
}

// A tenancy is one lease, from when it is planned.
type tenancy struct {
	host    brokers.Host
	terms   entities.Rental
	start   float64
	begun   bool
	busy    bool    // at the last look
	paid    float64 // by then
	periods map[int]*period
}

// A period is the core-seconds that are planned in one billing period.
type period struct {
	all     float64
	byJob   map[*balance]float64
	seconds float64 // that it is paid for
}

// book notes a slot, whose rent has been charged.
func (l *leases) book(p *brokers.Problem, slot brokers.Slot, rent float64, job *balance) {
	if _, rented := p.Host(slot.Host).Rental(); !rented && rent == 0 {
		return
	}
	l.ahead += rent
	for host := range slot.Hosts() {
		t := l.tenancyOf(p.Host(host), slot.Start)
		if t == nil {
			continue
		}
		t.busy = true
		for number, seconds := range t.overlaps(slot) {
			in := t.periods[number]
			if in == nil {
				in = &period{byJob: map[*balance]float64{}, seconds: t.terms.Billing}
				t.periods[number] = in
			}
			if t.terms.Billing == 0 {
				in.seconds = max(in.seconds, slot.Finish-t.start)
			}
			work := seconds * coresOn(p.Task(slot.Task), t.host)
			in.all, in.byJob[job] = in.all+work, in.byJob[job]+work
		}
	}
}

func coresOn(task brokers.Task, host brokers.Host) float64 {
	cores, _ := sharesOn(task, host)
	return float64(cores)
}

// tenancyOf returns nil for a host that is not rented.
func (l *leases) tenancyOf(host brokers.Host, firstUse float64) *tenancy {
	terms, rented := host.Rental()
	if !rented || l.byHost[host.Index()] != nil {
		return l.byHost[host.Index()]
	}
	off, _ := host.Rest(power.Off)
	t := &tenancy{host: host, terms: terms, start: firstUse - off.Leave.Seconds, periods: map[int]*period{}}
	if lease, leased := host.Lease(); leased { // by another broker, which has paid for it so far
		t.start, t.begun, t.paid = lease.Start, true, terms.Cost(lease.Finish-lease.Start)
	}
	if l.byHost == nil {
		l.byHost = map[int]*tenancy{}
	}
	l.byHost[host.Index()], l.tenancies = t, append(l.tenancies, t)
	return t
}

// periodAt numbers the billing periods. A lease that is paid by the second is one.
func (t *tenancy) periodAt(time float64) int {
	if t.terms.Billing == 0 {
		return 0
	}
	return int(math.Floor((time - t.start) / t.terms.Billing))
}

// overlaps yields the periods in which a slot begins and ends, and its seconds in each. Those between are taken to be its own.
func (t *tenancy) overlaps(slot brokers.Slot) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		first, last := t.periodAt(slot.Start), t.periodAt(slot.Finish)
		if first == last {
			yield(first, slot.Finish-slot.Start)
			return
		}
		begins := func(number int) float64 { return t.start + float64(float64(number)*t.terms.Billing) }
		if yield(first, begins(first+1)-slot.Start) && slot.Finish > begins(last) {
			yield(last, slot.Finish-begins(last))
		}
	}
}

// shareOfPaid returns by how much a slot raises its job's share of the periods that others use.
func (t *tenancy) shareOfPaid(task brokers.Task, slot brokers.Slot, job *balance) (rent float64) {
	for number, seconds := range t.overlaps(slot) {
		if in := t.periods[number]; in != nil && in.all > in.byJob[job] {
			own, work := in.byJob[job], seconds*coresOn(task, t.host)
			rent += in.seconds * t.terms.Price / 3600 * ((own+work)/(in.all+work) - own/in.all)
		}
	}
	return rent
}

// settle returns by how much the rent so far is above what was charged for it. That is below 0 only once no
// rented host has tasks, so that nothing more is to come.
func (l *leases) settle(now float64) (extra float64) {
	anyBusy := false
	l.tenancies = slices.DeleteFunc(l.tenancies, func(t *tenancy) bool {
		l.ahead -= t.look(now)
		anyBusy = anyBusy || t.busy
		if t.busy || t.begun {
			return false
		}
		delete(l.byHost, t.host.Index())
		return true
	})
	if l.ahead < 0 || !anyBusy {
		extra, l.ahead = -l.ahead, 0
	}
	return extra
}

// look returns what the lease has cost since the last look. The broker is called whenever a task leaves
// the host, so a lease that has ended with tasks has ended just now.
func (t *tenancy) look(now float64) (rent float64) {
	lease, leased := t.host.Lease()
	if t.begun && (!leased || lease.Start != t.start) {
		if t.busy {
			rent = t.terms.Cost(now-t.start) - t.paid
		}
		t.begun, t.paid = false, 0
		clear(t.periods)
	}
	t.busy = t.host.Load() > 0
	if leased {
		cost := t.terms.Cost(now - lease.Start)
		rent, t.start, t.begun, t.paid = rent+max(0, cost-t.paid), lease.Start, true, max(cost, t.paid)
		maps.DeleteFunc(t.periods, func(number int, _ *period) bool { return number < t.periodAt(now) })
	}
	return rent
}
