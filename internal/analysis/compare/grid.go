package compare

import (
	"slices"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/traces"
)

// A Grid is the brokers' means for each pair of values of two parameters.
type Grid struct {
	Across, Up Parameter
	Lines      []Line // whose Means go by Index
}

// Index returns the place of a cell, given those of its two values.
func (g Grid) Index(across, up int) int { return up*len(g.Across.Values) + across }

// Grid returns the shared means that Compare gives by two parameters, each of at most so many values.
func (s *Sweep) Grid(metric Metric, across, up string, most int) (Grid, error) {
	names, err := groupColumns([]string{across, up}, s.manifest.Axes)
	if err != nil {
		return Grid{}, err
	} else if len(names) < 2 || slices.Contains(names, "broker") {
		return Grid{}, input.Position{}.Errorf("a heat map takes two different swept parameters; each broker has its own map")
	}
	if s, err = s.groupedBy(names, metric); err != nil {
		return Grid{}, err
	}
	g, parts := Grid{Across: s.parameter(names[0]), Up: s.parameter(names[1])}, s.split(names)
	for i, p := range []*Parameter{&g.Across, &g.Up} {
		for _, part := range parts {
			if !slices.Contains(p.Values, part.values[i]) {
				p.Values = append(p.Values, part.values[i])
			}
			if len(p.Values) > most {
				return Grid{}, input.Position{}.Errorf("a heat map has room for %d values of a parameter, and %s has more", most, p.Path)
			}
		}
	}
	g.Lines = s.lines(metric, names, parts, len(g.Across.Values)*len(g.Up.Values), func(_ int, values []traces.Cell) int {
		return g.Index(slices.Index(g.Across.Values, values[0]), slices.Index(g.Up.Values, values[1]))
	})
	return g, nil
}
