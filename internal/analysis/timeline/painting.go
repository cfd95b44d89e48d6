package timeline

import (
	"math"
	"slices"
	"sync"
)

// A Painting is a chart in colours, on a clock that other runs may share. Goroutines may share it.
//
// Its aggregates are cut from tiles, as a map's are: level k has 2^k of them side by side. Those
// of many bars are made at the start, so a window takes time in its pixels and not in its bars.
type Painting struct {
	*Chart
	Used       [Shades]bool
	begin, end float64
	shades     [][]uint8 // by sheet and piece

	mu    sync.Mutex
	tiles map[tileKey]*Heat
	spare [Shades][]float64
}

type tileKey struct {
	sheet, level, top, bottom int
	index                     int64
}

const (
	tileColumns = 256
	tileRows    = 160
	mostTiles   = 512    // of 120 kB at most
	crowdedTile = 30_000 // pieces
	deepest     = 40     // level
)

// Paint takes O(n log n) time in the bars.
func (c *Chart) Paint(shading Shading, begin, end float64) *Painting {
	p := &Painting{Chart: c, begin: begin, end: end, tiles: map[tileKey]*Heat{}}
	var crowded []tileKey
	for i, s := range c.sheets {
		shades := make([]uint8, len(s.pieces))
		for j := range shades {
			shades[j] = c.log.shade(s.pieces[j].Activity, shading)
			p.Used[shades[j]] = true
		}
		p.shades = append(p.shades, shades)
		for index := range int64(4) { // of which a whole run is shown
			crowded = append(crowded, tileKey{i, 2, 0, s.Lanes, index})
		}
	}
	for ; len(crowded) > 0 && len(p.tiles) < mostTiles/2; crowded = crowded[1:] {
		if key := crowded[0]; c.sheets[key.sheet].hasMore(p.areaOf(key), crowdedTile) {
			p.tile(key)
			key.level, key.index = key.level+1, 2*key.index
			crowded = append(crowded, key)
			key.index++
			crowded = append(crowded, key)
		}
	}
	return p
}

func (s *sheet) hasMore(area Area, than int) bool {
	for range s.within(area) {
		if than--; than < 0 {
			return true
		}
	}
	return false
}

func (p *Painting) timeOf(level int, column int64) float64 {
	if column == tileColumns<<level {
		return p.end
	}
	return p.begin + (p.end-p.begin)*math.Ldexp(float64(column)/tileColumns, -level)
}

func (p *Painting) areaOf(key tileKey) Area {
	return Area{p.timeOf(key.level, key.index*tileColumns), p.timeOf(key.level, (key.index+1)*tileColumns), key.top, key.bottom}
}

func (p *Painting) tile(key tileKey) *Heat {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.tiles[key]; known != nil {
		return known
	}
	m, count := newMosaic(p.areaOf(key), tileRows, tileColumns), 0
	m.spare = &p.spare
	for i, piece := range p.sheets[key.sheet].within(m.area) {
		m.add(piece, p.shades[key.sheet][i])
		count++
	}
	heat := m.heat()
	if count > crowdedTile && len(p.tiles) < mostTiles {
		p.tiles[key] = heat
	}
	return heat
}

// A Cut is a time that is whole columns of one level. It suits all paintings on one clock.
type Cut struct {
	From, To   float64
	level      int
	first, end int64
}

// Cut widens a time of the clock to whole columns: as many as are wanted, within a factor of √2.
func (p *Painting) Cut(from, to float64, columns int) Cut {
	share := func(time float64) float64 { return max(0, min(1, (time-p.begin)/(p.end-p.begin))) }
	level := int(max(0, min(deepest, math.Round(math.Log2(float64(columns)/tileColumns/(share(to)-share(from)))))))
	all := int64(tileColumns) << level
	first := min(all-1, int64(share(from)*float64(all)))
	end := max(first+1, int64(math.Ceil(share(to)*float64(all))))
	return Cut{p.timeOf(level, first), p.timeOf(level, end), level, first, end}
}

// Window returns some lanes of a panel: their bars if they are few, or else their
// aggregate, with those bars of the critical path that are a few columns long.
func (p *Painting) Window(panel int, cut Cut, top, bottom, mostBars int) Panel {
	s := p.sheets[panel]
	top = max(0, min(top, s.Lanes-1))
	shown, area := s.Panel, Area{cut.From, cut.To, top, max(top+1, min(bottom, s.Lanes))}
	if shown.Groups = nil; !s.hasMore(area, mostBars) {
		shown.Bars = p.bars(s, area)
		return shown
	}
	shown.Heat = p.join(tileKey{sheet: panel, level: cut.level, top: area.Top, bottom: area.Bottom}, cut)
	shown.Bars = p.criticalBars(s, area, 3*(cut.To-cut.From)/float64(cut.end-cut.first))
	return shown
}

// join copies the columns of a cut from their tiles.
func (p *Painting) join(key tileKey, cut Cut) *Heat {
	h := new(newMosaic(p.areaOf(key), tileRows, int(cut.end-cut.first)).Heat)
	for key.index = cut.first / tileColumns; key.index*tileColumns < cut.end; key.index++ {
		tile, offset := p.tile(key), int(key.index*tileColumns-cut.first)
		from, to := max(0, -offset), min(tileColumns, h.Columns-offset)
		for whole, part := range map[*[]byte][]byte{&h.Busy: tile.Busy, &h.Shades: tile.Shades, &h.Down: tile.Down} {
			if part != nil && *whole == nil {
				*whole = make([]byte, h.Rows*h.Columns)
			}
			row := 0
			for cells := range slices.Chunk(part, tileColumns) {
				copy((*whole)[row*h.Columns+offset+from:], cells[from:to])
				row++
			}
		}
	}
	return h
}
