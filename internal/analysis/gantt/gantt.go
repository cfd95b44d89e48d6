// Package gantt makes the data from which a browser draws a Gantt chart, in a report or in the page of `simrun serve`.
// web/src/draw/data.ts has the same types.
package gantt

import (
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
	"github.com/gridloom/gridloom/internal/base/text"
)

// Data is some time of a chart. Users' text in it is short and printable.
type Data struct {
	Begin  float64  `json:"begin"`
	End    float64  `json:"end"`
	Kinds  []kind   `json:"kinds"`
	Fills  []string `json:"fills"`  // of owners; if there are any, only an outline marks the critical path
	Shades []Key    `json:"shades"` // of aggregates
	Panels []panel  `json:"panels"`

	fills  []color.NRGBA
	colors figure.Coloring
	labels *figure.Labels
}

// A Key is an entry of a legend.
type Key struct {
	Label    string `json:"name"`
	Color    string `json:"color"`
	Outlined bool   `json:"outlined,omitempty"`
}

type kind struct {
	Name     string `json:"name"`
	Color    string `json:"color"`
	Critical string `json:"critical"` // its colour on the critical path
}

type panel struct {
	Title  string        `json:"title"`
	Kind   timeline.Kind `json:"kind"`
	Lanes  int           `json:"lanes"`
	Groups []group       `json:"groups,omitempty"`
	Bars   bars          `json:"bars"`
	Heat   *heat         `json:"heat"`
}

type group struct {
	Name  string `json:"name"`
	First int    `json:"first"`
	Lanes int    `json:"lanes"`
}

// bars go by columns, which is half the size.
type bars struct {
	Kind     []int     `json:"kind,omitempty"`
	Critical []int     `json:"critical,omitempty"` // the numbers of those that are
	Fill     []int     `json:"fill,omitempty"`     // in Fills, if there are any
	Start    []float64 `json:"start,omitempty"`
	Finish   []float64 `json:"finish,omitempty"`
	Top      []float64 `json:"top,omitempty"`
	Height   []float64 `json:"height,omitempty"`
	Name     []string  `json:"name,omitempty"`
	Detail   []string  `json:"detail,omitempty"`
	Job      []string  `json:"job,omitempty"` // in full, where an attempt can be picked
	Task     []string  `json:"task,omitempty"`
}

type heat struct {
	Rows        int     `json:"rows"`
	Columns     int     `json:"columns"`
	Top         int     `json:"top"`
	LanesPerRow int     `json:"lanesPerRow"`
	Layers      []layer `json:"layers"`
}

type layer struct {
	Kind   timeline.Kind `json:"kind"`
	Cells  []byte        `json:"cells"`
	Shades []byte        `json:"shades,omitempty"`
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

// Keys returns a legend.
func Keys(legend []figure.Key) []Key {
	keys := []Key{}
	for _, k := range legend {
		keys = append(keys, Key{legible(k.Label, 80), hex(k.Style.Color), k.Outlined})
	}
	return keys
}

func legible(s string, most int) string {
	if len(s) > most {
		s = strings.ToValidUTF8(s[:most], "") + "…"
	}
	return text.Printable(strings.ToValidUTF8(s, "\ufffd"))
}

// New returns data without panels. The labels may be nil.
func New(begin, end float64, colors figure.Coloring, labels *figure.Labels) *Data {
	g := &Data{Begin: begin, End: end, Shades: Keys(colors.Shades(labels)), Panels: []panel{}, colors: colors, labels: labels}
	for k := range timeline.Stay + 1 {
		g.Kinds = append(g.Kinds, kind{k.String(), hex(colors.OfKind(k, false)), hex(colors.OfKind(k, true))})
	}
	return g
}

// fill returns the place of a colour in Fills.
func (g *Data) fill(c color.NRGBA) int {
	if !slices.Contains(g.fills, c) {
		g.fills, g.Fills = append(g.fills, c), append(g.Fills, hex(c))
	}
	return slices.Index(g.fills, c)
}

// Add adds a panel. Where its attempts are to be picked, they have their names in full.
func (g *Data) Add(from timeline.Panel, pickable bool) {
	p, colors := panel{Title: legible(from.Title, 120), Kind: from.Kind, Lanes: from.Lanes}, g.colors
	for _, lanes := range from.Groups {
		p.Groups = append(p.Groups, group{legible(g.labels.Of(lanes.Name), 80), lanes.First, lanes.Lanes})
	}
	for i, bar := range from.Bars {
		b := &p.Bars
		if colors.ByOwner() {
			b.Fill = append(b.Fill, g.fill(colors.Fill(bar)))
		}
		if owner := colors.Owner(bar); owner != "" {
			bar.Detail += ", " + owner
		}
		b.Kind, b.Start, b.Finish = append(b.Kind, int(bar.Kind)), append(b.Start, bar.Start), append(b.Finish, bar.Finish)
		b.Top, b.Height = append(b.Top, bar.Top), append(b.Height, bar.Height)
		b.Name, b.Detail = append(b.Name, legible(bar.Name, 80)), append(b.Detail, legible(bar.Detail, 160))
		if pickable && from.Kind == timeline.Task {
			if bar.Kind == timeline.Outage {
				bar.Name = ""
			}
			b.Job, b.Task = append(b.Job, bar.Owners[timeline.ByJob]), append(b.Task, bar.Name)
		}
		if bar.Critical {
			b.Critical = append(b.Critical, i)
		}
	}
	if h := from.Heat; h != nil {
		p.Heat = &heat{Rows: h.Rows, Columns: h.Columns, Top: h.Top, LanesPerRow: h.LanesPerRow}
		for _, l := range []layer{{timeline.Outage, h.Down, nil}, {from.Kind, h.Busy, colors.ShadesOf(h)}, {timeline.Failed, h.Failed, nil}} {
			if l.Cells != nil {
				p.Heat.Layers = append(p.Heat.Layers, l)
			}
		}
	}
	g.Panels = append(g.Panels, p)
}
