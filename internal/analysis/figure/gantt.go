package figure

import (
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// boldOutline marks the critical path where no colour does.
const boldOutline vg.Length = 0.9

func swatch(label string, paint color.NRGBA) Key {
	return Key{Label: label, Style: Style{Color: paint}, Swatch: true}
}

func gantt(r *timeline.Run, colors Coloring) Figure {
	caption := []string{"A lane is a core or a link; idle hosts and links are left out. What shares a lane divides its height."}
	caption = append(caption, colors.caption(r)...)
	charts := make([]Chart, len(r.Panels))
	for i, p := range r.Panels {
		charts[i] = Chart{
			X: timeAxis(r), Y: Axis{Label: p.Title, Max: float64(p.Lanes), Reverse: true, Ticks: groupTicks(p)},
			Height: max(26, min(7.5*vg.Length(p.Lanes), 190)),
			Draw:   func(f Frame) { f.lanes(r, p, colors) },
		}
		charts[i].X.unlabelled = i < len(charts)-1
		if p.Kind == timeline.Stay {
			caption = append(caption, "Under VMs, a bar is a stay on a host, or a lease.")
		}
		if p.Heat != nil {
			caption = append(caption, fmt.Sprintf("%s: the %s bars on %s lanes are aggregated, so that the depth of colour is the share of the time in use; "+
				"of the critical path, at most the %s longest bars are drawn.", p.Title, whole(p.Count), whole(p.Lanes), whole(timeline.MostCriticalBars)))
		}
	}
	charts[0].Legend = colors.Keys(r, nil)
	return New("gantt", "Schedule", strings.Join(caption, " "), charts...)
}

func whole(n int) string { return numeral(float64(n), 0) }

func groupTicks(p timeline.Panel) (ticks []Tick) {
	for _, g := range p.Groups {
		ticks = append(ticks, Tick{float64(g.First) + float64(g.Lanes)/2, g.Name})
	}
	return ticks
}

func (f Frame) lanes(r *timeline.Run, p timeline.Panel, colors Coloring) {
	if p.Heat != nil {
		f.heat(r, p, colors)
	} else if f.Size().Y > 2*vg.Length(len(p.Groups)) {
		var borders [][]vg.Point
		for _, g := range p.Groups {
			borders = append(borders, segment(f.Min.X, f.Y(float64(g.First)), f.Max.X, f.Y(float64(g.First))))
		}
		f.Stroke(Style{Color: faint, Width: 0.4}, borders...)
	}
	for _, critical := range []bool{false, true} {
		var outlines [][]vg.Point
		for _, kind := range []timeline.Kind{timeline.Outage, timeline.Stay, timeline.Task, timeline.Transfer, timeline.Copy, timeline.Preempted, timeline.Failed} {
			var fills []color.NRGBA // in the order met, as that of a map would change the file
			boxes := map[color.NRGBA][][]vg.Point{}
			for _, bar := range p.Bars {
				if bar.Kind != kind || bar.Critical != critical {
					continue
				}
				box, fill := f.barBox(r, bar), colors.Fill(bar)
				if boxes[fill] == nil {
					fills = append(fills, fill)
				}
				if boxes[fill] = append(boxes[fill], box); critical && (colors.ByOwner() || box[2].Y-box[0].Y > 1.5) {
					outlines = append(outlines, closed(box))
				}
			}
			for _, fill := range fills {
				f.Fill(fill, boxes[fill]...)
			}
		}
		outline := Style{Width: 0.35}
		if colors.ByOwner() { // thinner in narrow lanes, or it would hide the fill
			outline.Width = max(0.5, min(boldOutline, f.Size().Y/vg.Length(5*p.Lanes)))
		}
		f.Stroke(outline, outlines...)
	}
	for _, bar := range p.Bars {
		f.barLabel(f.barBox(r, bar), bar, colors.Fill(bar))
	}
}

// barBox leaves a gap between neighbours that have room for one, and lets no bar vanish.
func (f Frame) barBox(r *timeline.Run, bar timeline.Bar) []vg.Point {
	const gap, least, leastCritical = 0.25, 0.15, 0.6
	left, right := f.X(max(bar.Start, r.Begin)), f.X(min(bar.Finish, r.End))
	bottom, top := f.Y(bar.Top+bar.Height), f.Y(bar.Top)
	dx, dy := min(gap/2, (right-left-least)/8), min(2*gap, (top-bottom)/10)
	if bar.Critical {
		dy = min(dy, (top-bottom-leastCritical)/2)
	}
	return Rect(left+dx, bottom+dy, max(right-dx, left+least), top-dy)
}

func (f Frame) barLabel(box []vg.Point, bar timeline.Bar, fill color.NRGBA) {
	const size = 6
	room, style := box[2].Sub(box[0]), TextStyle{Size: size, Align: 0.5, Color: inkOn(fill)}
	if room.Y < size || room.X < size || bar.Kind == timeline.Outage || f.TextWidth(size, bar.Name) > room.X-1.5 {
		return
	}
	f.Text(style, box[0].Add(room.Scale(0.5)), bar.Name)
}

// heat draws the map in a few shades, as runs of equal cells, at the resolution that print needs.
func (f Frame) heat(r *timeline.Run, p timeline.Panel, colors Coloring) {
	const shades, merged = 8, 3 // columns
	h := p.Heat
	columns := h.Columns / merged
	x := func(column int) vg.Length { return f.X(r.Begin + (r.End-r.Begin)*float64(column)/float64(columns)) }
	y := func(row int) vg.Length { return f.Y(float64(min(row*h.LanesPerRow, p.Lanes))) }
	keys := colors.Shades(nil)
	for _, layer := range []struct {
		kind          timeline.Kind
		cells, owners []byte
	}{{timeline.Outage, h.Down, nil}, {p.Kind, h.Busy, colors.ShadesOf(h)}, {timeline.Failed, h.Failed, nil}} {
		type paint struct{ key, level int }
		paintOf := func(row, column int) paint {
			at, sum, key, most := row*h.Columns+column*merged, 0.0, int(layer.kind), byte(0)
			for i, cell := range layer.cells[at:][:merged] {
				if sum += float64(cell) / (255 * merged); layer.owners != nil && cell > most {
					key, most = int(layer.owners[at+i]), cell
				}
			}
			return paint{key, int(sum*shades + 0.5)}
		}
		var boxes [timeline.Shades][shades + 1][][]vg.Point
		for row := range len(layer.cells) / h.Columns {
			for from, to := 0, 1; from < columns; from, to = to, to+1 {
				own := paintOf(row, from)
				for to < columns && paintOf(row, to) == own {
					to++
				}
				boxes[own.key][own.level] = append(boxes[own.key][own.level], Rect(x(from), y(row), x(to), y(row+1)))
			}
		}
		for key := range boxes {
			for level := 1; level <= shades; level++ {
				fill := keys[key].Style.Color
				fill.A = uint8(255 * level / shades)
				f.Fill(fill, boxes[key][level]...)
			}
		}
	}
}
