package figure

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image/color"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/gridloom/gridloom/internal/input"
)

type pngPage struct {
	*vgimg.Canvas
	face *sfnt.Font
}

func newPNG(size vg.Point, dpi int, face *sfnt.Font) (surface, error) {
	const mostPixels = 1e8
	if width, height := size.X.Dots(float64(dpi)), size.Y.Dots(float64(dpi)); width*height > mostPixels || min(width, height) < 1 {
		return nil, input.Position{}.Errorf("a PNG cannot be %.0f by %.0f pixels; change its size or resolution, or write SVG or PDF", width, height)
	}
	return pngPage{vgimg.NewWith(vgimg.UseWH(size.X, size.Y), vgimg.UseDPI(dpi)), face}, nil
}

func pathOf(shapes [][]vg.Point) (path vg.Path) {
	for _, shape := range shapes {
		path.Move(shape[0])
		for _, point := range shape[1:] {
			path.Line(point)
		}
	}
	return path
}

func (p pngPage) fill(c color.NRGBA, polygons [][]vg.Point) {
	p.SetColor(c)
	p.Fill(pathOf(polygons))
}

func (p pngPage) stroke(style Style, lines [][]vg.Point) {
	p.SetColor(style.Color)
	p.SetLineWidth(style.Width)
	p.SetLineDash(style.Dashes, 0)
	p.Stroke(pathOf(lines))
}

func (p pngPage) text(style TextStyle, baseline vg.Point, width vg.Length, s string) {
	p.Push()
	defer p.Pop()
	p.SetColor(style.Color)
	p.Translate(style.start(baseline, width))
	p.Rotate(style.Angle * math.Pi / 180)
	p.FillString(font.Face{Font: font.Font{Size: style.Size}, Face: p.face}, vg.Point{}, s)
}

// writeTo adds the chunk that gives the resolution, and so the size on paper.
func (p pngPage) writeTo(w io.Writer) error {
	const header, metresPerInch = 33, 0.0254
	var file bytes.Buffer
	if err := png.Encode(&file, p.Image()); err != nil {
		return err
	}
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(p.DPI()/metresPerInch)))
	chunk := slices.Concat([]byte("\x00\x00\x00\x09pHYs"), perMetre, perMetre, []byte{1})
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
	_, err := w.Write(slices.Insert(file.Bytes(), header, chunk...))
	return err
}
