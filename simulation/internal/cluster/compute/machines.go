// Package compute is how hosts serve work in simulated time, by space or by
// time and in their P-states, and what they draw in doing so. It keeps no queue and
// knows no task.
package compute

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/simulation/internal/meter"
)

// Machines are one run's hosts.
type Machines struct {
	// OnEnding is told of work that will soon end, so that it can prefetch what that will touch.
	OnEnding func([]Ending)

	kernel     *sim.Kernel
	platform   *entities.Platform
	meter      *meter.Meter
	observer   *events.Observer
	fail       func(error)
	hosts      []host
	spare      pool.Pool[Execution]
	timed      pool.Pool[timed]
	spareTimed []*Execution
	started    int
	upcoming   []*Execution // the next to end in their pools, until there are enough for a batch
	endings    []Ending     // scratch

	// What has changed in this instant, for the hooks.
	rates, states   sim.Hook
	changedDomains  []*domain
	changedHosts    []*host // time-shared
	changedCarriers []*host
	stale           []*Execution
}

// A Request is work that needs all its shares at once.
type Request struct {
	Shares   []entities.Share
	Cores    []int            // platform-wide, share by share; nil takes the lowest free
	Memory   float64          // on each host
	Walltime float64          // 0 is no limit
	Phases   []entities.Phase // nil asks for no P-state
}

// An Owner knows how long its work is, and is told when it has ended.
type Owner interface {
	// Seconds returns how long the work takes on a host that it has to itself, at full speed.
	Seconds(host int) float64
	// Ran returns the seconds that earlier attempts have taken off both the work and the walltime.
	Ran() float64
	// Finished is told when the work is done or killed. It must not start other work.
	Finished(Outcome)
}

// An Outcome is how work ended.
type Outcome struct {
	Start  float64
	Cores  []int   // held on space-shared hosts; valid until other work starts
	Cost   float64 // of its share of the busy cores
	Done   float64 // the fraction, if it was aborted
	Killed bool
}

// New returns idle machines. The two phases must call SetRates and SetPStates. A faulty governor is reported to fail.
func New(kernel *sim.Kernel, platform *entities.Platform, accounts *meter.Meter, observer *events.Observer, rates, states sim.Hook, fail func(error)) *Machines {
	m := &Machines{kernel: kernel, platform: platform, meter: accounts, observer: observer, fail: fail, rates: rates, states: states, hosts: make([]host, len(platform.Hosts()))}
	for i := range m.hosts {
		h := &m.hosts[i]
		h.Host, h.index, h.firstCore, h.taken = &platform.Hosts()[i], i, platform.FirstCore(i), h.firstTaken[:]
		h.cores, h.powered, h.capacity = h.Cores, h.Power != nil, resource.Amounts{Cores: h.Cores, Memory: h.Memory}
		if h.Sharing == entities.TimeShared {
			h.shared, h.capacity.Cores = m.newTimeSharing(), resource.AnyCores
		}
		if h.Price != nil || h.VM != nil {
			h.bill = new(coreBill)
		}
		h.mode = h.FirstMode()
		if h.CarriesVMs {
			h.vms = new(hypervisor)
		}
		h.cpu = newProcessor(h)
		if h.Power != nil {
			accounts.CountEnergy(i, h.Tariff)
		}
	}
	kernel.Foresee(m.foreseeTimers)
	return m
}

// HasRoom reports whether a host has room now for a need. If cores is not nil, it must be those cores.
func (m *Machines) HasRoom(host int, need resource.Amounts, cores []int) bool {
	h := &m.hosts[host]
	return h.mode == power.On && resource.Fits(need, h.demand, h.capacity) &&
		!slices.ContainsFunc(cores, func(core int) bool { return h.taken.has(core - h.firstCore) })
}

// TimeShared reports whether a host runs all its work at once.
func (m *Machines) TimeShared(host int) bool { return m.hosts[host].shared != nil }

// Full reports whether a host has no room for any share.
func (m *Machines) Full(host int) bool {
	return m.hosts[host].demand.Cores >= m.hosts[host].capacity.Cores
}

// Start begins work for which every host has room. The execution is valid until it has ended.
func (m *Machines) Start(request Request, owner Owner) *Execution {
	m.started++
	lead := &m.hosts[request.Shares[0].Host]
	e := m.newExecution(&request, lead)
	e.owner, e.shares, e.lead, e.memory = owner, request.Shares, int32(lead.index), request.Memory
	e.start, e.length, e.cost, e.killed, e.foreseen = m.kernel.Now(), 0, 0, false, false

	timeShared, named := false, request.Cores
	for _, share := range e.shares {
		h, held := m.load(share, e.memory, +1), len(e.held())
		e.cost -= h.costOf(share.Cores, e.start)
		if h.shared == nil {
			e.cores = m.takeCores(e.cores, share, named)
		} else {
			timeShared = true
			if !e.pooled {
				h.shared.timed = append(h.shared.timed, e)
			}
		}
		if h.cpu != nil {
			m.join(e, h, e.cores[held:], +1)
		}
		if named != nil {
			named = named[share.Cores:]
		}
	}
	if e.pooled {
		m.joinPool(e, lead)
	} else if !timeShared {
		m.retime(e)
	}
	return e
}

func (m *Machines) takeCores(held []int, share entities.Share, named []int) []int {
	taken, first, core := &m.hosts[share.Host].taken, m.hosts[share.Host].firstCore, 0
	for i := range share.Cores {
		if named != nil {
			core = named[i] - first
		} else {
			core = taken.nextAbsent(core)
		}
		taken.add(core)
		held = append(held, first+core)
	}
	return held
}

// load adds to, or takes from, what a host's executions ask of it.
func (m *Machines) load(share entities.Share, memory float64, sign int) *host {
	h := &m.hosts[share.Host]
	m.meter.Reach(m.kernel.Now())
	m.read(h)
	h.used = true
	if h.shared != nil {
		m.reshare(h)
	}
	if h.tenant != nil {
		m.rebalance(h.tenant.on)
	}
	h.demand.Add(resource.Amounts{Cores: share.Cores, Memory: memory}, sign)
	if h.bill != nil && h.VM == nil {
		h.bill.set(m.kernel.Now(), h.pace()*h.pricePerSecond())
	}
	return h
}

// SetPStates has the cores whose work has changed in this instant settle on a P-state.
func (m *Machines) SetPStates() {
	for _, d := range m.changedDomains {
		if d.changed { // unless it has been divided since
			m.settle(d)
		}
	}
	m.changedDomains = m.changedDomains[:0]
}

// SetRates times anew the work whose pace has changed in this instant.
func (m *Machines) SetRates() {
	for _, h := range m.changedCarriers {
		m.shareOut(h)
	}
	m.changedCarriers = m.changedCarriers[:0]
	for _, h := range m.changedHosts {
		m.setPace(h)
	}
	for _, e := range m.stale {
		// It may have ended since, and even serve other work.
		e.stale = false
		if e.owner != nil && !e.pooled {
			m.retime(e)
		}
	}
	m.changedHosts, m.stale = m.changedHosts[:0], m.stale[:0]
}

func (m *Machines) finish(e *Execution) {
	if !e.foreseen {
		m.foresee(e)
		m.tellEndings()
	}
	owner := e.owner
	owner.Finished(m.end(e, Outcome{Killed: e.killed}))
}

// end frees what an execution holds, and completes its outcome.
func (m *Machines) end(e *Execution, outcome Outcome) Outcome {
	m.eachShare(e, func(h *host, share entities.Share, cores []int) {
		m.load(share, e.memory, -1)
		e.cost += h.costOf(share.Cores, m.kernel.Now())
		for _, core := range cores {
			h.taken.remove(core - h.firstCore)
		}
		if h.shared != nil && !e.pooled {
			h.shared.timed = slices.DeleteFunc(h.shared.timed, func(other *Execution) bool { return other == e })
		}
		if h.cpu != nil {
			m.join(e, h, cores, -1)
		}
	})
	outcome.Start, outcome.Cores, outcome.Cost = e.start, e.held(), e.cost
	m.recycle(e)
	return outcome
}
