package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// The colours of what is not data.
var (
	Ink   = rgb(0x1a1a1a)
	Grey  = rgb(0x808080)
	White = rgb(0xffffff)
	faint = rgb(0xe6e6e6)
)

// A Style is how a line and its points look. The zero Style is a solid line in Ink.
type Style struct {
	Color  color.NRGBA
	Marker Marker
	Dashes []vg.Length
	Width  vg.Length
}

// A Marker is the shape of a point.
type Marker int

// The markers.
const (
	NoMarker Marker = iota
	Circle
	Square
	Triangle
	Diamond
	Wedge
	OpenCircle
	OpenSquare
	OpenTriangle
	OpenDiamond
)

// Series returns the style of the i-th of several things. The first seven colours
// are from Okabe and Ito's "Color Universal Design". The numbers of colours, markers
// and dashes are coprime: 45 series differ without colour, and 360 with it.
func Series(i int) Style {
	colors := [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x000000, 0x8c8c8c}
	dashes := [...][]vg.Length{nil, {4, 1.5}, {1, 1.2}, {4, 1.2, 1, 1.2}, {2.2, 2.2}}
	return Style{Color: rgb(colors[i%len(colors)]), Marker: Circle + Marker(i)%OpenDiamond, Dashes: dashes[i%len(dashes)]}
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Tint mixes a share of a colour with white.
func Tint(c color.NRGBA, share float64) color.NRGBA {
	mix := func(v uint8) uint8 { return 0xff - uint8(math.Round(share*float64(0xff-v))) }
	return color.NRGBA{R: mix(c.R), G: mix(c.G), B: mix(c.B), A: c.A}
}

// veil is a colour through which other data shows.
func veil(c color.NRGBA) color.NRGBA {
	c.A = 0x2c
	return c
}

// turned rotates a point about the origin, by degrees.
func turned(p vg.Point, angle float64) vg.Point {
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return vg.Point{X: p.X*vg.Length(cos) - p.Y*vg.Length(sin), Y: p.X*vg.Length(sin) + p.Y*vg.Length(cos)}
}

// marker draws a regular polygon; the radii make all look equally large.
func (c Canvas) marker(style Style, at vg.Point) {
	if style.Marker == NoMarker {
		return
	}
	open := style.Marker >= OpenCircle
	if open {
		style.Marker -= OpenCircle - Circle
	}
	shape := [...]struct {
		corners int
		radius  vg.Length
		angle   float64
	}{Circle: {16, 1.9, 0}, Square: {4, 2.4, 45}, Triangle: {3, 2.7, 90}, Diamond: {4, 2.5, 0}, Wedge: {3, 2.7, 270}}[style.Marker]
	polygon := regular(at, shape.corners, shape.radius, shape.angle)
	if open {
		c.Fill(White, polygon)
		c.Stroke(Style{Color: style.Color, Width: 0.7}, closed(polygon))
	} else {
		c.Fill(style.Color, polygon)
	}
}

func regular(centre vg.Point, corners int, radius vg.Length, angle float64) []vg.Point {
	polygon := make([]vg.Point, corners)
	for i := range polygon {
		polygon[i] = centre.Add(turned(vg.Point{X: radius}, angle+360*float64(i)/float64(corners)))
	}
	return polygon
}
