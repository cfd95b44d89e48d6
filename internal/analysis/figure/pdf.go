package figure

import (
	"image/color"
	"io"
	"slices"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg"
)

// A pdfPage embeds the glyphs that it uses, as journals require.
type pdfPage struct {
	*fpdf.Fpdf
	height vg.Length
}

func newPDF(size vg.Point, title string) pdfPage {
	p := pdfPage{fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}}), size.Y}
	p.SetCatalogSort(true)
	p.SetCreationDate(time.Unix(0, 0).UTC())
	p.SetModificationDate(time.Unix(0, 0).UTC())
	p.SetTitle(title, true)
	p.AddUTF8FontFromBytes("LiberationSans", "", slices.Clone(liberationsansregular.TTF)) // subsetting writes to it
	p.SetFont("LiberationSans", "", TextSize.Points())
	p.AddPage()
	p.SetLineJoinStyle("round")
	return p
}

func (p pdfPage) xy(point vg.Point) (x, y float64) {
	return point.X.Points(), (p.height - point.Y).Points()
}

func (p pdfPage) path(shapes [][]vg.Point, c color.NRGBA, operator string) {
	if c.A != 0xff {
		p.SetAlpha(float64(c.A)/0xff, "Normal")
		defer p.SetAlpha(1, "Normal")
	}
	for _, shape := range shapes {
		p.MoveTo(p.xy(shape[0]))
		for _, point := range shape[1:] {
			p.LineTo(p.xy(point))
		}
	}
	p.DrawPath(operator)
}

func (p pdfPage) fill(c color.NRGBA, polygons [][]vg.Point) {
	p.SetFillColor(int(c.R), int(c.G), int(c.B))
	p.path(polygons, c, "F")
}

func (p pdfPage) stroke(style Style, lines [][]vg.Point) {
	dashes := make([]float64, len(style.Dashes))
	for i, dash := range style.Dashes {
		dashes[i] = dash.Points()
	}
	p.SetDashPattern(dashes, 0)
	p.SetLineWidth(style.Width.Points())
	p.SetDrawColor(int(style.Color.R), int(style.Color.G), int(style.Color.B))
	p.path(lines, style.Color, "D")
}

func (p pdfPage) text(style TextStyle, baseline vg.Point, width vg.Length, s string) {
	x, y := p.xy(style.start(baseline, width))
	p.SetFontSize(style.Size.Points())
	p.SetTextColor(int(style.Color.R), int(style.Color.G), int(style.Color.B))
	if style.Angle != 0 {
		p.TransformBegin()
		defer p.TransformEnd()
		p.TransformRotate(style.Angle, x, y)
	}
	p.Text(x, y, s)
}

func (p pdfPage) writeTo(w io.Writer) error { return p.Output(w) }
