package compute

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/sim"
)

// An Execution is work under way. Mostly its timer ends it, or its present phase, and is set again whenever
// the pace of one of its hosts changes. Plain work on one time-shared host is a member of that host's pool
// instead, and any timer only watches its walltime.
type Execution struct {
	owner  Owner
	shares []entities.Share
	memory float64

	start, cost float64
	length      float64 // of the whole, at the present pace; at full pace in a pool

	member pq.Handle
	lead   int32 // the host of its first share
	pooled bool
	killed bool // if nothing changes

	foreseen bool // what its end touches has been prefetched

	*timing // nil if nothing but its pool can end it, and the speed of its host is fixed
}

// timing is the greater part of an execution, which very many on time-shared hosts can do without.
type timing struct {
	timer     sim.Timer
	machines  *Machines
	cores     []int
	firstCore [1]int // spares most an allocation
	walltime  float64

	left, asOf float64          // the fraction not done, and when; that is ahead during a switch
	phases     []entities.Phase // from the present one on, or nil
	leftAfter  float64          // the fraction not done when the present phase ends
	stale      bool
}

// A timed execution lies beside its timing.
type timed struct {
	Execution
	own timing
}

func (m *Machines) newExecution(request *Request, lead *host) *Execution {
	pooled := lead.pools(request)
	if pooled && lead.cpu == nil && request.Walltime == 0 {
		e := m.spare.Take()
		e.pooled = true
		return e
	}
	var e *Execution
	if last := len(m.spareTimed) - 1; last >= 0 {
		e, m.spareTimed = m.spareTimed[last], m.spareTimed[:last]
	} else {
		whole := m.timed.Take()
		e, whole.timing = &whole.Execution, &whole.own
		e.machines, e.cores, e.timer = m, e.firstCore[:0], *m.kernel.NewTimerFor(e)
	}
	e.pooled, e.cores, e.walltime, e.asOf, e.left = pooled, e.cores[:0], request.Walltime, m.kernel.Now(), 1
	e.beginPhase(request.Phases)
	return e
}

func (m *Machines) recycle(e *Execution) {
	e.owner, e.shares = nil, nil
	if e.timing == nil {
		m.spare.GiveBack(e)
		return
	}
	e.timer.Stop()
	e.phases, m.spareTimed = nil, append(m.spareTimed, e)
}

// held returns the cores that the execution has to itself.
func (e *Execution) held() []int {
	if e.timing == nil {
		return nil
	}
	return e.cores
}

func (m *Machines) leadOf(e *Execution) *host { return &m.hosts[e.lead] }

// eachShare calls visit with each of an execution's hosts, and the cores it holds there.
func (m *Machines) eachShare(e *Execution, visit func(h *host, share entities.Share, cores []int)) {
	held := e.held()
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

func (e *Execution) leftAt(now float64) float64 {
	if now <= e.asOf {
		return e.left
	}
	return max(e.leftAfter, e.left-(now-e.asOf)/e.length)
}

func (e *Execution) advance(now float64) { e.left, e.asOf = e.leftAt(now), max(e.asOf, now) }

// retime sets an execution's timer for its present pace.
func (m *Machines) retime(e *Execution) {
	timer, now := &e.timer, m.kernel.Now()
	length, ready := m.pace(e)
	if length == e.length && ready <= max(now, e.asOf) && timer.Pending() {
		return
	}
	e.advance(now)
	if length > 0 {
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
// of a division, that of the clock if it was worked out from its readings, and that of earlier attempts.
func (e *Execution) exceeds(duration, now float64) bool {
	if now > e.start {
		duration -= 1e-15*now + 1e-12*e.walltime
	}
	limit := e.walltime * (1 + 1e-15)
	return e.walltime > 0 && duration > limit && duration-float64(1e-12*e.owner.Ran()) > limit
}

// beginPhase makes the first of the phases the present one.
func (e *Execution) beginPhase(phases []entities.Phase) {
	e.phases, e.leftAfter = phases, 0
	if len(phases) > 1 {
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
	m.finish(e)
}

// AboutToEnd reports whether work is over but for rounding.
func (m *Machines) AboutToEnd(e *Execution) bool {
	const rounding = 1 + 1e-14
	if e.pooled {
		return m.leadOf(e).shared.pool.Due(&e.member) <= m.kernel.Now()*rounding
	}
	return e.asOf+float64(e.left*e.length) <= m.kernel.Now()*rounding
}

// Start returns when the work began.
func (e *Execution) Start() float64 { return e.start }

// Done returns the fraction of some work that is done.
func (m *Machines) Done(e *Execution) float64 {
	switch now := m.kernel.Now(); {
	case e.pooled && e.length > 0:
		return max(0, 1-m.leadOf(e).shared.pool.Left(&e.member)/e.length)
	case e.pooled:
		return 0
	default:
		return 1 - e.leftAt(now)
	}
}

// Abort ends work at once. Its owner is not told.
func (m *Machines) Abort(e *Execution) Outcome {
	done := m.Done(e)
	if e.pooled {
		m.leadOf(e).shared.pool.Remove(&e.member)
	}
	return m.end(e, Outcome{Done: done})
}
