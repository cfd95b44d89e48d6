package diagram

import (
	"image/color"
	"io"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/figure"
)

// Write draws the diagram as SVG or PDF, as wide as a journal's column.
func (d *Diagram) Write(w io.Writer, format figure.Format) error {
	const scale = figure.Column / width
	place := func(x, y float64) vg.Point { return vg.Point{X: vg.Length(x), Y: vg.Length(d.Height - y)}.Scale(scale) }
	return figure.WriteFreehand(w, format, d.Title, place(width, 0), func(c figure.Canvas) {
		for _, l := range d.Lines {
			c.Stroke(figure.Style{Color: figure.Grey, Width: vg.Length(l.Width) * scale}, []vg.Point{place(l.From.X, l.From.Y), place(l.To.X, l.To.Y)})
		}
		for _, b := range d.Boxes {
			from, to := place(b.X-b.Width/2, b.Y-b.Height/2), place(b.X+b.Width/2, b.Y+b.Height/2)
			corners := figure.Rect(from.X, from.Y, to.X, to.Y)
			c.Fill(color.NRGBA{R: uint8(b.Fill >> 16), G: uint8(b.Fill >> 8), B: uint8(b.Fill), A: 0xff}, corners)
			c.Stroke(figure.Style{Color: figure.Grey, Width: 0.3}, append(corners, corners[0]))
		}
		for _, l := range d.Labels {
			c.Text(figure.TextStyle{Align: l.Align}, place(l.X, l.Y), l.Text)
		}
	})
}
