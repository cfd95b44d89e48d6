// Package figure draws the figures of runs, sweeps and studies as SVG, PDF and PNG,
// legible at the width of a journal's column. The same figure gives the same bytes.
//
// It builds on gonum/plot's geometry, fonts and rasteriser, and lays out its own
// charts: the package plot parses twelve fonts whenever the program starts, puts
// legends over the data, and writes PDF in one code page.
package figure

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/input"
)

// A Format is a kind of file, named by its extension.
type Format string

// The formats.
const (
	SVG Format = "svg"
	PDF Format = "pdf"
	PNG Format = "png"
)

// The widths of a journal's text.
const (
	Column     = 85 * vg.Millimeter
	TwoColumns = 175 * vg.Millimeter
)

// A Size is how large a figure is drawn. Text keeps its size. The zero Size is as
// wide and high as the figure needs, at 300 dots per inch.
type Size struct {
	Width, Height vg.Length
	DPI           int // of a PNG
}

// A Figure is one or more charts, one above the other.
type Figure struct {
	Name    string    // for a command line or a file
	Title   string    // a few words; neither it nor the caption is drawn
	Caption string    // what the marks mean
	Width   vg.Length // that it needs, if more than a Column
	charts  []Chart
}

// New stacks charts, with their data areas aligned.
func New(name, title, caption string, charts ...Chart) Figure {
	return Figure{Name: name, Title: title, Caption: caption, charts: charts}
}

// WithAxes returns the figure with the axes of each chart altered.
func (f Figure) WithAxes(alter func(x, y *Axis)) Figure {
	f.charts = slices.Clone(f.charts)
	for i := range f.charts {
		if !f.charts[i].isKey {
			alter(&f.charts[i].X, &f.charts[i].Y)
		}
	}
	return f
}

// Write draws the figure as a file.
func (f Figure) Write(w io.Writer, format Format, size Size) error {
	c := Canvas{face: typeface(), anyGlyph: format == SVG}
	c.Max.X = cmp.Or(size.Width, f.Width, Column)
	page := arrange(c, f.charts, size.Height)
	c.Max.Y = page.height
	if page.cramped {
		return input.Position{}.Errorf("%.0f by %.0f mm leaves no room for the data beside the labels and the legend; make the figure larger",
			c.Max.X/vg.Millimeter, c.Max.Y/vg.Millimeter)
	}
	var err error
	switch format {
	case SVG:
		c.surface = newSVG(c.Max, f.Title)
	case PDF:
		c.surface = newPDF(c.Max, c.legible(f.Title))
	case PNG:
		c.surface, err = newPNG(c.Max, cmp.Or(size.DPI, 300), c.face)
	default:
		err = input.Position{}.Locate(input.Unknown("format", string(format), []string{string(SVG), string(PDF), string(PNG)}))
	}
	if err != nil {
		return err
	}
	c.Fill(White, Rect(0, 0, c.Max.X, c.Max.Y))
	page.draw(c)
	return c.surface.writeTo(w)
}

// Inline returns an svg element for an HTML page. It has no ids or style sheet that
// could clash with another's, and is empty if the size is too small.
func (f Figure) Inline(size Size) string {
	var svg strings.Builder
	if err := f.Write(&svg, SVG, size); err != nil {
		return ""
	}
	return svg.String()
}
