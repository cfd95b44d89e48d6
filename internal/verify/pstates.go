package verify

import (
	"cmp"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/traces"
)

// A track is cores that go through their P-states together: one, or all of a host.
type track struct {
	cores  int
	states []*traces.PState // they tile the run
	demand profile          // cores asked for
	pace   profile          // share of full speed; empty if that is always 1
}

// stateAt returns the P-state in force at a time.
func (t *track) stateAt(time float64) int { return int(t.from(time)[0].PState) }

// from returns the stays from the one in force at a time on: at least one.
func (t *track) from(time float64) []*traces.PState {
	return t.states[max(0, sort.Search(len(t.states), func(i int) bool { return t.states[i].Start > time })-1):]
}

func (a *audit) checkPStates(rows []traces.PState) {
	byHost := make([][]*traces.PState, len(a.hosts))
	for i := range rows {
		switch row, h := &rows[i], a.hostNamed(rows[i].Host); {
		case h == nil || h.NumPStates() == 1:
			a.report(PStates, "host %q has a pstates row, but the platform has no such host with several", row.Host)
		case !isSpan(row.Start, row.Ready) || !isSpan(row.Ready, row.Finish):
			a.report(PStates, "host %q has a pstates row with start %v, ready %v and finish %v", h.Name, row.Start, row.Ready, row.Finish)
		case row.PState < 0 || int(row.PState) >= h.NumPStates() || row.Speed != h.PState(int(row.PState)).Speed:
			a.report(PStates, "host %q has no P-state %d of speed %v", h.Name, row.PState, row.Speed)
		case row.Core != nil && (h.OneFrequency() || int(*row.Core) < h.firstCore || int(*row.Core) >= h.firstCore+h.Cores):
			a.report(PStates, "host %q has no core %d with a P-state of its own", h.Name, *row.Core)
		default:
			byHost[h.index] = append(byHost[h.index], row)
		}
	}
	for i := range a.hosts {
		h := &a.hosts[i]
		if h.NumPStates() > 1 && a.begin < a.end && a.readTracks(h, byHost[i]) {
			a.checkGovernor(h)
			continue
		}
		only := &traces.PState{Start: a.begin, Ready: a.begin, Finish: a.end, PState: int32(h.FirstPState())}
		h.tracks = []track{{cores: h.Cores, states: []*traces.PState{only}, demand: h.demand}}
	}
}

// readTracks reports whether each of the host's cores is in one state at each time.
func (a *audit) readTracks(h *host, rows []*traces.PState) bool {
	slices.SortStableFunc(rows, func(x, y *traces.PState) int {
		return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.Finish, y.Finish))
	})
	isSplit := slices.ContainsFunc(rows, func(row *traces.PState) bool { return row.Core != nil })
	if !isSplit {
		h.tracks = []track{{cores: h.Cores, states: rows, demand: h.demand}}
		return a.checkSwitches(h, rows)
	}
	h.tracks = make([]track, h.Cores)
	for _, row := range rows {
		tracks := h.tracks
		if row.Core != nil {
			tracks = tracks[int(*row.Core)-h.firstCore:][:1]
		}
		for i := range tracks {
			tracks[i].states = append(tracks[i].states, row)
		}
	}
	for i, demand := range h.demandByCore() {
		h.tracks[i].cores, h.tracks[i].demand = 1, demand
		if !a.checkSwitches(h, h.tracks[i].states) {
			return false
		}
	}
	return true
}

func (h *host) demandByCore() []profile {
	changes := make([][]change, h.Cores)
	for _, held := range h.holds {
		for core := held.first - h.firstCore; core < held.end-h.firstCore; core++ {
			changes[core] = append(changes[core], change{held.by.start, 1}, change{held.by.finish, -1})
		}
	}
	demands := make([]profile, h.Cores)
	for core := range demands {
		demands[core] = newProfile(changes[core])
	}
	return demands
}

// checkSwitches checks that each switch takes its time, and reports whether the stays tile the run.
func (a *audit) checkSwitches(h *host, stays []*traces.PState) bool {
	covered, state := a.begin, h.FirstPState()
	for _, s := range stays {
		if s.Start != covered {
			a.report(PStates, "host %q has a pstates row that starts at %v, where one should start at %v", h.Name, s.Start, covered)
			return false
		}
		ready := s.Start
		if int(s.PState) != state {
			ready = min(s.Start+h.Scaling.Latency, s.Finish)
		}
		if s.Ready != ready {
			a.report(PStates, "host %q goes from P-state %d to %d at %v and is ready at %v, but should be at %v", h.Name, state, s.PState, s.Start, s.Ready, ready)
		}
		covered, state = s.Finish, int(s.PState)
	}
	if covered != a.end {
		a.report(PStates, "the pstates rows of host %q end at %v, but the run ends at %v", h.Name, covered, a.end)
	}
	return covered == a.end
}
