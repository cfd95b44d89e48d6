package figure

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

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
	lines, err := c.drawn(all.Lines)
	if err != nil {
		return Figure{}, err
	}
	x, order, xs := c.parameterAxis(all.Parameter)
	chart := Chart{X: x, Y: c.metricAxis(c.Metric)}
	var curves []curve
	var estimates []estimate
	for _, line := range lines {
		k := curve{style: c.style(line.BrokerIndexes[0])}
		for _, i := range order {
			k.points = append(k.points, estimateOf(line.Means[i]))
		}
		curves, estimates = append(curves, k), append(estimates, k.points...)
		chart.Legend = append(chart.Legend, Key{Label: c.labels.broker(line.Name), Style: k.style, Point: x.Names != nil})
	}
	chart.Y.span(estimates...)
	var spread string
	switch {
	case x.Names != nil:
		spread, chart.Draw = " as bars", func(f Frame) { f.groups(curves) }
	case len(xs) <= mostMarked && crowded(curves):
		spread, chart.Draw = " as bars, set slightly apart", func(f Frame) { f.dodged(xs, curves) }
	default:
		spread, chart.Draw = " as bands", func(f Frame) { f.banded(xs, curves) }
	}
	_, most := drawRange(lines)
	caption := fmt.Sprintf("Means%s. Each is on the instances that the brokers share at its value, over all other swept values; n = %s.%s",
		intervals(most, spread), drawsOf(lines), cutOff(chart.Y))
	if len(order) < len(all.Values) {
		caption += fmt.Sprintf(" Of %d values, %d evenly spread ones are shown.", len(all.Values), len(order))
	}
	relation := " against "
	if all.Path == traces.ByUser || all.Path == traces.ByKind {
		relation = " by "
	}
	return New("curve", c.metricTitle(c.Metric)+relation+c.labels.Of(all.Path), c.caption("%s", caption+c.lacking(lines, "the parameter")), chart), nil
}

func (k curve) columns() (lows, means, highs []float64) {
	for _, e := range k.points {
		lows, means, highs = append(lows, e.low), append(means, e.mean), append(highs, e.high)
	}
	return lows, means, highs
}

// crowded reports whether three or more intervals overlap at half of the values or more.
// Nobody could then tell which band is whose.
func crowded(curves []curve) bool {
	values, crowds := len(curves[0].points), 0
	for i := range values {
		// Where the most intervals overlap, one of them begins.
		if slices.ContainsFunc(curves, func(k curve) bool {
			depth := 0
			for _, other := range curves {
				if e := other.points[i]; e.low <= k.points[i].low && k.points[i].low < e.high {
					depth++
				}
			}
			return depth >= 3
		}) {
			crowds++
		}
	}
	return 2*crowds >= values
}

// banded gives each band edges of its own colour, which show through the others.
func (f Frame) banded(xs []float64, curves []curve) {
	for _, k := range curves {
		paint := veil(k.style.Color)
		paint.A = uint8(max(6, 2*int(paint.A)/max(2, len(curves)))) // or many bands would hide the lines
		lows, _, highs := k.columns()
		f.Band(paint, xs, lows, highs)
	}
	for _, k := range curves {
		lows, _, highs := k.columns()
		edge := Style{Color: Tint(k.style.Color, 0.6), Width: 0.3}
		f.Line(edge, xs, lows)
		f.Line(edge, xs, highs)
	}
	for _, k := range slices.Backward(curves) { // the first is on top
		f.curve(xs, k, func(i int) bool {
			return (i == 0 || !finite(k.points[i-1].low)) && (i == len(xs)-1 || !finite(k.points[i+1].low))
		})
	}
}

// dodged moves each curve sideways by a few points, so that no bar hides another.
func (f Frame) dodged(xs []float64, curves []curve) {
	step := min(3, f.Size().X/vg.Length(18*len(curves)))
	first := max(-step*vg.Length(len(curves)-1)/2, f.Min.X-f.X(xs[0]))
	for n, k := range slices.Backward(curves) {
		moved, by := f, first+step*vg.Length(n)
		moved.Min.X, moved.Max.X = f.Min.X+by, f.Max.X+by
		moved.curve(xs, k, func(int) bool { return true })
	}
}

func (f Frame) curve(xs []float64, k curve, hasBar func(i int) bool) {
	_, means, _ := k.columns()
	f.Line(k.style, xs, means)
	for i, e := range k.points {
		if hasBar(i) {
			f.interval(k.style.Color, xs[i], e.low, xs[i], e.high)
		}
		noLine := (i == 0 || !finite(k.points[i-1].mean)) && (i == len(xs)-1 || !finite(k.points[i+1].mean))
		if noLine || i%((len(xs)+mostMarked-1)/mostMarked) == 0 {
			f.Mark(k.style, xs[i], e.mean)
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
