package brokers

import (
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
)

// A hostProfile is what a plan's runs take of a host over time. It limits all but
// cores, which a plan books one by one.
type hostProfile struct {
	resource.Profile
	room     resource.Room
	calendar *resource.Calendar // nil if the host has no countable resources
	host     int
}

// mayRunOut reports whether a run must be booked in its host's profile.
func (p *Problem) mayRunOut(task, host int, length float64) bool {
	return length > 0 && p.run.Binds(p.tasks[task], host)
}

// newHostProfile starts from what earlier plans hold. Steps that use memory or resources
// begin in list order, so a new one cannot begin before the last of theirs.
func (p *Problem) newHostProfile(host int) *hostProfile {
	on := p.run.Host(host)
	open, holders := p.Now(), on.Holders()
	for _, b := range holders {
		open = max(open, b.Span().Start)
	}
	h := &hostProfile{Profile: resource.NewProfile(open), room: resource.RoomIn(p.Host(host).Capacity().WithCores(resource.AnyCores)), host: host}
	if len(on.Resources) > 0 {
		h.calendar = resource.NewCalendar(on.Resources)
	}
	for _, b := range holders {
		h.Add(open, b.Span().Finish, Amounts{Cores: 1, Memory: b.Terms().Memory}, +1)
		h.bookUnits(b.Terms().Resources, open, b.Span().Finish, on.SlotsOf(b))
	}
	return h
}

// fit returns the earliest start, not before ready, at which there is room for so long a run of a task.
func (h *hostProfile) fit(t *state.Task, ready, length float64, bound decisions.Slots) float64 {
	room := h.room.Less(t.Needs(1))
	if need := t.Terms().Resources; len(need) > 0 {
		return h.calendar.EarliestBeside(&h.Profile, ready, math.Inf(1), length, room, need, bound[h.host])
	}
	return h.Earliest(ready, math.Inf(1), length, room)
}

// book enters a run, in the wanted slots if it can. It adds the slots that the run got to chosen, and returns chosen.
func (h *hostProfile) book(t *state.Task, start, finish float64, wanted, chosen decisions.Slots) decisions.Slots {
	h.Add(start, finish, t.Needs(1), +1)
	if slots := h.bookUnits(t.Terms().Resources, start, finish, wanted[h.host]); slots != nil {
		if chosen == nil {
			chosen = decisions.Slots{}
		}
		chosen[h.host] = slots
	}
	return chosen
}

func (h *hostProfile) bookUnits(need resource.Counts, start, finish float64, wanted resource.Slots) resource.Slots {
	if len(need) == 0 {
		return nil
	}
	slots := h.calendar.Choose(start, finish, need, wanted)
	h.calendar.Add(start, finish, need, slots, +1)
	return slots
}
