package timeline

import (
	"cmp"
	"iter"
	"math"
	"slices"
)

// A Chart is a run's Gantt chart, laid out once, so that any window of it is found quickly and no bar changes its lane.
type Chart struct {
	log    *Log
	sheets []*sheet
}

// A sheet is a panel with all its bars.
type sheet struct {
	Panel
	pieces   []piece
	critical []piece // the longest first
	bounds   []span  // of each chunk of pieces. Rows come in order of ending, so a window meets few chunks
}

const chunk = 64

// A piece is a bar, and the area that it adds to an aggregate.
type piece struct {
	*Activity
	top, height  float64
	first, lanes int32
	load         float64 // on each of those lanes
}

// fewCores is how many a platform may have for even its idle ones to get lanes, with which its runs line up.
const fewCores = 256

// NewChart takes O(n) time in the holds of a log whose path is traced, and O(n log n) in those that share cores or links.
func NewChart(l *Log) *Chart {
	c := &Chart{log: l}
	for _, s := range []*sheet{l.hostSheet("Cores", Task, l.attempts), l.hostSheet("VMs", Stay, l.Stays), l.linkSheet()} {
		if len(s.pieces) == 0 {
			continue
		}
		for some := range slices.Chunk(s.pieces, chunk) {
			bounds := span{start: math.Inf(1), finish: math.Inf(-1)}
			for _, p := range some {
				bounds.start, bounds.finish = min(bounds.start, p.Start), max(bounds.finish, p.Finish)
				if p.critical {
					s.critical = append(s.critical, p)
				}
			}
			s.bounds = append(s.bounds, bounds)
		}
		slices.SortStableFunc(s.critical, longestFirst)
		s.Groups, c.sheets = merged(s.Groups), append(c.sheets, s)
	}
	return c
}

func (l *Log) hostSheet(title string, kind Kind, activities []*Activity) *sheet {
	s, groups, tracks := &sheet{Panel: Panel{Title: title, Kind: kind}}, make([]Group, len(l.Hosts)), make([]track, len(l.Hosts))
	blocks := 0
	for _, a := range activities {
		blocks += len(a.blocks)
		for h := range a.holds() {
			if h.first == shared {
				tracks[h.host].uses = append(tracks[h.host].uses, use{a, shared, h.cores})
			} else {
				groups[h.host].Lanes = max(groups[h.host].Lanes, int(h.first+h.cores))
			}
		}
	}
	s.pieces = make([]piece, 0, blocks)
	cores := 0
	for _, h := range l.Hosts {
		cores += h.Cores
	}
	for i, h := range l.Hosts {
		g, slots := &groups[i], 0
		if tracks[i].uses != nil {
			slots = tracks[i].pack()
			g.Lanes = max(g.Lanes, min(slots, max(1, h.Cores)))
		}
		if kind == Task && cores <= fewCores && !h.carrier {
			g.Lanes = max(g.Lanes, h.Cores)
		}
		if g.Name, g.First = h.Name, s.Lanes; g.Lanes > 0 {
			s.addGroup(*g, tracks[i], slots)
		}
	}
	for _, a := range activities {
		for h := range a.holds() {
			if h.first != shared {
				s.addLanes(a, int32(groups[h.host].First)+h.first, h.cores)
			}
		}
	}
	for _, a := range l.Outages {
		if g := groups[a.Lead()]; g.Lanes > 0 && len(activities) > 0 {
			s.addLanes(a, int32(g.First), int32(g.Lanes))
		}
	}
	return s
}

func (l *Log) linkSheet() *sheet {
	s := &sheet{Panel: Panel{Title: "Links", Kind: Transfer}}
	for _, t := range l.linkTracks(slices.Clone(l.transfers)) {
		s.addGroup(Group{t.name, s.Lanes, 1}, t, t.pack())
	}
	return s
}

// addGroup adds lanes, and the packed uses that share them.
func (s *sheet) addGroup(g Group, t track, slots int) {
	s.Groups, s.Lanes = append(s.Groups, g), s.Lanes+g.Lanes
	for _, u := range t.uses {
		s.pieces = append(s.pieces, u.piece(g, slots))
	}
}

// addLanes lets an activity on adjacent lanes be one bar, even across hosts.
func (s *sheet) addLanes(a *Activity, first, lanes int32) {
	if last := len(s.pieces) - 1; last >= 0 && s.pieces[last].Activity == a && s.pieces[last].first+s.pieces[last].lanes == first {
		s.pieces[last].lanes += lanes
		s.pieces[last].height += float64(lanes)
		return
	}
	s.pieces = append(s.pieces, piece{a, float64(first), float64(lanes), first, lanes, 1})
}

// An Area is some time of some lanes.
type Area struct {
	From, To    float64
	Top, Bottom int
}

func (p *piece) touches(area Area) bool {
	return int(p.first) < area.Bottom && int(p.first+p.lanes) > area.Top && p.isWithin(area.From, area.To)
}

// within yields the pieces that touch an area, with their places.
func (s *sheet) within(area Area) iter.Seq2[int, *piece] {
	return func(yield func(int, *piece) bool) {
		for c, bounds := range s.bounds {
			if bounds.finish < area.From || bounds.start > area.To {
				continue
			}
			for i := c * chunk; i < min((c+1)*chunk, len(s.pieces)); i++ {
				if p := &s.pieces[i]; p.touches(area) && !yield(i, p) {
					return
				}
			}
		}
	}
}

// Panels returns the chart's, without their bars.
func (c *Chart) Panels() (panels []Panel) {
	for _, s := range c.sheets {
		panels = append(panels, s.Panel)
	}
	return panels
}

// Log returns what the chart is of.
func (c *Chart) Log() *Log { return c.log }

// Schedule returns a Run with only its path, and those of the chart's panels that have anything between two times.
func (c *Chart) Schedule(begin, end float64, shading Shading) *Run {
	var panels []Panel
	for _, s := range c.sheets {
		p, area := s.Panel, Area{begin, end, 0, s.Lanes}
		if s.hasMore(area, mostBars/2) {
			m := newMosaic(area, heatRows, heatColumns)
			for _, piece := range s.within(area) {
				m.add(piece, c.log.shade(piece.Activity, shading))
				p.Count++
			}
			p.Heat, p.Bars = m.heat(), c.criticalBars(s, area, 0)
		} else {
			p.Bars = c.bars(s, area)
			p.Count = len(p.Bars)
		}
		if p.Count > 0 {
			panels = append(panels, p)
		}
	}
	return c.log.runWith(panels, begin, end)
}

func (c *Chart) bars(s *sheet, area Area) (bars []Bar) {
	for _, piece := range s.within(area) {
		bars = append(bars, c.log.bar(piece))
	}
	return bars
}

// criticalBars returns the longest of those in an area that last at least so long.
func (c *Chart) criticalBars(s *sheet, area Area, least float64) (bars []Bar) {
	for i := 0; i < len(s.critical) && len(bars) < MostCriticalBars && s.critical[i].Finish-s.critical[i].Start >= least; i++ {
		if s.critical[i].touches(area) {
			bars = append(bars, c.log.bar(&s.critical[i]))
		}
	}
	return bars
}

// BarsOf returns those of a task's attempts, which lie between two times in the first panel.
func (c *Chart) BarsOf(job, task string, from, to float64) (bars []Bar) {
	key := TaskKey{c.log.Names.Find(job, 0), c.log.Names.Find(task, 0)}
	if len(c.sheets) == 0 || c.sheets[0].Kind != Task {
		return nil
	}
	for _, p := range c.sheets[0].within(Area{from, to, 0, math.MaxInt}) {
		if p.key() == key && p.kind != Outage {
			bars = append(bars, c.log.bar(p))
		}
	}
	return bars
}

func (l *Log) bar(p *piece) Bar {
	return Bar{p.kind, p.critical, p.Start, p.Finish, p.top, p.height, l.text(p.name), l.detail(p.Activity), l.ownersOf(p.Activity)}
}

func longestFirst(a, b piece) int { return cmp.Compare(b.Finish-b.Start, a.Finish-a.Start) }
