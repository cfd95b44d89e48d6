package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/traces"
)

const (
	mostMarked = 16  // values that each get a marker
	mostPoints = 400 // on a line; a column has no room for more
)

// A curve is a line's estimates from left to right.
type curve struct {
	style  Style
	points []estimate
}

// Curve draws the metric against a swept parameter: lines with bands if its values are
// numbers, and otherwise points with bars.
func (c *Comparison) Curve(by string) (Figure, error) {
	all, err := c.sweep.Curves(c.Metric, by)
	if err != nil {
		return Figure{}, err
	}
	x, order, xs := parameterAxis(all)
	chart := Chart{X: x, Y: metricAxis(c.Metric)}
	var curves []curve
	var estimates []estimate
	var flat []string
	fewest, most := math.MaxInt, 0
	for _, line := range all.Lines {
		if !slices.ContainsFunc(line.Seats, func(seat int) bool { return slices.Contains(c.shown, seat) }) {
			continue
		}
		k, isEmpty := curve{style: c.style(line.Seats[0])}, true
		for _, i := range order {
			if k.points = append(k.points, estimateOf(line.Means[i])); line.Means[i].N > 0 {
				fewest, most, isEmpty = min(fewest, line.Means[i].N), max(most, line.Means[i].N), false
			}
		}
		if !isEmpty {
			curves, estimates = append(curves, k), append(estimates, k.points...)
			chart.Legend = append(chart.Legend, Key{Label: line.Name, Style: k.style, Point: x.Names != nil})
			if line.Lacks {
				flat = append(flat, line.Name)
			}
		}
	}
	if curves == nil {
		return Figure{}, nothingToDraw(c.Metric.Name)
	}
	chart.Y.span(estimates...)
	chart.Draw = func(f Frame) { f.lines(xs, curves) }
	spread := " as bands"
	if x.Names != nil {
		spread, chart.Draw = " as bars", func(f Frame) { f.groups(curves) }
	}
	n := numeral(float64(most), 0)
	if fewest < most {
		n = numeral(float64(fewest), 0) + " to " + n
	}
	caption := fmt.Sprintf("Means%s. Each is on the instances that the brokers share at its value, over all other swept values; n = %s.", intervals(most, spread), n)
	if len(order) < len(all.Values) {
		caption += fmt.Sprintf(" Of %d values, %d evenly spread ones are shown.", len(all.Values), len(order))
	}
	if flat != nil {
		caption += " Without the parameter, and so with the same runs at every value: " + strings.Join(flat, ", ") + "."
	}
	relation := " against "
	if all.Path == traces.ByUser || all.Path == traces.ByKind {
		relation = " by "
	}
	return New("curve", capital(metricName(c.Metric))+relation+all.Path, c.caption("%s", caption), chart), nil
}

// parameterAxis returns an axis for a parameter's values, their indices from left to
// right, and where those lie. Numbers that grow by factors get a logarithmic axis.
func parameterAxis(all compare.Curves) (x Axis, order []int, xs []float64) {
	x = Axis{Label: all.Path}
	numbers, numeric := make([]float64, len(all.Values)), len(all.Values) > 1 && all.Path != "seed" && all.Path != "repeat"
	for i, value := range all.Values {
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
		if all.Unit != "" {
			x.Label += " (" + all.Unit + ")"
		}
		for _, i := range order {
			x.Names = append(x.Names, compare.Level(all.Path, all.Values[i]))
		}
		return x, order, nil
	}
	for _, i := range order {
		xs = append(xs, numbers[i])
	}
	first, middle, last := xs[0], quantile(xs, 0.5), xs[len(xs)-1]
	x.Log = first > 0 && last >= 10*first && math.Abs(math.Log(middle/first)/math.Log(last/first)-0.5) < math.Abs((middle-first)/(last-first)-0.5)
	x.Unit, x.Whole, x.Tight = Unit(all.Unit), all.Values[0].Kind == traces.Integer, true
	x.Min, x.Max, x.margin = first, last, 1.0/30
	if len(xs) <= 8 { // the swept values make the best ticks
		name, factor := x.Unit.multiple(max(-first, last))
		if x.Log { // the least must be legible too
			name, factor = x.Unit.multiple(2 * middle)
		}
		for _, v := range xs {
			x.Ticks = append(x.Ticks, Tick{v, brief(v/factor, 6)})
		}
		x.Unit = Unit(name)
	}
	return x, order, xs
}

func (f Frame) lines(xs []float64, curves []curve) {
	column := func(k curve, of func(estimate) float64) (values []float64) {
		for _, e := range k.points {
			values = append(values, of(e))
		}
		return values
	}
	for _, k := range curves {
		paint := veil(k.style.Color)
		paint.A = uint8(max(8, 4*int(paint.A)/max(4, len(curves)))) // or many bands would hide the lines
		f.Band(paint, xs, column(k, func(e estimate) float64 { return e.low }), column(k, func(e estimate) float64 { return e.high }))
	}
	for _, k := range slices.Backward(curves) { // the first is on top
		f.Line(k.style, xs, column(k, func(e estimate) float64 { return e.mean }))
		for i, e := range k.points {
			noBand := (i == 0 || !finite(k.points[i-1].low)) && (i == len(xs)-1 || !finite(k.points[i+1].low))
			if noBand {
				f.interval(k.style.Color, xs[i], e.low, xs[i], e.high)
			}
			noLine := (i == 0 || !finite(k.points[i-1].mean)) && (i == len(xs)-1 || !finite(k.points[i+1].mean))
			if noLine || i%((len(xs)+mostMarked-1)/mostMarked) == 0 {
				f.Mark(k.style, xs[i], e.mean)
			}
		}
	}
}

// groups sets the brokers side by side within each category.
func (f Frame) groups(curves []curve) {
	step := min(0.75/float64(len(curves)), float64(vg.Length(9)/(f.X(1)-f.X(0))))
	for i := 1; i < len(curves[0].points) && i < 40; i++ {
		f.Line(Style{Color: faint, Width: 0.4}, []float64{float64(i) - 0.5, float64(i) - 0.5}, []float64{f.y.Min, f.y.Max})
	}
	for n, k := range curves {
		for i, e := range k.points {
			x := float64(i) + step*(float64(n)-float64(len(curves)-1)/2)
			f.interval(k.style.Color, x, e.low, x, e.high)
			f.Mark(k.style, x, e.mean)
		}
	}
}
