package figure

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// BarColor is the fill of a bar of a Gantt chart. Critical bars also have an outline.
func BarColor(kind timeline.Kind, critical bool) color.NRGBA {
	switch {
	case kind == timeline.Failed:
		return rgb(0xb2182b)
	case kind == timeline.Outage:
		return rgb(0xc8c8c8)
	case critical:
		return rgb(0xf0b429)
	case kind == timeline.Preempted:
		return rgb(0x5e3c99)
	case kind == timeline.Copy:
		return rgb(0xcc79a7)
	case kind == timeline.Transfer:
		return rgb(0x009e73)
	case kind == timeline.Stay:
		return rgb(0x56b4e9)
	}
	return rgb(0x0072b2)
}

// GanttKeys are the legend of a run's Gantt chart.
func GanttKeys(r *timeline.Run) (keys []Key) {
	var shown [timeline.Stay + 1]bool
	critical := false
	for _, p := range r.Panels {
		for _, bar := range p.Bars {
			shown[bar.Kind] = shown[bar.Kind] || BarColor(bar.Kind, bar.Critical) == BarColor(bar.Kind, false)
			critical = critical || bar.Critical
		}
		if p.Heat != nil {
			if shown[p.Kind] = keys != nil; keys == nil { // the first map's shades stand for all
				for _, percent := range []int{25, 50, 100} {
					keys = append(keys, swatch(fmt.Sprintf("%d%% in use", percent), Tint(BarColor(p.Kind, false), float64(percent)/100)))
				}
			}
			shown[timeline.Failed] = shown[timeline.Failed] || p.Heat.Failed != nil
			shown[timeline.Outage] = shown[timeline.Outage] || p.Heat.Down != nil
		}
	}
	for kind := range timeline.Stay + 1 {
		if shown[kind] {
			keys = append(keys, swatch(kind.String(), BarColor(kind, false)))
		}
	}
	if critical {
		keys = append(keys, swatch("critical path", BarColor(timeline.Task, true)))
	}
	return keys
}

func swatch(label string, paint color.NRGBA) Key {
	return Key{Label: label, Style: Style{Color: paint}, Swatch: true}
}

func gantt(r *timeline.Run) Figure {
	caption := []string{"A lane is a core or a link; idle hosts and links are left out. What shares a lane divides its height."}
	if slices.ContainsFunc(r.Path.Steps, func(s timeline.Step) bool { return s.Kind == timeline.Failed }) {
		caption = append(caption, "Yellow bars are on the critical path, and so are failed attempts with an outline.")
	} else if r.Path.Steps != nil {
		caption = append(caption, "Yellow bars are on the critical path.")
	}
	charts := make([]Chart, len(r.Panels))
	for i, p := range r.Panels {
		charts[i] = Chart{
			X: timeAxis(r), Y: Axis{Label: p.Title, Max: float64(p.Lanes), Reverse: true, Ticks: groupTicks(p)},
			Height: max(26, min(7.5*vg.Length(p.Lanes), 190)),
			Draw:   func(f Frame) { f.lanes(r, p) },
		}
		if i < len(charts)-1 {
			charts[i].X.Label = ""
		}
		if p.Kind == timeline.Stay {
			caption = append(caption, "Under VMs, a bar is a stay on a host, or a lease.")
		}
		if p.Heat != nil {
			caption = append(caption, fmt.Sprintf("%s: the %s bars on %s lanes are aggregated, so that the depth of colour is the share of the time in use; "+
				"of the critical path, at most the %s longest bars are drawn.", p.Title, whole(p.Count), whole(p.Lanes), whole(timeline.MostCriticalBars)))
		}
	}
	charts[0].Legend = GanttKeys(r)
	return New("gantt", "Schedule", strings.Join(caption, " "), charts...)
}

func whole(n int) string { return numeral(float64(n), 0) }

func groupTicks(p timeline.Panel) (ticks []Tick) {
	for _, g := range p.Groups {
		ticks = append(ticks, Tick{float64(g.First) + float64(g.Lanes)/2, g.Name})
	}
	return ticks
}

func (f Frame) lanes(r *timeline.Run, p timeline.Panel) {
	if p.Heat != nil {
		f.heat(r, p)
	} else if f.Size().Y > 2*vg.Length(len(p.Groups)) {
		var borders [][]vg.Point
		for _, g := range p.Groups {
			borders = append(borders, segment(f.Min.X, f.Y(float64(g.First)), f.Max.X, f.Y(float64(g.First))))
		}
		f.Stroke(Style{Color: faint, Width: 0.4}, borders...)
	}
	for _, critical := range []bool{false, true} {
		for _, kind := range []timeline.Kind{timeline.Outage, timeline.Stay, timeline.Task, timeline.Transfer, timeline.Copy, timeline.Preempted, timeline.Failed} {
			var boxes, outlines [][]vg.Point
			for _, bar := range p.Bars {
				if bar.Kind != kind || bar.Critical != critical {
					continue
				}
				box := f.barBox(r, bar)
				if boxes = append(boxes, box); critical && box[2].Y-box[0].Y > 1.5 {
					outlines = append(outlines, closed(box))
				}
			}
			f.Fill(BarColor(kind, critical), boxes...)
			f.Stroke(Style{Width: 0.35}, outlines...)
		}
	}
	for _, bar := range p.Bars {
		f.barLabel(f.barBox(r, bar), bar)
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

func (f Frame) barLabel(box []vg.Point, bar timeline.Bar) {
	const size = 6
	room, style := box[2].Sub(box[0]), TextStyle{Size: size, Align: 0.5, Color: White}
	if room.Y < size || room.X < size || bar.Kind == timeline.Outage || f.TextWidth(size, bar.Name) > room.X-1.5 {
		return
	}
	if bar.Critical && bar.Kind != timeline.Failed || slices.Contains([]timeline.Kind{timeline.Stay, timeline.Copy}, bar.Kind) {
		style.Color = Ink
	}
	f.Text(style, box[0].Add(room.Scale(0.5)), bar.Name)
}

// heat draws the map in a few shades, as runs of equal cells, at the resolution that print needs.
func (f Frame) heat(r *timeline.Run, p timeline.Panel) {
	const shades, merged = 8, 3 // columns
	h := p.Heat
	columns := h.Columns / merged
	x := func(column int) vg.Length { return f.X(r.Begin + (r.End-r.Begin)*float64(column)/float64(columns)) }
	y := func(row int) vg.Length { return f.Y(float64(min(row*h.LanesPerRow, p.Lanes))) }
	for _, layer := range []struct {
		kind  timeline.Kind
		cells []byte
	}{{timeline.Outage, h.Down}, {p.Kind, h.Busy}, {timeline.Failed, h.Failed}} {
		shade := func(row, column int) int {
			sum := 0.0
			for _, cell := range layer.cells[row*h.Columns+column*merged:][:merged] {
				sum += float64(cell) / (255 * merged)
			}
			return int(sum*shades + 0.5)
		}
		var boxes [shades + 1][][]vg.Point
		for row := range len(layer.cells) / h.Columns {
			for from, to := 0, 1; from < columns; from, to = to, to+1 {
				level := shade(row, from)
				for to < columns && shade(row, to) == level {
					to++
				}
				boxes[level] = append(boxes[level], Rect(x(from), y(row), x(to), y(row+1)))
			}
		}
		for level := 1; level <= shades; level++ {
			paint := BarColor(layer.kind, false)
			paint.A = uint8(255 * level / shades)
			f.Fill(paint, boxes[level]...)
		}
	}
}
