package timeline

import (
	"math"
	"slices"
)

// Shades is how many colours an aggregate may have.
const Shades = 16

// A Shading gives each bar one of the [Shades], by what it is and whose. An outage keeps the number of its Kind, and no other bar may take that.
type Shading struct {
	By Division
	Of func(kind Kind, owner string) uint8
}

func (l *Log) shade(a *Activity, s Shading) uint8 {
	if a.kind == Outage {
		return uint8(Outage)
	}
	return s.Of(a.kind, l.ownerOf(a, s.By))
}

// A mosaic sums the area of each shade in the cells of a Heat, in O(1) for each piece:
// it keeps differences along both axes, of which a rectangle has a few at each corner.
type mosaic struct {
	Heat
	area        Area
	differences [Shades][]float64
	spare       *[Shades][]float64 // their memory, which the next mosaic may have; or nil
}

func newMosaic(area Area, mostRows, columns int) *mosaic {
	lanes := area.Bottom - area.Top
	perRow := (lanes + mostRows - 1) / mostRows
	return &mosaic{Heat: Heat{Top: area.Top, Rows: (lanes + perRow - 1) / perRow, Columns: columns, LanesPerRow: perRow}, area: area}
}

func (m *mosaic) add(p *piece, shade uint8) {
	perSecond, stride := float64(m.Columns)/(m.area.To-m.area.From), m.Columns+2
	left, right := max(0, (p.Start-m.area.From)*perSecond), min(float64(m.Columns), (p.Finish-m.area.From)*perSecond)
	if !(left < right) {
		return
	} else if m.differences[shade] == nil {
		m.differences[shade] = m.allocate(shade, (m.Rows+2)*stride)
	}
	first, last := int(left), int(right)
	along := func(row int, level float64) {
		cells := m.differences[shade][row*stride:]
		cells[first] += level * (float64(first+1) - left)
		cells[first+1] += level * (left - float64(first))
		cells[last] -= level * (float64(last+1) - right)
		cells[last+1] -= level * (right - float64(last))
	}
	from := func(lane int, load float64) {
		row, into := (lane-m.Top)/m.LanesPerRow, (lane-m.Top)%m.LanesPerRow
		if along(row, load*float64(m.LanesPerRow-into)); into > 0 {
			along(row+1, load*float64(into))
		}
	}
	from(max(int(p.first), m.area.Top), p.load)
	from(min(int(p.first+p.lanes), m.area.Bottom), -p.load)
}

// allocate spares the collector, for which a round through a large run takes as long as a hundred windows.
func (m *mosaic) allocate(shade uint8, size int) []float64 {
	if m.spare == nil {
		return make([]float64, size)
	}
	m.spare[shade] = slices.Grow(m.spare[shade][:0], size)[:size]
	clear(m.spare[shade])
	return m.spare[shade]
}

// heat gives each cell the shade that has the most of it.
func (m *mosaic) heat() *Heat {
	const rounding = 1e-9 // of the sums, in lanes
	h, cells := m.Heat, m.Rows*m.Columns
	h.Busy, h.Shades = make([]byte, cells), make([]byte, cells)
	if m.differences[Outage] != nil {
		h.Down = make([]byte, cells)
	}
	total, most := make([]float64, m.Columns), make([]float64, m.Columns)
	above := make([]float64, Shades*m.Columns)
	for row := range m.Rows {
		height := float64(min(m.LanesPerRow, m.area.Bottom-m.Top-row*m.LanesPerRow))
		share := func(lanes float64) byte { return byte(math.Round(255 * max(0, min(1, lanes/height)))) }
		clear(total)
		clear(most)
		for shade, differences := range m.differences {
			if differences == nil {
				continue
			}
			level, sums := 0.0, above[shade*m.Columns:][:m.Columns]
			for column, difference := range differences[row*(m.Columns+2):][:m.Columns] {
				level += difference
				if sums[column] += level; shade == int(Outage) {
					h.Down[row*m.Columns+column] = share(sums[column])
				} else if total[column] += sums[column]; sums[column] > most[column]+rounding {
					most[column], h.Shades[row*m.Columns+column] = sums[column], byte(shade)
				}
			}
		}
		for column, lanes := range total {
			h.Busy[row*m.Columns+column] = share(lanes)
		}
	}
	return &h
}
