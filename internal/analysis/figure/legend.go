package figure

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"
)

// A Key is an entry of a legend.
type Key struct {
	Label  string
	Style  Style
	Swatch bool // a filled box, in place of a line with a marker
	Point  bool // the marker alone

	Outlined bool // of a Swatch
}

const (
	legendRow vg.Length = 10
	keyGap    vg.Length = 8
	mostKeys            = 48
)

func (k Key) sample() vg.Length {
	if k.Swatch || k.Point {
		return 7
	}
	return 18
}

// A legend is a table of keys, filled row by row, with as few rows as fit.
type legend struct {
	keys    []Key
	columns []vg.Length
	width   vg.Length
}

func newLegend(c Canvas, keys []Key, width vg.Length) legend {
	l := legend{keys: slices.Clone(keys)}
	if len(keys) > mostKeys {
		l.keys = append(l.keys[:mostKeys-1], Key{Label: fmt.Sprintf("and %d more", len(keys)-mostKeys+1), Point: true})
	}
	widths := make([]vg.Length, len(l.keys))
	for i, key := range l.keys {
		l.keys[i].Label = c.Fit(TextSize, key.Label, width-key.sample()-3)
		widths[i] = key.sample() + 3 + c.TextWidth(TextSize, l.keys[i].Label) + keyGap
	}
	for rows := 1; rows <= len(l.keys) && (rows == 1 || l.width > width); rows++ {
		l.columns, l.width = make([]vg.Length, (len(l.keys)+rows-1)/rows), -keyGap
		for i, w := range widths {
			l.columns[i%len(l.columns)] = max(l.columns[i%len(l.columns)], w)
		}
		for _, column := range l.columns {
			l.width += column
		}
	}
	return l
}

func (l legend) height() vg.Length {
	if len(l.keys) == 0 {
		return 0
	}
	return legendRow*vg.Length((len(l.keys)+len(l.columns)-1)/len(l.columns)) + 1
}

func (l legend) draw(c Canvas, topLeft vg.Point) {
	var at vg.Point
	for i, key := range l.keys {
		if i%len(l.columns) == 0 {
			at = vg.Point{X: topLeft.X, Y: topLeft.Y - legendRow*(vg.Length(i/len(l.columns))+0.5)}
		}
		end := at.X + key.sample()
		if key.Swatch {
			box := Rect(at.X, at.Y-3, end, at.Y+3)
			if c.Fill(key.Style.Color, box); key.Outlined {
				c.Stroke(Style{Width: boldOutline}, closed(box))
			}
		} else {
			if !key.Point {
				c.Stroke(key.Style, segment(at.X, at.Y, end, at.Y))
			}
			c.marker(key.Style, vg.Point{X: (at.X + end) / 2, Y: at.Y})
		}
		c.Text(TextStyle{Size: TextSize}, vg.Point{X: end + 3, Y: at.Y}, key.Label)
		at.X += l.columns[i%len(l.columns)]
	}
}
