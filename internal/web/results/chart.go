package results

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/analysis/figure"
	"github.com/gridloom/gridloom/internal/base/stats"
)

// A chart is the means of a comparison, over its runs as dots. Without groups each broker has a place of its own.
type chart struct {
	Scale figure.Scale `json:"scale"`
	Lines []line       `json:"lines"`

	// What it would have, were there room.
	AllLines  int `json:"all_lines"`
	AllPlaces int `json:"all_places"`
	AllDots   int `json:"all_dots"` // at the places and of the lines that it has
}

type line struct {
	broker
	Means []stats.Estimate `json:"means"` // by place
	Dots  []dot            `json:"dots"`
}

type dot struct {
	Place int     `json:"place"`
	Run   int64   `json:"run"`
	Value float64 `json:"value"`
}

const (
	mostLines = 60
	mostDots  = 6000
)

func (s *snapshot) chartOf(sweep *compare.Sweep, r *compare.Result, by []string) (c chart, _ error) {
	groups, err := sweep.Dots(r.Metric, by...)
	if err != nil {
		return c, err
	}
	var curves compare.Curves
	if len(by) == 0 {
		curves, c.Scale, groups = sideBySide(r.Overall, groups[0])
	} else if curves, err = sweep.Curves(r.Metric, by[0]); err != nil {
		return c, err
	} else {
		c.Scale = figure.ScaleOf(curves.Parameter)
	}
	c.AllLines, c.AllPlaces = len(curves.Lines), len(groups)
	var cells [][]dot // of each line at each place
	for _, from := range curves.Lines[:min(len(curves.Lines), mostLines)] {
		brokerIndex := from.BrokerIndexes[0]
		l := line{broker: broker{from.Name, s.colorOf(sweep, brokerIndex, r.Overall.Brokers[brokerIndex].Name)}}
		for place, value := range c.Scale.Order {
			var cell []dot
			for _, brokerIndex := range from.BrokerIndexes {
				for _, d := range groups[value][brokerIndex] {
					cell = append(cell, dot{place, d.RunID, d.Value})
				}
			}
			l.Means, cells, c.AllDots = append(l.Means, from.Means[value]), append(cells, cell), c.AllDots+len(cell)
		}
		c.Lines = append(c.Lines, l)
	}
	for i, cell := range cells {
		l := &c.Lines[i/len(c.Scale.Order)]
		l.Dots = append(l.Dots, thin(cell, max(2, len(cell)*mostDots/max(mostDots, c.AllDots)))...)
	}
	return c, nil
}

// sideBySide makes a group of each of the first brokers.
func sideBySide(overall compare.Group, dots map[int][]compare.Dot) (curves compare.Curves, scale figure.Scale, groups []map[int][]compare.Dot) {
	places := min(len(overall.Brokers), mostLines)
	for brokerIndex, b := range overall.Brokers {
		l := compare.Line{Name: b.Name, BrokerIndexes: []int{brokerIndex}, Means: make([]stats.Estimate, places)}
		if brokerIndex < places {
			l.Means[brokerIndex], groups = b.Shared, append(groups, map[int][]compare.Dot{brokerIndex: dots[brokerIndex]})
			scale.Names, scale.Positions, scale.Order = append(scale.Names, b.Name), append(scale.Positions, float64(brokerIndex)), append(scale.Order, brokerIndex)
		}
		curves.Lines = append(curves.Lines, l)
	}
	return curves, scale, groups
}

// thin keeps at most so many dots, evenly by rank, so that the spread and both extremes stay.
func thin(dots []dot, most int) []dot {
	if len(dots) <= most {
		return dots
	}
	slices.SortFunc(dots, func(a, b dot) int { return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Run, b.Run)) })
	for i := range most {
		dots[i] = dots[i*(len(dots)-1)/(most-1)]
	}
	return dots[:most]
}
