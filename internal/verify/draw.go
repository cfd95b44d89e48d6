package verify

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/power"
)

// A group is the cores of a host that are in one P-state.
type group struct{ cores, busy int }

// occupancy yields each time at which the host's cores change or begin or cease to poll, and how they then stand, by P-state.
func (h *host) occupancy(yield func(float64, []group) bool) {
	type shift struct {
		at    float64
		state int32
		by    group
	}
	var shifts []shift
	for _, t := range h.tracks {
		for _, stay := range t.states {
			busy := 0
			for _, s := range t.demand.during(stay.Start, stay.Finish) {
				now := min(t.cores, int(s.level))
				shifts, busy = append(shifts, shift{max(s.from, stay.Start), stay.PState, group{0, now - busy}}), now
			}
			shifts = append(shifts, shift{stay.Start, stay.PState, group{t.cores, 0}}, shift{stay.Finish, stay.PState, group{-t.cores, -busy}})
		}
	}
	for _, s := range h.polling {
		if stays := h.tracks[0].states; s.from > stays[0].Start {
			shifts = append(shifts, shift{at: s.from})
		}
	}
	slices.SortFunc(shifts, func(x, y shift) int { return cmp.Compare(x.at, y.at) })
	groups := make([]group, h.NumPStates())
	for i, s := range shifts {
		groups[s.state].cores += s.by.cores
		groups[s.state].busy += s.by.busy
		if i+1 < len(shifts) && shifts[i+1].at > s.at && !yield(s.at, groups) {
			return
		}
	}
}

// A draw is what a device's power row should say, from a time on.
type draw struct {
	from           float64
	state          string
	watts, working float64
}

// drawsWhenOn returns what the host's tasks and P-states make it draw.
func (h *host) drawsWhenOn() (draws []draw) {
	for time, groups := range h.occupancy {
		if h.pollsAt(time) {
			draws = append(draws, h.drawWhilePolling(time, groups))
			continue
		}
		d, busyCores := draw{from: time, state: idle}, 0
		for _, g := range groups {
			busyCores += g.busy
		}
		load := float64(busyCores) / float64(h.Cores)
		for state, g := range groups {
			curve := h.PState(state).Power
			d.watts += curve.Idle * float64(g.cores-g.busy) / float64(h.Cores)
			if g.busy > 0 {
				d.state, d.working = busy, d.working+(wattsAt(curve, load)-curve.Idle*(1-load))*float64(g.busy)/float64(busyCores)
			}
		}
		d.watts, d.working = max(0, d.watts+d.working), max(0, d.working)
		draws = append(draws, d)
	}
	return draws
}

func wattsAt(curve *power.Curve, load float64) float64 {
	if load == 0 {
		return curve.Idle
	}
	place := load * float64(len(curve.Loaded)-1)
	below, part := math.Modf(place)
	return (1-part)*curve.Loaded[int(below)] + part*curve.Loaded[int(math.Ceil(place))]
}

func (s *store) draws() (draws []draw) {
	for _, step := range s.busy {
		if step.level > 0 {
			draws = append(draws, draw{step.from, busy, s.Power.Busy(), s.Power.Busy()})
		} else {
			draws = append(draws, draw{step.from, idle, s.Power.Idle, 0})
		}
	}
	return draws
}
