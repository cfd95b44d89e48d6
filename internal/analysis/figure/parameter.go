package figure

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/traces"
)

// ordered returns the indices of a parameter's values from left to right and, if all are numbers, those numbers.
func ordered(p compare.Parameter) (order []int, xs []float64) {
	numbers, numeric := make([]float64, len(p.Values)), len(p.Values) > 1 && p.Path != "seed" && p.Path != "repeat"
	for i, value := range p.Values {
		number, ok := value.Float()
		order, numbers[i], numeric = append(order, i), number, numeric && ok && finite(number)
	}
	if numeric {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) })
	}
	if n := len(order); n > mostPoints {
		for i := range mostPoints {
			order[i] = order[i*(n-1)/(mostPoints-1)]
		}
		order = order[:mostPoints]
	}
	if !numeric {
		return order, nil
	}
	for _, i := range order {
		xs = append(xs, numbers[i])
	}
	return order, xs
}

// parameterAxis returns an axis for a parameter's values, their indices from left to
// right, and where those lie. Numbers that grow by factors get a logarithmic axis.
func (c *Comparison) parameterAxis(all compare.Parameter) (x Axis, order []int, xs []float64) {
	if order, xs = ordered(all); xs == nil {
		x, _ = c.categories(all)
		return x, order, nil
	}
	x = Axis{Label: c.labels.Of(all.Path), unsigned: Unit(all.Unit) == Seconds && xs[0] >= 0}
	labels := map[int]string{} // by place
	for place, i := range order {
		if text, found := c.labels.value(all.Path, compare.Level(all.Path, all.Values[i])); found {
			labels[place] = text
		}
	}
	first, middle, last := xs[0], quantile(xs, 0.5), xs[len(xs)-1]
	x.Log = first > 0 && last >= 10*first && math.Abs(math.Log(middle/first)/math.Log(last/first)-0.5) < math.Abs((middle-first)/(last-first)-0.5)
	x.Unit, x.Whole, x.Tight = Unit(all.Unit), all.Values[0].Kind == traces.Integer, true
	x.Min, x.Max, x.margin = first, last, 1.0/30
	if len(xs) <= 8 || len(labels) > 0 { // the swept values make the best ticks
		name, factor := x.Unit.multiple(max(-first, last))
		if x.Log { // the least must be legible too
			name, factor = x.Unit.multiple(2 * middle)
		}
		for place, v := range xs {
			x.Ticks = append(x.Ticks, Tick{v, cmp.Or(labels[place], brief(v/factor, 6))})
		}
		if x.Unit = Unit(name); len(labels) == len(xs) {
			x.Unit = ""
		}
	}
	return x, order, xs
}

// A Scale is a parameter's values from left to right, as a curve has them.
type Scale struct {
	Label     string    `json:"label"`
	Names     []string  `json:"names"`
	Positions []float64 `json:"positions"` // evenly spaced for names, and logarithms on a logarithmic axis
	IsNumeric bool      `json:"numeric"`
	Order     []int     `json:"-"` // the index of the value at each place
}

// ScaleOf lays out a parameter for a chart that is drawn elsewhere. Of very many values it takes some, evenly spread.
func ScaleOf(p compare.Parameter) Scale {
	c := new(Comparison)
	named, order := c.categories(p)
	axis, _, xs := c.parameterAxis(p)
	s := Scale{Label: named.Label, Names: named.Names, Positions: make([]float64, len(order)), IsNumeric: xs != nil, Order: order}
	for place := range order {
		switch {
		case xs == nil:
			s.Positions[place] = float64(place)
		case axis.Log:
			s.Positions[place] = math.Log(xs[place])
		default:
			s.Positions[place] = xs[place]
		}
	}
	return s
}

// categories returns an axis with a place for each value, and the index of the value at each place.
func (c *Comparison) categories(p compare.Parameter) (Axis, []int) {
	order, numbers := ordered(p)
	axis, factor := Axis{Label: c.labels.Of(p.Path)}, 1.0
	unit := p.Unit
	if numbers != nil && unit != "" {
		unit, factor = Unit(unit).multiple(2 * math.Abs(quantile(numbers, 0.5)))
	}
	renamed := 0
	for place, i := range order {
		name := compare.Level(p.Path, p.Values[i])
		if text, found := c.labels.value(p.Path, name); found {
			name, renamed = text, renamed+1
		} else if numbers != nil {
			name = brief(numbers[place]/factor, 6)
		}
		axis.Names = append(axis.Names, name)
	}
	if unit != "" && renamed < len(order) {
		axis.Label += " (" + unit + ")"
	}
	return axis, order
}
