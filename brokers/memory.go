package brokers

import (
	"math"

	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
)

// A hostProfile is what a plan's runs take of a host over time. It limits all but
// cores, which a plan books one by one.
type hostProfile struct {
	resource.Profile
	room resource.Room
}

// holdsMemory reports whether a run must be booked in its host's profile.
func (p *Problem) holdsMemory(task, host int, length float64) bool {
	return length > 0 && !p.tasks[task].Needs(1).OnlyCores() && p.run.MemoryBinds(host)
}

// newHostProfile starts from what earlier plans hold. Steps that use memory
// begin in list order, so a new one cannot begin before the last of theirs.
func (p *Problem) newHostProfile(host int) *hostProfile {
	open, holders := p.Now(), p.run.Host(host).Holders()
	for _, b := range holders {
		open = max(open, b.Span().Start)
	}
	h := &hostProfile{resource.NewProfile(open), resource.RoomIn(p.Host(host).Capacity().WithCores(resource.AnyCores))}
	for _, b := range holders {
		h.Add(open, b.Span().Finish, Amounts{Cores: 1, Memory: b.Memory()}, +1)
	}
	return h
}

// fit returns the earliest start, not before ready, at which there is room for so long a run of a task.
func (h *hostProfile) fit(t *state.Task, ready, length float64) float64 {
	return h.Earliest(ready, math.Inf(1), length, h.room.Less(t.Needs(1)))
}

func (h *hostProfile) book(t *state.Task, start, finish float64) {
	h.Add(start, finish, t.Needs(1), +1)
}
