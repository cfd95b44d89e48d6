package report

import (
	"fmt"
	"image/color"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

// A gantt is the data of assets/gantt.js.
type gantt struct {
	Caption, Command string `json:"-"`
	Keys             []key  `json:"-"`

	Begin  float64  `json:"begin"`
	End    float64  `json:"end"`
	Kinds  []kind   `json:"kinds"`
	Fills  []string `json:"fills"` // of owners; if there are any, only an outline marks the critical path
	Panels []panel  `json:"panels"`
}

type key struct {
	Label, Color string
	Outlined     bool
}

type kind struct {
	Name     string `json:"name"`
	Color    string `json:"color"`
	Critical string `json:"critical"` // its colour on the critical path
}

type panel struct {
	Title  string  `json:"title"`
	Lanes  int     `json:"lanes"`
	Groups []group `json:"groups"`
	Bars   bars    `json:"bars"`
	Heat   *heat   `json:"heat"`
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
	Top      []float32 `json:"top,omitempty"`
	Height   []float32 `json:"height,omitempty"`
	Name     []string  `json:"name,omitempty"`
	Detail   []string  `json:"detail,omitempty"`
}

type heat struct {
	Rows        int     `json:"rows"`
	Columns     int     `json:"columns"`
	LanesPerRow int     `json:"lanesPerRow"`
	Layers      []layer `json:"layers"`
}

type layer struct {
	Kind  timeline.Kind `json:"kind"`
	Cells []byte        `json:"cells"`
}

func hex(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func newGantt(r *timeline.Run, colors figure.Coloring, labels *figure.Labels, caption string) *gantt {
	g := &gantt{Caption: caption, Begin: r.Begin, End: r.End}
	for _, k := range colors.Keys(r, labels) {
		g.Keys = append(g.Keys, key{clip(k.Label, 80), hex(k.Style.Color), k.Outlined})
	}
	for k := range timeline.Stay + 1 {
		g.Kinds = append(g.Kinds, kind{k.String(), hex(colors.OfKind(k, false)), hex(colors.OfKind(k, true))})
	}
	for _, p := range r.Panels {
		g.Panels = append(g.Panels, g.newPanel(p, colors, labels))
	}
	return g
}

// fill returns the place of a colour in Fills.
func (g *gantt) fill(c color.NRGBA) int {
	if !slices.Contains(g.Fills, hex(c)) {
		g.Fills = append(g.Fills, hex(c))
	}
	return slices.Index(g.Fills, hex(c))
}

func (g *gantt) newPanel(from timeline.Panel, colors figure.Coloring, labels *figure.Labels) panel {
	p := panel{Title: from.Title, Lanes: from.Lanes}
	for _, lanes := range from.Groups {
		p.Groups = append(p.Groups, group{legible(clip(labels.Of(lanes.Name), 80)), lanes.First, lanes.Lanes})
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
		b.Top, b.Height = append(b.Top, float32(bar.Top)), append(b.Height, float32(bar.Height))
		b.Name, b.Detail = append(b.Name, legible(clip(bar.Name, 80))), append(b.Detail, legible(clip(bar.Detail, 160)))
		if bar.Critical {
			b.Critical = append(b.Critical, i)
		}
	}
	if h := from.Heat; h != nil {
		p.Heat = &heat{Rows: h.Rows, Columns: h.Columns, LanesPerRow: h.LanesPerRow}
		for _, l := range []layer{{timeline.Outage, h.Down}, {from.Kind, h.Busy}, {timeline.Failed, h.Failed}} {
			if l.Cells != nil {
				p.Heat.Layers = append(p.Heat.Layers, l)
			}
		}
	}
	return p
}
