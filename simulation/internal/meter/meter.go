// Package meter keeps what each device of a run has used, from the first submit to
// the last finish.
//
// A device is looked at only when it is about to change after time has passed. So an
// idle one costs nothing, and a task that follows another at once splits no span.
package meter

import (
	"math"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/power"
)

// A Reading is the state of a device for as long as nothing changes.
type Reading struct {
	Mode power.Mode
	Busy float64 // cores, or 1 for a store with a transfer under way
	Draw power.Draw
}

// A Meter has the accounts of the hosts and stores, by endpoint.
//
// Governors and failures go on after the last finish, and which finish is the last is
// known only at the end. So what happens beyond the horizon is held back until the
// horizon passes it, and at the end is cut off there.
type Meter struct {
	observer *events.Observer
	accounts []account
	begin    float64
	horizon  float64
	held     []entry
}

type account struct {
	seen             float64 // up to when it has been read, whether entered or held back
	entered          float64
	busyTime, onTime float64
	metering         *metering // nil if the device has no power
}

type metering struct {
	tariff        power.Tariff
	meter         power.Meter
	span          events.PowerSpan // the open one
	money, carbon float64
}

type entry struct {
	until float64
	enter func(until float64)
}

// New returns a meter that counts nothing before Begin.
func New(devices int, observer *events.Observer) *Meter {
	m := &Meter{observer: observer, accounts: make([]account, devices), begin: math.Inf(1), horizon: math.Inf(1)}
	for i := range m.accounts {
		m.accounts[i].seen = math.Inf(1)
	}
	return m
}

// CountEnergy has a device's energy counted.
func (m *Meter) CountEnergy(device int, tariff power.Tariff) {
	m.accounts[device].metering = &metering{tariff: tariff}
}

// Begin opens the accounts.
func (m *Meter) Begin(now float64) {
	m.begin, m.horizon = now, now
	for i := range m.accounts {
		a := &m.accounts[i]
		a.seen, a.entered = now, now
		if a.metering != nil {
			a.metering.span = events.PowerSpan{Endpoint: i, Start: now, Finish: now}
		}
	}
}

// Begun reports whether the accounts are open.
func (m *Meter) Begun() bool { return !math.IsInf(m.begin, 1) }

// Span returns the first submit, and the last finish so far.
func (m *Meter) Span() (start, finish float64) {
	if !m.Begun() {
		return 0, 0
	}
	return m.begin, m.horizon
}

// Reach notes that the run lasts at least until now: work starts or ends.
func (m *Meter) Reach(now float64) {
	m.horizon = now
	if len(m.held) > 0 {
		m.Release()
	}
}

// Release enters what is held back, as far as the horizon.
func (m *Meter) Release() {
	for _, h := range m.held {
		h.enter(min(h.until, m.horizon))
	}
	clear(m.held)
	m.held = m.held[:0]
}

// Within calls write with the part of a span that turns out to lie within the run, if any does.
func (m *Meter) Within(start, finish float64, write func(start, finish float64)) {
	start = max(start, m.begin)
	m.WhenReached(finish, func(finish float64) {
		if finish > start {
			write(start, finish)
		}
	})
}

// WhenReached calls enter with a time, or with the end of the run if that turns out to be sooner.
func (m *Meter) WhenReached(until float64, enter func(until float64)) {
	if until <= m.horizon {
		enter(until)
	} else {
		m.held = append(m.held, entry{until, enter})
	}
}

// Prefetch is for a device that is about to change.
func (m *Meter) Prefetch(device int) { prefetch.Value(&m.accounts[device]) }

// Due reports whether a device must be read before it changes.
func (m *Meter) Due(device int, now float64) bool { return now > m.accounts[device].seen }

// Read accounts for the time since the device was last read, through which the reading has held.
func (m *Meter) Read(device int, now float64, r Reading) {
	a := &m.accounts[device]
	a.seen = now
	if now <= m.horizon {
		m.enter(a, now, r)
	} else {
		m.hold(a, now, r)
	}
}

func (m *Meter) hold(a *account, now float64, r Reading) {
	m.held = append(m.held, entry{now, func(until float64) { m.enter(a, until, r) }})
}

func (m *Meter) enter(a *account, until float64, r Reading) {
	if until <= a.entered {
		return
	}
	a.busyTime += float64(r.Busy * (until - a.entered))
	if r.Mode == power.On {
		a.onTime += until - a.entered
	}
	if e := a.metering; e != nil {
		if busy := r.Busy > 0; e.span.Draw != r.Draw || e.span.Busy != busy || e.span.Mode != r.Mode {
			m.closeSpan(e)
			e.meter.Set(a.entered, r.Draw)
			e.span.Mode, e.span.Busy, e.span.Draw = r.Mode, busy, r.Draw
		}
		e.span.Finish = until
	}
	a.entered = until
}

func (m *Meter) closeSpan(e *metering) {
	s := &e.span
	if s.Finish <= s.Start {
		return
	}
	if e.tariff.Price != nil {
		e.money += float64(s.Draw.Total * e.tariff.Price.Integral(s.Start, s.Finish))
	}
	if e.tariff.Carbon != nil {
		e.carbon += float64(s.Draw.Total * e.tariff.Carbon.Integral(s.Start, s.Finish))
	}
	if m.observer.PowerSpan != nil {
		m.observer.PowerSpan(*s)
	}
	s.Start = s.Finish
}

// Close returns a device's usage up to the horizon, given its present reading. Release
// comes first.
func (m *Meter) Close(device int, r Reading) events.Usage {
	a := &m.accounts[device]
	if !m.Begun() {
		return events.Usage{}
	}
	m.enter(a, m.horizon, r)
	usage := events.Usage{BusyTime: a.busyTime, OnTime: a.onTime}
	if e := a.metering; e != nil {
		m.closeSpan(e)
		usage.Energy, usage.Money, usage.Carbon = e.meter.Read(m.horizon), e.money, e.carbon
		usage.Until = m.horizon
	}
	return usage
}
