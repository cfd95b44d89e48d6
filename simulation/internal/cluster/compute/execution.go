package compute

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/sim"
)

// An Execution is work under way. Mostly its timer ends it, or its present phase, and
// is set again whenever the pace of one of its hosts changes. Plain work on one
// time-shared host is a member of that host's pool instead, and its timer only watches
// its walltime.
type Execution struct {
	timer            sim.Timer
	machines         *Machines
	owner            Owner
	shares           []entities.Share
	cores            []int
	firstCore        [1]int // spares most an allocation
	memory, walltime float64
	start, cost      float64

	length     float64 // of the whole, at the present pace; at full pace in a pool
	left, asOf float64 // the fraction not done, and when; that is ahead during a switch

	phases    []entities.Phase // from the present one on, or nil
	leftAfter float64          // the fraction not done when the present phase ends

	member        pq.Handle
	pooled, stale bool
	killed        bool // if nothing changes
}

func (m *Machines) newExecution() *Execution {
	e := m.spare.Take()
	if e.machines == nil { // it has not been used before
		e.machines, e.cores, e.timer = m, e.firstCore[:0], *m.kernel.NewTimerFor(e)
	}
	return e
}

func (m *Machines) leadOf(e *Execution) *host { return &m.hosts[e.shares[0].Host] }

// eachShare calls visit with each of an execution's hosts, and the cores it holds there.
func (m *Machines) eachShare(e *Execution, visit func(h *host, share entities.Share, cores []int)) {
	held := e.cores
	for _, share := range e.shares {
		if h := &m.hosts[share.Host]; h.shared != nil {
			visit(h, share, nil)
		} else {
			visit(h, share, held[:share.Cores])
			held = held[share.Cores:]
		}
	}
}

func (m *Machines) retimeSoon(e *Execution) {
	if !e.stale {
		e.stale, m.stale = true, append(m.stale, e)
		m.rates.Request()
	}
}

// pace returns how long all of an execution takes on its slowest core, and when all its
// cores have finished switching.
func (m *Machines) pace(e *Execution) (length, ready float64) {
	halted := false // one of its hosts is a VM that stands still
	m.eachShare(e, func(h *host, share entities.Share, cores []int) {
		stretch := 1.0
		if h.cpu != nil {
			m.domainsOf(h, cores, func(d *domain) { stretch, ready = max(stretch, d.stretch()), max(ready, d.ready) })
		}
		halted = halted || math.IsInf(stretch, 1)
		if seconds := e.owner.Seconds(share.Host); seconds > 0 {
			length = max(length, seconds*stretch/h.pace())
		}
	})
	if halted && length > 0 {
		length = math.Inf(1)
	}
	return length, ready
}

func (e *Execution) advance(now float64) {
	if now > e.asOf {
		e.left, e.asOf = max(e.leftAfter, e.left-(now-e.asOf)/e.length), now
	}
}

// retime sets an execution's timer for its present pace.
func (m *Machines) retime(e *Execution) {
	timer, now := &e.timer, m.kernel.Now()
	length, ready := m.pace(e)
	if length == e.length && ready <= max(now, e.asOf) && timer.Pending() {
		return
	}
	if e.advance(now); length > 0 {
		e.asOf = max(e.asOf, ready)
	}
	e.length = length
	rest := 0.0
	if e.left > e.leftAfter {
		rest = float64((e.left - e.leftAfter) * length)
	}
	if e.killed = e.exceeds(e.asOf-e.start+rest, e.asOf); e.killed {
		timer.At(max(now, e.start+e.walltime))
	} else {
		timer.At(e.asOf + rest)
	}
}

// exceeds reports whether a duration is over the walltime by more than rounding: that
// of a division, and that of the clock if it was worked out from its readings.
func (e *Execution) exceeds(duration, now float64) bool {
	if now > e.start {
		duration -= 1e-15*now + 1e-12*e.walltime
	}
	return e.walltime > 0 && duration > e.walltime*(1+1e-15)
}

// beginPhase makes the first of the phases the present one.
func (e *Execution) beginPhase(phases []entities.Phase) {
	if e.phases, e.leftAfter = phases, 0; len(phases) > 1 {
		e.leftAfter = max(0, e.left-phases[0].Share)
	}
}

// Fire implements [sim.Handler].
func (e *Execution) Fire() {
	m := e.machines
	switch {
	case e.member.Queued():
		left := m.leadOf(e).shared.pool.Remove(&e.member)
		e.killed = e.killed || e.exceeds(e.walltime+left, m.kernel.Now())
	case len(e.phases) > 1 && !e.killed:
		e.left, e.asOf = e.leftAfter, m.kernel.Now()
		e.beginPhase(e.phases[1:])
		m.eachShare(e, func(h *host, _ entities.Share, cores []int) {
			if h.cpu != nil {
				m.domainsOf(h, cores, m.reconsider)
			}
		})
		m.retimeSoon(e)
		return
	}
	e.finish()
}

// AboutToEnd reports whether work is over but for rounding.
func (m *Machines) AboutToEnd(e *Execution) bool {
	due := e.asOf + float64(e.left*e.length)
	if e.pooled {
		due = m.leadOf(e).shared.pool.Due(&e.member)
	}
	return due <= m.kernel.Now()*(1+1e-14)
}

// Abort ends work at once. Its owner is not told.
func (m *Machines) Abort(e *Execution) Outcome {
	if !e.pooled {
		e.advance(m.kernel.Now())
	} else if left := m.leadOf(e).shared.pool.Remove(&e.member); e.length > 0 {
		e.left = left / e.length
	}
	return m.end(e, Outcome{Done: 1 - e.left})
}
