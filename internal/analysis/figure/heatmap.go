package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
)

const (
	mostMaps      = 8   // one above the other, they fill a page
	mostMapValues = 100 // of a parameter
)

// Heatmap draws the metric over two swept parameters: a map for each broker, all on one scale of colour.
func (c *Comparison) Heatmap(across, up string) (Figure, error) {
	grid, err := c.sweep.Grid(c.Metric, across, up, mostMapValues)
	if err != nil {
		return Figure{}, err
	}
	lines, err := c.drawn(grid.Lines)
	if err != nil {
		return Figure{}, err
	}
	more := ""
	if len(lines) > mostMaps {
		lines, more = lines[:mostMaps], fmt.Sprintf(" The first %d of %d brokers are shown; choose others with --broker.", mostMaps, len(lines))
	}
	key := c.metricAxis(c.Metric)
	for _, line := range lines {
		for _, e := range line.Means {
			key.cover(orNaN(e.Mean))
		}
	}
	key.Log, key.Tight = key.Min > 0 && key.Max >= wideSpread*key.Min, true
	shades := newShades(key)
	x, columns := c.categories(grid.Across)
	y, rows := c.categories(grid.Up)
	var charts []Chart
	for i, line := range lines {
		chart := Chart{Title: c.labels.broker(line.Name), X: x, Y: y, Height: max(40, min(14*vg.Length(len(rows)), 150)), Draw: func(f Frame) {
			f.cells(shades, len(columns), len(rows), func(column, row int) stats.Estimate { return line.Means[grid.Index(columns[column], rows[row])] })
		}}
		chart.X.unlabelled, chart.Y.unlabelled = i < len(lines)-1, i != (len(lines)-1)/2
		charts = append(charts, chart)
	}
	charts = append(charts, Chart{X: key, Y: Axis{Ticks: []Tick{}}, Height: 7, Draw: shades.drawKey, isKey: true})
	caption := fmt.Sprintf("Means, without their intervals. Each is on the instances that the brokers share in its cell, over all other swept values; n = %s.", drawsOf(lines))
	if slices.ContainsFunc(lines, func(l compare.Line) bool {
		return slices.ContainsFunc(l.Means, func(e stats.Estimate) bool { return e.Mean == nil })
	}) {
		caption += " A crossed cell has no value."
	}
	title := fmt.Sprintf("%s over %s and %s", c.metricTitle(c.Metric), c.labels.Of(grid.Across.Path), c.labels.Of(grid.Up.Path))
	return New("heatmap", title, c.caption("%s", caption+c.lacking(lines, "one of the parameters")+more), charts...), nil
}

// Pairs returns each two of some parameters.
func Pairs(paths []string) (pairs [][2]string) {
	for i, up := range paths {
		for _, across := range paths[:i] {
			pairs = append(pairs, [2]string{across, up})
		}
	}
	return pairs
}

// shades turn values into colours, and into text in the unit of the key.
type shades struct {
	scale
	factor float64
}

func newShades(key Axis) shades {
	s := shades{key.settle(5), 1}
	if !s.Log {
		_, s.factor = key.Unit.multiple(max(-s.Min, s.Max))
	}
	return s
}

func (s shades) of(value float64) color.NRGBA { return shade(float64(s.place(value, 0, 1))) }

// shade goes from light to dark through five colours of viridis, so that it can be read in grey.
func shade(share float64) color.NRGBA {
	stops := [...]uint32{0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154}
	at := max(0, min(share, 1)) * float64(len(stops)-1)
	i := min(int(at), len(stops)-2)
	from, to := rgb(stops[i]), rgb(stops[i+1])
	mix := func(a, b uint8) uint8 {
		return uint8(math.Round(float64(a) + float64((at-float64(i))*(float64(b)-float64(a)))))
	}
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

func (shades) drawKey(f Frame) {
	const steps = 64
	for i := range steps { // each reaches under the next, or a viewer would show seams
		left := f.Min.X + f.Size().X*vg.Length(i)/steps
		f.Fill(shade((float64(i)+0.5)/steps), Rect(left, f.Min.Y, min(f.Max.X, left+2*f.Size().X/steps), f.Max.Y))
	}
}

// cells writes the values too, if all of them fit.
func (f Frame) cells(s shades, columns, rows int, at func(column, row int) stats.Estimate) {
	const size = SmallText - 1
	room := f.At(1, 1).Sub(f.At(0, 0))
	texts, fit := make([]string, columns*rows), room.Y >= size+1
	for i := range texts {
		if mean := at(i%columns, i/columns).Mean; mean != nil && fit {
			texts[i] = cellText(*mean / s.factor)
			fit = f.TextWidth(size, texts[i]) <= room.X-2
		}
	}
	half := room.Scale(0.5).Sub(vg.Point{X: min(0.25, room.X/20), Y: min(0.25, room.Y/20)})
	for i, text := range texts {
		mean, centre := at(i%columns, i/columns).Mean, f.At(float64(i%columns), float64(i/columns))
		low, high := centre.Sub(half), centre.Add(half)
		if mean == nil {
			f.Stroke(Style{Color: Grey, Width: 0.4}, segment(low.X, low.Y, high.X, high.Y), segment(low.X, high.Y, high.X, low.Y))
			continue
		}
		if f.Fill(s.of(*mean), Rect(low.X, low.Y, high.X, high.Y)); fit {
			f.Text(TextStyle{Size: size, Align: 0.5, Color: inkOn(s.of(*mean))}, centre, text)
		}
	}
}

// cellText has three digits, but rounds no whole number to tens.
func cellText(x float64) string {
	if size := math.Abs(x); size >= 1e-3 && size < 1e6 {
		return numeral(x, max(0, 2-int(math.Floor(math.Log10(size)))))
	}
	return brief(x, 3)
}
