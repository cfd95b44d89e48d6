package figure

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"io"
	"math"
	"strconv"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/base/text"
)

// An svgPage is both a file and an element of HTML. Its text stays text.
type svgPage struct {
	bytes.Buffer
	height vg.Length
}

func newSVG(size vg.Point, title string) *svgPage {
	p := &svgPage{height: size.Y}
	fmt.Fprintf(p, `<svg xmlns="http://www.w3.org/2000/svg" width="%spt" height="%spt" viewBox="0 0 %[1]s %[2]s" role="img" aria-label="%s" `+
		`font-family="'Liberation Sans',Arial,Helvetica,sans-serif" stroke-linejoin="round">`+"\n",
		decimal(size.X), decimal(size.Y), html.EscapeString(text.Printable(title)))
	return p
}

// decimal rounds to a hundredth of a point, which no printer shows.
func decimal(x vg.Length) string {
	return strconv.FormatFloat(math.Round(float64(x)*100)/100+0, 'f', -1, 64)
}

func (p *svgPage) paint(attribute string, c color.NRGBA) {
	fmt.Fprintf(p, ` %s="#%02x%02x%02x"`, attribute, c.R, c.G, c.B)
	if c.A != 0xff {
		fmt.Fprintf(p, ` %s-opacity="%.2f"`, attribute, float64(c.A)/0xff)
	}
}

func (p *svgPage) path(shapes [][]vg.Point) {
	p.WriteString(`<path d="`)
	for _, shape := range shapes {
		var lastX, lastY string
		for i, point := range shape {
			x, y := decimal(point.X), decimal(p.height-point.Y)
			switch {
			case i == 0:
				p.WriteString("M" + x + " " + y)
			case x == lastX && y == lastY:
			case x == lastX:
				p.WriteString("V" + y)
			case y == lastY:
				p.WriteString("H" + x)
			default:
				p.WriteString("L" + x + " " + y)
			}
			lastX, lastY = x, y
		}
	}
	p.WriteString(`"`)
}

func (p *svgPage) fill(c color.NRGBA, polygons [][]vg.Point) {
	p.path(polygons)
	p.paint("fill", c)
	p.WriteString("/>\n")
}

func (p *svgPage) stroke(style Style, lines [][]vg.Point) {
	p.path(lines)
	p.paint("stroke", style.Color)
	fmt.Fprintf(p, ` fill="none" stroke-width="%s`, decimal(style.Width))
	separator := `" stroke-dasharray="`
	for _, dash := range style.Dashes {
		p.WriteString(separator + decimal(dash))
		separator = " "
	}
	p.WriteString("\"/>\n")
}

func (p *svgPage) text(style TextStyle, baseline vg.Point, width vg.Length, s string) {
	anchor := ""
	switch style.Align { // an anchor holds even if the viewer's font has other widths
	case 0.5:
		anchor = ` text-anchor="middle"`
	case 1:
		anchor = ` text-anchor="end"`
	default:
		baseline = style.start(baseline, width)
	}
	x, y := decimal(baseline.X), decimal(p.height-baseline.Y)
	fmt.Fprintf(p, `<text x="%s" y="%s" font-size="%s"%s`, x, y, decimal(style.Size), anchor)
	if style.Angle != 0 {
		fmt.Fprintf(p, ` transform="rotate(%g %s %s)"`, -style.Angle, x, y)
	}
	p.paint("fill", style.Color)
	p.WriteString(">" + html.EscapeString(s) + "</text>\n")
}

// start is where a text begins.
func (style TextStyle) start(baseline vg.Point, width vg.Length) vg.Point {
	return baseline.Sub(turned(vg.Point{X: vg.Length(style.Align) * width}, style.Angle))
}

func (p *svgPage) writeTo(w io.Writer) error {
	p.WriteString("</svg>\n")
	_, err := p.WriteTo(w)
	return err
}
