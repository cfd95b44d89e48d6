package figure

import (
	"io"

	"gonum.org/v1/plot/vg"
)

// WriteFreehand writes a drawing that has no axes, as PDF or else as SVG.
func WriteFreehand(w io.Writer, format Format, title string, size vg.Point, draw func(Canvas)) error {
	c := Canvas{Rectangle: vg.Rectangle{Max: size}, face: typeface(), anyGlyph: format != PDF, surface: newSVG(size, title)}
	if format == PDF {
		c.surface = newPDF(size, c.legible(title))
	}
	c.Fill(White, Rect(0, 0, size.X, size.Y))
	draw(c)
	return c.surface.writeTo(w)
}
