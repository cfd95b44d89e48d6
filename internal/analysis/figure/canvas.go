package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"io"
	"slices"
	"strings"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/base/text"
)

// The sizes of text: of an axis's label and a legend, and of ticks and notes.
const (
	TextSize  vg.Length = 8
	SmallText vg.Length = 7
)

// A surface is a page in one format. Its origin is at the bottom left.
type surface interface {
	fill(c color.NRGBA, polygons [][]vg.Point)
	stroke(style Style, lines [][]vg.Point)
	text(style TextStyle, baseline vg.Point, width vg.Length, s string)
	writeTo(w io.Writer) error
}

// A Canvas is a part of a page, measured in points. It does not clip.
type Canvas struct {
	vg.Rectangle
	surface  surface
	face     *sfnt.Font
	anyGlyph bool // the viewer finds the glyphs that our font lacks
}

// A TextStyle is by default SmallText in Ink, to the right of its point.
type TextStyle struct {
	Size  vg.Length
	Color color.NRGBA
	Align float64 // the share of the text that lies before the point
	Angle float64 // degrees, anticlockwise
}

// typeface has the widths of Arial and Helvetica, which a viewer of SVG may use instead.
func typeface() *sfnt.Font {
	face, err := sfnt.Parse(liberationsansregular.TTF)
	if err != nil {
		panic(err) // it is compiled in
	}
	return face
}

// Rect returns the corners of a rectangle.
func Rect(x0, y0, x1, y1 vg.Length) []vg.Point {
	x0, y0, x1, y1 = min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1) // so that all wind alike
	return []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}}
}

func segment(x0, y0, x1, y1 vg.Length) []vg.Point {
	return []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y1}}
}

// closed returns the outline of a polygon.
func closed(polygon []vg.Point) []vg.Point { return slices.Concat(polygon, polygon[:2]) }

func drawable(shapes [][]vg.Point) [][]vg.Point {
	return slices.DeleteFunc(slices.Clone(shapes), func(shape []vg.Point) bool { return len(shape) < 2 })
}

// Fill paints polygons. Many in one call make a smaller file.
func (c Canvas) Fill(paint color.NRGBA, polygons ...[]vg.Point) {
	if polygons = drawable(polygons); len(polygons) > 0 {
		c.surface.fill(paint, polygons)
	}
}

// Stroke draws lines through points.
func (c Canvas) Stroke(style Style, lines ...[]vg.Point) {
	style.Width, style.Color = cmp.Or(style.Width, 0.9), cmp.Or(style.Color, Ink)
	if lines = drawable(lines); len(lines) > 0 {
		c.surface.stroke(style, lines)
	}
}

// Text writes one line, with the middle of its digits at the height of the point.
func (c Canvas) Text(style TextStyle, at vg.Point, s string) {
	style.Size, style.Color = cmp.Or(style.Size, SmallText), cmp.Or(style.Color, Ink)
	at = at.Add(turned(vg.Point{Y: -0.35 * style.Size}, style.Angle))
	before, exponent, after := cutExponent(s)
	if exponent == "" {
		if s != "" {
			c.surface.text(style, at, c.TextWidth(style.Size, s), c.legible(s))
		}
		return
	}
	at, style.Align = style.start(at, c.TextWidth(style.Size, s)), 0
	along := func(x, y vg.Length) vg.Point { return at.Add(turned(vg.Point{X: x, Y: y}, style.Angle)) }
	raised, x := style, c.TextWidth(style.Size, before)
	raised.Size *= exponentSize
	c.Text(style, along(0, 0.35*style.Size), before)
	c.Text(raised, along(x, 0.6*style.Size), exponent)
	c.Text(style, along(x+c.TextWidth(raised.Size, exponent), 0.35*style.Size), after)
}

const (
	superscripts = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹" // of which the font lacks some
	exponentSize = 0.75
)

// cutExponent cuts a text around its first superscripts, and returns them as plain signs.
func cutExponent(s string) (before, exponent, after string) {
	first := strings.IndexAny(s, superscripts)
	if first < 0 {
		return s, "", ""
	}
	after = strings.TrimLeft(s[first:], superscripts)
	lower := func(r rune) rune { return []rune("−0123456789")[slices.Index([]rune(superscripts), r)] }
	return s[:first], strings.Map(lower, s[first:len(s)-len(after)]), after
}

// TextWidth is how long Text makes a line.
func (c Canvas) TextWidth(size vg.Length, s string) (width vg.Length) {
	if before, exponent, after := cutExponent(s); exponent != "" {
		return c.TextWidth(size, before) + c.TextWidth(exponentSize*size, exponent) + c.TextWidth(size, after)
	}
	face := font.Face{Font: font.Font{Size: size}, Face: c.face}
	for _, r := range c.legible(s) { // one at a time, since PDF does not kern
		if c.has(r) {
			width += face.Width(string(r))
		} else {
			width += size
		}
	}
	return width
}

// Fit shortens a text to a width. It cuts from the middle, since names that are
// alike tend to differ at an end.
func (c Canvas) Fit(size vg.Length, s string, width vg.Length) string {
	const mostKept = 200
	runes := []rune(s)
	if len(runes) <= mostKept && c.TextWidth(size, s) <= width+1e-6 {
		return s
	}
	for kept := min(len(runes)-1, mostKept, int(4*width/size)); kept > 0; kept-- {
		if short := string(runes[:kept/2]) + "…" + string(runes[len(runes)-(kept+1)/2:]); c.TextWidth(size, short) <= width {
			return short
		}
	}
	return ""
}

func (c Canvas) has(r rune) bool {
	glyph, err := c.face.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}

// legible spells out what is invisible, or would be drawn as an empty box.
func (c Canvas) legible(s string) string {
	var spelt strings.Builder
	for _, r := range text.Printable(s) {
		if c.has(r) || c.anyGlyph && r != 0xfffe && r != 0xffff { // those two are not XML
			spelt.WriteRune(r)
		} else {
			fmt.Fprintf(&spelt, "[%U]", r)
		}
	}
	return spelt.String()
}
