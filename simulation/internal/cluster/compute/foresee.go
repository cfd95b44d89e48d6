package compute

import (
	"github.com/gridloom/gridloom/internal/base/prefetch"
	"github.com/gridloom/gridloom/sim"
)

// An Ending is work that will soon end, with its first host. In a large run, the memory that its end touches has left the cache.
// One ending's cache misses come one after another, while those of a batch overlap. Nothing in this file changes a result.
type Ending struct {
	Owner Owner
	Host  int
}

// Prefetch is for a host on which work is about to start or end.
func (m *Machines) Prefetch(host int) {
	prefetch.Value(&m.hosts[host])
	m.meter.Prefetch(host)
}

func (m *Machines) foresee(e *Execution) {
	if e.owner != nil { // or it has ended meanwhile
		e.foreseen, m.endings = true, append(m.endings, Ending{e.owner, int(e.lead)})
		m.Prefetch(int(e.lead))
	}
}

func (m *Machines) tellEndings() {
	m.OnEnding(m.endings)
	m.endings = m.endings[:0]
}

func (m *Machines) foreseeTimers(soon []sim.Handler) {
	for _, handler := range soon {
		if e, is := handler.(*Execution); is {
			prefetch.Value(e)
		}
	}
	for _, handler := range soon {
		if e, is := handler.(*Execution); is {
			prefetch.Value(e.timing)
			m.foresee(e)
		}
	}
	m.tellEndings()
}

// foreseeLater is for the next to end in a pool, whose timer does not tell which that is.
func (m *Machines) foreseeLater(e *Execution) {
	const batch = 16
	prefetch.Value(e)
	if m.upcoming = append(m.upcoming, e); len(m.upcoming) < batch {
		return
	}
	for _, next := range m.upcoming {
		if !next.foreseen {
			m.foresee(next)
		}
	}
	m.upcoming = m.upcoming[:0]
	m.tellEndings()
}
