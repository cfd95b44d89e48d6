package timeline

import "slices"

// A Panel is a part of the Gantt chart: the cores, the VMs or the links.
type Panel struct {
	Title  string
	Kind   Kind // of its usual bars
	Lanes  int
	Groups []Group
	Count  int   // of bars, had each been drawn
	Bars   []Bar // with a Heat, only the longest of the critical path
	Heat   *Heat // nil if every bar is drawn
}

// A Group is the lanes of a host or link or, among very many, of several.
type Group struct {
	Name         string
	First, Lanes int
}

// A Bar is an activity on adjacent lanes, or on a slice of one.
type Bar struct {
	Kind          Kind
	Critical      bool
	Start, Finish float64
	Top, Height   float64 // in lanes
	Name, Detail  string
	Owners        Owners
}

// MostCriticalBars is how many bars a panel with a Heat has at most.
const MostCriticalBars = 1000

const (
	mostBars   = 16_000 // in all panels
	mostGroups = 2000
)

func (l *Log) panels(begin, end float64) (panels []Panel) {
	within := func(all []*Activity) []*Activity {
		return slices.DeleteFunc(slices.Clone(all), func(a *Activity) bool { return !a.isWithin(begin, end) })
	}
	left, outages := mostBars, within(l.Outages)
	for _, p := range []struct {
		title  string
		kind   Kind
		tracks []track
	}{
		{"Cores", Task, l.hostTracks(within(l.attempts), outages)},
		{"VMs", Stay, l.hostTracks(within(l.Stays), outages)},
		{"Links", Transfer, l.linkTracks(within(l.transfers))},
	} {
		if len(p.tracks) > 0 {
			panel := l.panel(Panel{Title: p.title, Kind: p.kind}, p.tracks, begin, end, left)
			panels, left = append(panels, panel), left-len(panel.Bars)
		}
	}
	return panels
}

func (l *Log) panel(p Panel, tracks []track, begin, end float64, room int) Panel {
	slots := make([]int, len(tracks))
	for _, t := range tracks {
		p.Count += len(t.uses)
	}
	for i, t := range tracks {
		if slots[i] = 1; p.Count <= room || t.capacity > 1 { // a heat map does not divide a lane
			slots[i] = t.pack()
		}
		p.Groups = append(p.Groups, Group{t.name, p.Lanes, min(slots[i], t.capacity)})
		p.Lanes += p.Groups[i].Lanes
	}
	groups := p.Groups
	pieces := func(yield func(piece) bool) {
		for i, t := range tracks {
			for _, u := range t.uses {
				if !yield(u.piece(groups[i], slots[i])) {
					return
				}
			}
		}
	}
	if p.Count > room {
		p.Heat = newHeat(p, tracks, begin, end)
		p.Heat.Shade = func(shading Shading) []byte { return l.shadeAll(pieces, Area{begin, end, 0, p.Lanes}, shading) }
	}
	var chosen []piece
	for piece := range pieces {
		if p.Heat == nil || piece.critical {
			chosen = append(chosen, piece)
		}
	}
	if p.Heat != nil {
		slices.SortStableFunc(chosen, longestFirst)
		chosen = chosen[:min(len(chosen), MostCriticalBars)]
	}
	for i := range chosen {
		p.Bars = append(p.Bars, l.bar(&chosen[i]))
	}
	p.Groups = merged(p.Groups)
	return p
}

func merged(groups []Group) (few []Group) {
	for some := range slices.Chunk(groups, (len(groups)+mostGroups-1)/mostGroups) {
		g, last := some[0], some[len(some)-1]
		if len(some) > 1 {
			g.Name, g.Lanes = g.Name+" … "+last.Name, last.First+last.Lanes-g.First
		}
		few = append(few, g)
	}
	return few
}
