package compute

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/sim"
)

// A Tenant is a VM while it runs on one host.
type Tenant struct {
	Served // so far on this host

	spec   *entities.VM
	on     *host
	guest  *host   // if it has tasks
	origin float64 // the time at which its age would be 0
	pace   Pace

	wanted, rate float64    // if it has tasks: flop/s, as last settled
	sample       int        // if not: the last that its curve has passed
	ends         [2]float64 // scratch: what it asks for at both ends of an interval
}

// Served is the flop that a VM has wanted, got, and lost to migrating.
type Served struct{ Demanded, Served, Lost float64 }

// A Pace is the share of what a VM wants that it may ask its host for.
type Pace struct {
	Share     float64
	Migrating bool // the rest is lost to that
}

// A hypervisor shares a host's cores among VMs, in proportion to what they ask for.
//
// Demand curves cause no events: they are integrated when the host is metered. VMs with
// tasks need a rate, so theirs is set from what the curves on the host ask for over a
// short step, and the curves share the rest.
type hypervisor struct {
	tenants    []*Tenant
	curves     int
	asOf       float64
	forTasks   float64 // flop/s
	tasksShort bool
	unmetTime  float64
	timer      *sim.Timer // for that next sample
	changed    bool
}

// Attach starts a VM of a given age on a host that is on. Guest is its host for tasks, or negative.
func (m *Machines) Attach(spec *entities.VM, host, guest int, age float64, pace Pace) *Tenant {
	h := &m.hosts[host]
	t := &Tenant{spec: spec, on: h, origin: m.kernel.Now() - age, pace: pace}
	m.rebalance(h)
	h.used, h.vms.tenants = true, append(h.vms.tenants, t)
	if guest >= 0 {
		t.guest = &m.hosts[guest]
		t.guest.tenant = t
	} else {
		h.vms.curves++
	}
	return t
}

// Detach takes a VM off its host, and completes its figures.
func (m *Machines) Detach(t *Tenant) {
	v := t.on.vms
	m.rebalance(t.on)
	v.tenants = slices.DeleteFunc(v.tenants, func(other *Tenant) bool { return other == t })
	if t.guest != nil {
		t.guest.tenant = nil
	} else {
		v.curves--
	}
}

// SetPace changes how much a VM may ask for.
func (m *Machines) SetPace(t *Tenant, pace Pace) {
	if pace != t.pace {
		m.rebalance(t.on)
		t.pace = pace
	}
}

// rebalance must be called before anything changes that a host's VMs depend on.
func (m *Machines) rebalance(h *host) {
	m.read(h)
	if !h.vms.changed {
		h.vms.changed, m.changedCarriers = true, append(m.changedCarriers, h)
		m.rates.Request()
	}
}

func (h *host) coreSpeed() float64 {
	if h.cpu == nil {
		return h.Speed
	}
	return h.PState(h.cpu.domains[0].state).Speed
}

// shareOut sets the speeds of a host's VMs that have tasks.
func (m *Machines) shareOut(h *host) {
	v, speed, asked := h.vms, h.coreSpeed(), 0.0
	for _, t := range v.tenants {
		if g := t.guest; g != nil {
			t.wanted = float64(min(g.demand.Cores, g.Cores)) * min(g.Speed, speed)
			asked += float64(t.wanted * t.pace.Share)
		}
	}
	byCurves := 0.0
	if asked > 0 && v.curves > 0 {
		byCurves = m.meanAsked(h, asked)
	}
	share := min(1, speed*float64(h.Cores)/(asked+byCurves))
	v.changed, v.forTasks, v.tasksShort = false, asked*share, asked > 0 && share < 1-1e-12
	for _, t := range v.tenants {
		if g := t.guest; g != nil {
			t.rate = t.wanted * t.pace.Share * share
			g.bill.set(m.kernel.Now(), h.pricePerSecond()*t.rate/speed/float64(max(1, g.demand.Cores)))
			if stretch := g.Speed / (min(g.Speed, speed) * t.pace.Share * share); stretch != g.cpu.background {
				g.cpu.background = stretch
				m.repace(&g.cpu.domains[0])
			}
		}
	}
}

// mostDrift is by how much of a host's speed its curves may change while tasks keep one rate.
const mostDrift = 0.01

// meanAsked returns what the curves ask for, on average, until the next sample, and has the host
// looked at again then. If they come to compete with the tasks, that is once they have drifted.
func (m *Machines) meanAsked(h *host, byTasks float64) float64 {
	v, now, capacity := h.vms, m.kernel.Now(), h.coreSpeed()*float64(h.Cores)
	if v.timer == nil {
		v.timer = m.kernel.NewBackgroundTimer(func() { m.rebalance(h) })
	}
	until := h.straightUntil(now, math.Inf(1))
	v.timer.At(until)
	if math.IsInf(until, 1) {
		until = now
	}
	asked, _ := h.askBetween(now, until)
	if part := mostDrift * capacity / math.Abs(asked[1]-asked[0]); part < 1 && byTasks+max(asked[0], asked[1]) > capacity {
		v.timer.At(max(now+float64(part*(until-now)), math.Nextafter(now, until)))
		asked[1] = asked[0] + float64(part*(asked[1]-asked[0]))
	}
	return (asked[0] + asked[1]) / 2
}
