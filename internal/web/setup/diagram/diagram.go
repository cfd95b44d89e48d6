// Package diagram lays out a platform or a workload as boxes, lines and labels, which the
// page draws in its theme and [Diagram.Write] as a file. What is large is summed up.
package diagram

import (
	"fmt"
	"slices"
	"unicode"

	"github.com/gridloom/gridloom/internal/base/text"
)

// Lengths are in pixels, from the top left. Text is 11 high.
const (
	width      = 380.0
	margin     = 4.0
	lineHeight = 14.0
	letter     = 6.0 // about the width of one
)

// A Diagram is a drawing, with its description in words.
type Diagram struct {
	Title   string  `json:"title"`
	Facts   string  `json:"facts"`   // of the whole
	Caption string  `json:"caption"` // what is drawn of it
	Width   float64 `json:"width"`
	Height  float64 `json:"height"`
	Lines   []line  `json:"lines,omitempty"`
	Boxes   []box   `json:"boxes,omitempty"`
	Labels  []label `json:"labels,omitempty"`
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

type line struct {
	From  point   `json:"from"`
	To    point   `json:"to"`
	Width float64 `json:"width"`
	Tip   string  `json:"tip,omitempty"`
}

// A box lies around its point.
type box struct {
	point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
	Fill   paint   `json:"fill"`
	Tip    string  `json:"tip,omitempty"`
}

// A label has the middle of its height at its point.
type label struct {
	point
	Text   string  `json:"text"`
	Align  float64 `json:"align"`  // the share of it that lies before the point
	Inside bool    `json:"inside"` // it is on a box, so dark in any theme
}

// A paint is a colour as 0xRRGGBB.
type paint uint32

func (p paint) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "#%06x", uint32(p)), nil }

// paints are light, so that dark text can be read on each.
var paints = [...]paint{0x9cc3e8, 0xf3a68c, 0x7fd1b9, 0xeedd88, 0xffbbc9, 0xb5e6ff, 0xccd966, 0xd5bbf2}

const grey paint = 0xc4c9cf

// legend gives each distinct name a paint, and explains them below the drawing. With one
// name, or too many to tell apart, all have the first paint.
func (d *Diagram) legend(names []string) (paintOf func(name string) paint) {
	var distinct []string
	for _, name := range names {
		if len(distinct) <= len(paints) && !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	if len(distinct) < 2 || len(distinct) > len(paints) {
		return func(string) paint { return paints[0] }
	}
	at := point{margin, d.Height + lineHeight/2}
	for i, name := range distinct {
		name = shortened(name, 20*letter)
		room := 24 + textWidth(name)
		if at.X+room > width {
			at = point{margin, at.Y + lineHeight}
		}
		d.Boxes = append(d.Boxes, box{point{at.X + 5, at.Y}, 10, 10, paints[i], ""})
		d.Labels = append(d.Labels, label{point: point{at.X + 14, at.Y}, Text: name})
		at.X += room
	}
	d.Height = at.Y + lineHeight/2 + margin
	return func(name string) paint { return paints[slices.Index(distinct, name)] }
}

// textWidth is a generous guess, as the page's font is the browser's.
func textWidth(s string) (sum float64) {
	for _, r := range s {
		if sum += letter; unicode.IsUpper(r) || r == 'm' || r == 'w' {
			sum += 2.5
		}
	}
	return sum
}

// shortened cuts from the middle, since names that are alike tend to differ at an end.
func shortened(name string, room float64) string {
	runes, most := []rune(text.Printable(name)), max(3, int(room/letter))
	if len(runes) <= most {
		return string(runes)
	}
	return string(runes[:most/2]) + "…" + string(runes[len(runes)-(most-1)/2:])
}

// A bar is a row of a chart of counts.
type bar struct {
	name  string
	count int
}

func (d *Diagram) drawBars(bars []bar) {
	const row, countRoom = 17, 60
	most, left := 1, 0.0
	for i := range bars {
		bars[i].name = shortened(bars[i].name, width/2)
		most, left = max(most, bars[i].count), max(left, margin+textWidth(bars[i].name))
	}
	for i, b := range bars {
		y, length := margin+row*(float64(i)+0.5), max(1, (width-left-countRoom)*float64(b.count)/float64(most))
		if b.count > 0 {
			d.Boxes = append(d.Boxes, box{point{left + 6 + length/2, y}, length, row - 5, paints[0], ""})
		}
		d.Labels = append(d.Labels, label{point: point{left, y}, Text: b.name, Align: 1}, label{point: point{left + length + 10, y}, Text: text.Count(b.count, "")})
	}
	d.Height = 2*margin + row*float64(len(bars))
}

type quantity interface {
	~float64
	fmt.Stringer
}

// span words the least and the greatest of some values, of which there must be one.
func span[T quantity](values []T) string {
	least, most := slices.Min(values).String(), slices.Max(values).String()
	if least == most {
		return least
	}
	return least + " to " + most
}
