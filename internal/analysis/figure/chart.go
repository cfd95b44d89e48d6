package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Chart is data between two axes, under its legend.
type Chart struct {
	Title  string // over the data, where a figure has several alike
	X, Y   Axis
	Legend []Key
	Height vg.Length  // that the data would like; 0 is by the width
	Notes  [][]string // to the right of the data, a row for each of Y's Names
	Heads  []string   // of the columns of Notes, which are then set flush right
	Draw   func(Frame)

	isKey bool // it explains the colours of the others
}

// A Frame is a chart's data area. Its own methods take values, and clip.
type Frame struct {
	Canvas
	x, y scale
}

// X is where a value lies on the page.
func (f Frame) X(v float64) vg.Length { return f.x.place(v, f.Min.X, f.Max.X) }

// Y is where a value lies on the page.
func (f Frame) Y(v float64) vg.Length { return f.y.place(v, f.Min.Y, f.Max.Y) }

// At is where a pair of values lies on the page.
func (f Frame) At(x, y float64) vg.Point { return vg.Point{X: f.X(x), Y: f.Y(y)} }

// clipper is a little larger than the frame, so that a line along an edge stays.
func (f Frame) clipper() *draw.Canvas {
	slack := vg.Point{X: 0.01, Y: 0.01}
	return &draw.Canvas{Rectangle: vg.Rectangle{Min: f.Min.Sub(slack), Max: f.Max.Add(slack)}}
}

// Line joins points, without markers. A NaN leaves a gap.
func (f Frame) Line(style Style, xs, ys []float64) {
	lines := [][]vg.Point{nil}
	for i, x := range xs {
		if last := len(lines) - 1; finite(x) && finite(ys[i]) {
			lines[last] = append(lines[last], f.At(x, ys[i]))
		} else {
			lines = append(lines, nil)
		}
	}
	f.Stroke(style, f.clipper().ClipLinesXY(drawable(lines)...)...)
}

// Band fills between two lines. A NaN leaves a gap.
func (f Frame) Band(paint color.NRGBA, xs, lows, highs []float64) {
	var polygon []vg.Point
	for i := 0; i <= len(xs); i++ {
		if i < len(xs) && finite(xs[i]) && finite(lows[i]) && finite(highs[i]) {
			polygon = append(polygon, f.At(xs[i], lows[i]))
			continue
		}
		if n := len(polygon); n > 1 {
			for back := i - 1; back >= i-n; back-- {
				polygon = append(polygon, f.At(xs[back], highs[back]))
			}
			f.Fill(paint, f.clipper().ClipPolygonXY(polygon))
		}
		polygon = nil
	}
}

// Box fills the rectangle between two corners.
func (f Frame) Box(paint color.NRGBA, x0, y0, x1, y1 float64) {
	f.Band(paint, []float64{x0, x1}, []float64{y0, y0}, []float64{y1, y1})
}

// Mark draws a style's marker.
func (f Frame) Mark(style Style, x, y float64) {
	if at := f.At(x, y); f.clipper().Contains(at) {
		f.marker(style, at)
	}
}

// interval draws an error bar, upright or lying, with a cap at each end that shows.
func (f Frame) interval(paint color.NRGBA, x0, y0, x1, y1 float64) {
	if !finite(x0 + y0 + x1 + y1) {
		return
	}
	from, to, half := f.At(x0, y0), f.At(x1, y1), vg.Point{X: 1.5}
	if x0 == x1 && y0 == y1 {
		return
	} else if y0 == y1 {
		half = vg.Point{Y: 1.5}
	}
	f.Stroke(Style{Color: paint, Width: 0.7},
		f.clipper().ClipLinesXY([]vg.Point{from, to}, []vg.Point{from.Sub(half), from.Add(half)}, []vg.Point{to.Sub(half), to.Add(half)})...)
}
