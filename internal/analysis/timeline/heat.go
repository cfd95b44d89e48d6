package timeline

import (
	"iter"
	"math"
	"slices"
)

// A Heat stands for bars that are too many to draw. A cell is some adjacent lanes over an
// interval, and holds the share of that area, from 0 to 255, that was in use.
type Heat struct {
	Rows, Columns int
	Top           int    // the first lane
	LanesPerRow   int    // the last row may have fewer
	Busy          []byte // by rows; a link is busy while it carries any transfer
	Failed, Down  []byte // failed attempts on space-shared hosts, a part of Busy; outages. Nil if there are none

	Shades []byte               // of a [Chart]: by cell, the shade that has the most of it
	Shade  func(Shading) []byte // of any other: finds those
}

const (
	heatRows    = 300
	heatColumns = 1200
)

func newHeat(p Panel, tracks []track, begin, end float64) *Heat {
	h := &Heat{Columns: heatColumns, LanesPerRow: (p.Lanes + heatRows - 1) / heatRows}
	h.Rows = (p.Lanes + h.LanesPerRow - 1) / h.LanesPerRow
	busy, failed, down := raster{Heat: h, begin: begin, end: end}, raster{Heat: h, begin: begin, end: end}, raster{Heat: h, begin: begin, end: end}
	var asked []span
	for i, t := range tracks {
		g := p.Groups[i]
		asked = slices.Grow(asked[:0], len(t.uses))
		for _, u := range t.uses {
			whole := span{u.Start, u.Finish, 1}
			switch {
			case u.kind == Outage:
				down.add(whole, g.First, g.Lanes)
			case u.first < 0:
				asked = append(asked, span{u.Start, u.Finish, float64(u.cores)})
			case u.kind == Failed:
				failed.add(whole, g.First+int(u.first), int(u.cores))
				fallthrough
			default:
				busy.add(whole, g.First+int(u.first), int(u.cores))
			}
		}
		for s := range capped(asked, float64(g.Lanes)) {
			busy.add(span{s.start, s.finish, s.level / float64(g.Lanes)}, g.First, g.Lanes)
		}
	}
	busy.add(span{}, 0, 1) // it is never nil
	h.Busy, h.Failed, h.Down = busy.cells(p.Lanes), failed.cells(p.Lanes), down.cells(p.Lanes)
	return h
}

func (l *Log) shadeAll(pieces iter.Seq[piece], area Area, shading Shading) []byte {
	m := newMosaic(area, heatRows, heatColumns)
	for p := range pieces {
		m.add(&p, l.shade(p.Activity, shading))
	}
	return m.heat().Shades
}

// A raster is one layer of a Heat.
type raster struct {
	*Heat
	begin, end float64
	rows       []bins
}

func (r *raster) add(s span, first, lanes int) {
	for len(r.rows) < r.Rows {
		r.rows = append(r.rows, newBins(r.begin, r.end, r.Columns))
	}
	for lane, end := first, first+lanes; lane < end; {
		row := lane / r.LanesPerRow
		next := min(end, (row+1)*r.LanesPerRow)
		r.rows[row].add(span{s.start, s.finish, s.level * float64(next-lane)})
		lane = next
	}
}

func (r *raster) cells(lanes int) (cells []byte) {
	for i, row := range r.rows {
		height := float64(min(r.LanesPerRow, lanes-i*r.LanesPerRow))
		for _, mean := range row.means() {
			cells = append(cells, byte(math.Round(255*min(1, mean/height))))
		}
	}
	return cells
}
