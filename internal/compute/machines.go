// Package compute is how hosts serve work in simulated time, by space or by
// time and in their P-states, and what they draw in doing so. It keeps no queue and
// knows no task.
package compute

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/ledger"
	"github.com/gridloom/gridloom/internal/prefetch"
	"github.com/gridloom/gridloom/internal/stock"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
)

// Machines are one run's hosts.
type Machines struct {
	// OnStay, if set, is told of each stay in a P-state when it is over.
	OnStay func(Stay)
	// OnEnding, if set, is told whose work is about to end, and its lead, so that memory can be fetched.
	OnEnding func(owner Owner, lead int)
	// Interruptible must be set before any work starts, if some may have to be aborted.
	Interruptible bool

	kernel   *sim.Kernel
	platform *entities.Platform
	ledger   *ledger.Ledger
	hosts    []host
	spare    stock.Stock[Execution]
	members  stock.Stock[member]
	started  int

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

	// Followers is about how many more are about to start on its lead. It only saves memory.
	Followers int
}

// An Owner knows how long its work is, and is told when it has ended.
type Owner interface {
	// Seconds returns how long the work takes on a host that it has to itself, at full speed.
	Seconds(host int) float64
	// Ended must not start other work.
	Ended(Outcome)
}

// An Outcome is how work ended.
type Outcome struct {
	Start           float64
	Cores           []int // held on space-shared hosts; valid during the call
	Killed, Aborted bool
	Done            float64 // the fraction, if it was aborted
}

// New returns idle machines, host i being device i of the ledger. They set rates and
// P-states in kernel hooks, which run after any hooks made earlier.
func New(kernel *sim.Kernel, platform *entities.Platform, accounts *ledger.Ledger) *Machines {
	m := &Machines{kernel: kernel, platform: platform, ledger: accounts, hosts: make([]host, len(platform.Hosts()))}
	for i := range m.hosts {
		h := &m.hosts[i]
		h.Host, h.index, h.firstCore, h.taken = &platform.Hosts()[i], i, platform.FirstCore(i), h.firstTaken[:]
		h.cores, h.powered, h.tight = h.Cores, h.Power != nil, h.Memory > 0
		if h.Sharing == entities.TimeShared {
			h.shared = m.newTimeSharing()
		}
		if h.Price != nil || h.VM != nil {
			h.bill = new(coreBill)
		}
		if h.mode = h.FirstMode(); h.CarriesVMs {
			h.vms = new(hypervisor)
		}
		if h.cpu = newProcessor(h); h.Power != nil {
			accounts.Meter(i, h.Tariff)
		}
	}
	m.rates, m.states = kernel.NewHook(m.setRates), kernel.NewHook(m.setStates)
	return m
}

// HasRoom reports whether a host has room now for a share and the given memory.
// If cores is not nil, it must be those cores.
func (m *Machines) HasRoom(share entities.Share, cores []int, memory float64) bool {
	h := &m.hosts[share.Host]
	if h.mode != power.On {
		return false
	} else if h.shared != nil {
		return h.hasMemory(memory)
	}
	return h.demand+share.Cores <= h.cores && h.hasMemory(memory) &&
		!slices.ContainsFunc(cores, func(core int) bool { return h.taken.has(core - h.firstCore) })
}

// Full reports whether a host has no room for any share.
func (m *Machines) Full(host int) bool {
	h := &m.hosts[host]
	return h.shared == nil && h.demand >= h.cores
}

// Start begins work for which every host has room. The execution is valid until it has ended. It
// may be nil unless the machines are Interruptible.
func (m *Machines) Start(request Request, owner Owner) *Execution {
	m.started++
	if m.startBare(&request, owner) {
		return nil
	}
	e := m.newExecution()
	e.owner, e.shares, e.memory, e.walltime = owner, request.Shares, request.Memory, request.Walltime
	e.start, e.asOf, e.left, e.length, e.killed = m.kernel.Now(), m.kernel.Now(), 1, 0, false
	e.beginPhase(request.Phases)
	e.lead = e.shares[0].Host
	lead := &m.hosts[e.lead]
	e.cores, e.pooled = e.cores[:0], lead.pools(&request)

	timeShared, named := false, request.Cores
	for _, share := range e.shares {
		h, held := m.load(share.Host, share.Cores, e.memory), len(e.cores)
		if h.shared == nil {
			e.cores = m.takeCores(e.cores, share, named)
		} else if timeShared = true; !e.pooled {
			h.shared.timed = append(h.shared.timed, e)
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
func (m *Machines) load(index, cores int, memory float64) *host {
	h := &m.hosts[index]
	m.ledger.Reach(m.kernel.Now())
	m.meter(h)
	h.used = true
	if h.shared != nil {
		m.reshare(h)
	}
	if h.tenant != nil {
		m.rebalance(h.tenant.on)
	}
	h.demand += cores
	if h.bill != nil && h.VM == nil {
		h.bill.set(m.kernel.Now(), h.pace()*h.pricePerSecond())
	}
	if h.memory += memory; h.demand == 0 {
		h.memory = 0 // not some residue of rounding
	}
	return h
}

// setStates comes last, so work that takes no time is over by then.
func (m *Machines) setStates() {
	for _, d := range m.changedDomains {
		if d.changed { // unless it has been divided since
			m.settle(d)
		}
	}
	m.changedDomains = m.changedDomains[:0]
}

func (m *Machines) setRates() {
	for _, h := range m.changedCarriers {
		m.shareOut(h)
	}
	m.changedCarriers = m.changedCarriers[:0]
	for _, h := range m.changedHosts {
		m.setPace(h)
	}
	for _, e := range m.stale {
		// It may have ended since, and even serve other work.
		if e.stale = false; e.owner != nil && !e.pooled {
			m.retime(e)
		}
	}
	m.changedHosts, m.stale = m.changedHosts[:0], m.stale[:0]
}

// Prefetch has a host's state on its way to the cache.
func (m *Machines) Prefetch(host int) {
	prefetch.Value(&m.hosts[host])
	m.ledger.Prefetch(host)
}

func (e *Execution) finish() { e.machines.end(e, Outcome{Killed: e.killed}) }

func (m *Machines) end(e *Execution, outcome Outcome) {
	e.timer.Stop()
	m.eachShare(e, func(h *host, share entities.Share, cores []int) {
		m.load(share.Host, -share.Cores, -e.memory)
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
	outcome.Start, outcome.Cores = e.start, e.cores
	e.owner.Ended(outcome)
	e.owner, e.shares, e.phases = nil, nil, nil
	m.spare.GiveBack(e)
}
