package story

import (
	"cmp"
	"math"
	"net/http"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/explain"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/analysis/gantt"
	"github.com/gridloom/gridloom/internal/analysis/timeline"
)

const (
	mostBars     = 4000 // in a panel of one answer
	wholeColumns = 1024
	mostColumns  = 4096
)

// A picture is a subject's charts on one clock and in one colouring.
type picture struct {
	begin, end float64
	colors     figure.Coloring
	colorings  []string
	hasPath    bool
	panels     []panel // those of one kind together
}

type panel struct {
	timeline.Panel
	painting   *timeline.Painting
	run, place int // in its subject, and in its painting
}

func (c *cache) pictureOf(r *http.Request, decisions bool) (*subject, *picture, error) {
	s, logs, err := c.subjectOf(r, decisions)
	if err != nil {
		return nil, nil, err
	}
	coloring := r.FormValue("color")
	p, err := s.pictures.get(r.Context(), coloring, func() (*picture, error) { return s.paint(logs, coloring) })
	return s, p, err
}

func titlesOf(logs []*timeline.Log) []string {
	var brokers []string
	for _, l := range logs {
		brokers = append(brokers, l.Row.Broker)
	}
	return explain.Titles(brokers...)
}

func (s *subject) paint(logs []*timeline.Log, coloring string) (p *picture, err error) {
	p = new(picture)
	if p.colors, p.colorings, err = figure.SharedColoring(coloring, logs...); err != nil {
		return nil, err
	} else if p.begin, p.end = explain.Clock(logs...); p.end <= p.begin {
		return p, nil
	}
	byKind, titles := map[timeline.Kind][]panel{}, titlesOf(logs)
	for run, side := range s.sides {
		p.hasPath = p.hasPath || logs[run].Path.Steps != nil
		painting := side.chart().Paint(p.colors.Shading(), p.begin, p.end)
		for place, one := range painting.Panels() {
			if len(logs) > 1 {
				one.Title = titles[run] + ": " + one.Title
			}
			byKind[one.Kind] = append(byKind[one.Kind], panel{one, painting, run, place})
		}
	}
	for _, kind := range []timeline.Kind{timeline.Task, timeline.Stay, timeline.Transfer} {
		p.panels = append(p.panels, byKind[kind]...)
	}
	return p, nil
}

// show returns some time of all panels. Those without a pair of lanes are shown whole.
func (p *picture) show(from, to float64, columns int, lanes [][2]int, named bool) *gantt.Data {
	if p.panels == nil {
		return gantt.New(p.begin, p.end, p.colors, nil)
	}
	cut := p.panels[0].painting.Cut(from, to, columns)
	data := gantt.New(cut.From, cut.To, p.colors, nil)
	for i, one := range p.panels {
		between := [2]int{0, one.Lanes}
		if i < len(lanes) {
			between = lanes[i]
		}
		shown := one.painting.Window(one.place, cut, between[0], between[1], mostBars)
		if named {
			shown.Title, shown.Groups = one.Title, one.Groups
		}
		data.Add(shown, true)
	}
	return data
}

type chart struct {
	Data      *gantt.Data `json:"data"`
	Keys      []gantt.Key `json:"keys"`
	Coloring  string      `json:"coloring"`
	Colorings []string    `json:"colorings"`
}

// chart is all of the runs. Its parameter is color.
func (c *cache) chart(r *http.Request) (*chart, error) {
	_, p, err := c.pictureOf(r, false)
	if err != nil {
		return nil, err
	}
	var used [timeline.Shades]bool
	for _, one := range p.panels {
		for shade := range used {
			used[shade] = used[shade] || one.painting.Used[shade]
		}
	}
	return &chart{p.show(p.begin, p.end, wholeColumns, nil, true), gantt.Keys(p.colors.Legend(used, p.hasPath)), p.colors.Name(), p.colorings}, nil
}

// window is a part of the chart, or a little more. Its parameters are color, from, to, columns, and for each panel lanes, as top,bottom.
func (c *cache) window(r *http.Request) (*gantt.Data, error) {
	window, err := windowOf(r)
	columns, badColumns := numberOf("columns", r.FormValue("columns"))
	if err = cmp.Or(err, badColumns); err != nil {
		return nil, err
	}
	var lanes [][2]int
	for _, text := range r.Form["lanes"] {
		first, second, _ := strings.Cut(text, ",")
		top, badTop := numberOf("lanes", first)
		bottom, badBottom := numberOf("lanes", second)
		if err = cmp.Or(badTop, badBottom); err != nil {
			return nil, err
		}
		lanes = append(lanes, [2]int{within(top, 0, math.MaxInt32), within(bottom, 0, math.MaxInt32)})
	}
	_, p, err := c.pictureOf(r, false)
	if err != nil {
		return nil, err
	}
	return p.show(window.From, cmp.Or(window.To, max(window.From, p.end)), within(cmp.Or(columns, wholeColumns), 1, mostColumns), lanes, false), nil
}

func within(x, least, most float64) int { return int(max(least, min(x, most))) }
