package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

const (
	edge       vg.Length = 2 // of the page
	tickLength vg.Length = 2.5
	tickGap    vg.Length = tickLength + 2
	labelRow   vg.Length = 11 // for an axis's label
	headroom   vg.Length = 4  // for half of the top tick's label
	leastData  vg.Length = 8
	slant                = 45 // degrees, of names too long to lie side by side
)

// A panel is a chart and the room that its parts take.
type panel struct {
	Chart
	x, y    scale
	legend  legend
	notes   []vg.Length // the widths of their columns
	slanted bool
	below   vg.Length // the ticks and label of x
	data    vg.Length // the height of the data area
}

// A page is panels, from the top down, whose data lies between left and right.
type page struct {
	panels      []panel
	left, right vg.Length
	height      vg.Length
	cramped     bool
}

// arrange lays out charts across a canvas. A height of 0 is the one they would like.
// The ticks depend on the room and the room on their labels, so it goes round twice.
func arrange(c Canvas, charts []Chart, height vg.Length) page {
	width := c.Max.X
	p := page{panels: make([]panel, len(charts)), left: 30, right: width - edge}
	for i, chart := range charts {
		p.panels[i] = panel{Chart: chart, legend: newLegend(c, chart.Legend, width-2*edge), data: cmp.Or(chart.Height, min(0.5*width, 170))}
	}
	for range 2 {
		length := max(p.right-p.left, leastData)
		p.left, p.right = edge, width-edge-1
		margins, data := edge, vg.Length(0)
		for i := range p.panels {
			panel := &p.panels[i]
			left, right := panel.measure(c, length)
			p.left, p.right = max(p.left, edge+left), min(p.right, width-edge-right)
			margins, data = margins+panel.above()+panel.below+edge, data+panel.data
		}
		p.height = cmp.Or(height, margins+data)
		p.cramped = p.right-p.left < leastData || p.height-margins < min(data, leastData*vg.Length(len(charts)))-0.01
		if p.cramped {
			break
		}
		for i := range p.panels {
			p.panels[i].data *= (p.height - margins) / data
		}
	}
	return p
}

// measure settles the axes, and returns the room that they need at the sides.
func (p *panel) measure(c Canvas, length vg.Length) (left, right vg.Length) {
	p.x, p.y = p.X.settle(float64(length/42)), p.Y.settle(float64(p.data/24))
	p.y.Ticks = p.y.spaced(p.data, func(string) vg.Length { return SmallText })
	left = tickGap + shorten(c, p.y.Ticks, 0.45*c.Max.X)
	if p.y.Label != "" {
		left += labelRow
	}
	p.x.Ticks = slices.Clone(p.x.Ticks)
	widest := shorten(c, p.x.Ticks, 90)
	lying := p.x.spaced(length, func(label string) vg.Length { return c.TextWidth(SmallText, label) + 3 })
	p.slanted, p.below = p.X.Names != nil && len(lying) < len(p.x.Ticks), tickGap+SmallText
	if p.slanted {
		p.x.Ticks, p.below = p.x.spaced(length, func(string) vg.Length { return SmallText * math.Sqrt2 }), tickGap+(widest+SmallText)/math.Sqrt2
	} else {
		p.x.Ticks = lying
	}
	for _, tick := range p.x.Ticks {
		at, w := p.x.place(tick.Value, 0, length), c.TextWidth(SmallText, tick.Label)
		if p.slanted {
			left = max(left, w/math.Sqrt2+2-at)
		} else {
			left, right = max(left, w/2-at), max(right, at+w/2-length)
		}
	}
	right = max(right, p.measureNotes(c))
	if p.x.Label != "" {
		p.below += labelRow
	}
	return left, right
}

// above is the room over the data.
func (p *panel) above() vg.Length {
	if p.Heads != nil || p.Title != "" {
		return p.legend.height() + headroom + SmallText
	}
	return p.legend.height() + headroom
}

// shorten fits labels to a width, and returns that of the widest.
func shorten(c Canvas, ticks []Tick, width vg.Length) (widest vg.Length) {
	for i := range ticks {
		ticks[i].Label = c.Fit(SmallText, ticks[i].Label, width)
		widest = max(widest, c.TextWidth(SmallText, ticks[i].Label))
	}
	return widest
}

// centre returns where a thing starts that is centred on a span, but stays on the page.
func centre(length, from, to, page vg.Length) vg.Length {
	return max(edge, min((from+to-length)/2, page-edge-length))
}

func (p page) draw(c Canvas) {
	top := p.height - edge
	for _, panel := range p.panels {
		panel.legend.draw(c, vg.Point{X: centre(panel.legend.width, p.left, p.right, c.Max.X), Y: top})
		top -= panel.above()
		f := Frame{c, panel.x, panel.y}
		f.Min, f.Max = vg.Point{X: p.left, Y: top - panel.data}, vg.Point{X: p.right, Y: top}
		c.Text(TextStyle{Size: TextSize}, vg.Point{X: p.left, Y: top + TextSize/2 + 1}, c.Fit(TextSize, panel.Title, p.right-p.left))
		f.grid()
		if panel.Draw != nil {
			panel.Draw(f)
		}
		f.axes(panel.slanted)
		panel.drawNotes(f)
		top -= panel.data + panel.below + edge

		label := c.Fit(TextSize, panel.x.Label, c.Max.X-2*edge)
		w := c.TextWidth(TextSize, label)
		c.Text(TextStyle{Size: TextSize, Align: 0.5}, vg.Point{X: centre(w, p.left, p.right, c.Max.X) + w/2, Y: top + edge + TextSize/2}, label)
		label = c.Fit(TextSize, panel.y.Label, c.Max.Y-2*edge)
		w = c.TextWidth(TextSize, label)
		c.Text(TextStyle{Size: TextSize, Align: 0.5, Angle: 90}, vg.Point{X: edge + TextSize/2, Y: centre(w, f.Min.Y, f.Max.Y, c.Max.Y) + w/2}, label)
	}
}

func (f Frame) grid() {
	var lines [][]vg.Point
	for _, tick := range f.x.Ticks {
		if x := f.X(tick.Value); f.x.round {
			lines = append(lines, segment(x, f.Min.Y, x, f.Max.Y))
		}
	}
	for _, tick := range f.y.Ticks {
		if y := f.Y(tick.Value); f.y.round {
			lines = append(lines, segment(f.Min.X, y, f.Max.X, y))
		}
	}
	f.Stroke(Style{Color: faint, Width: 0.4}, lines...)
}

func (f Frame) axes(slanted bool) {
	lines := [][]vg.Point{{{X: f.Min.X, Y: f.Max.Y}, f.Min, {X: f.Max.X, Y: f.Min.Y}}}
	for _, tick := range f.x.Ticks {
		x := f.X(tick.Value)
		lines = append(lines, segment(x, f.Min.Y, x, f.Min.Y-tickLength))
		if slanted {
			f.Text(TextStyle{Align: 1, Angle: slant}, vg.Point{X: x, Y: f.Min.Y - tickGap - 1}, tick.Label)
		} else {
			f.Text(TextStyle{Align: 0.5}, vg.Point{X: x, Y: f.Min.Y - tickGap - SmallText/2 + 0.5}, tick.Label)
		}
	}
	for _, tick := range f.y.Ticks {
		y := f.Y(tick.Value)
		lines = append(lines, segment(f.Min.X, y, f.Min.X-tickLength, y))
		f.Text(TextStyle{Align: 1}, vg.Point{X: f.Min.X - tickGap, Y: y}, tick.Label)
	}
	f.Stroke(Style{Width: 0.5}, lines...)
}
