package figure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/input"
)

// Front draws the Pareto front that the options asked for.
func (c *Comparison) Front() (Figure, error) {
	if len(c.Pareto) == 0 {
		return Figure{}, input.Position{}.Errorf("a Pareto front takes two metrics, as in --pareto makespan,energy")
	}
	chart := Chart{X: c.metricAxis(c.Pareto[0]), Y: c.metricAxis(c.Pareto[1])}
	var xs, ys []estimate
	var front [][2]float64
	var draws int
	for _, brokerIndex := range c.shown {
		b := c.Overall.Brokers[brokerIndex]
		if b.Pareto.OnFront == nil {
			continue
		}
		x, y := estimateOf(b.Pareto.Means[0]), estimateOf(b.Pareto.Means[1])
		if xs, ys, draws = append(xs, x), append(ys, y), b.Pareto.Means[0].N; *b.Pareto.OnFront {
			front = append(front, [2]float64{x.mean, y.mean})
		}
		chart.Legend = append(chart.Legend, Key{Label: c.name(brokerIndex), Style: c.style(brokerIndex), Point: true})
	}
	if xs == nil {
		return Figure{}, nothingToDraw(c.Pareto[0].Name + " and " + c.Pareto[1].Name)
	}
	chart.X.span(xs...)
	chart.Y.span(ys...)
	ring := Style{Color: Grey, Width: 0.6}
	chart.Draw = func(f Frame) {
		stairsX, stairsY := stairs(front, c.Pareto[0])
		f.Line(ring, stairsX, stairsY)
		for i, x := range xs {
			y, paint := ys[i], Tint(chart.Legend[i].Style.Color, 0.6)
			f.interval(paint, x.low, y.mean, x.high, y.mean)
			f.interval(paint, x.mean, y.low, x.mean, y.high)
		}
		for _, point := range front {
			f.Stroke(Style{Width: 0.6}, closed(regular(f.At(point[0], point[1]), 24, 4.2, 0)))
		}
		for i, x := range xs {
			f.Mark(chart.Legend[i].Style, x.mean, ys[i].mean)
		}
	}
	return New("pareto", fmt.Sprintf("Pareto front of %s and %s", c.metricName(c.Pareto[0]), c.metricName(c.Pareto[1])),
		fmt.Sprintf("Means%s; n = %s. A ringed broker is on the front: no other is better in one mean and no worse in the other.%s",
			intervals(draws, ""), numeral(float64(draws), 0), cutOff(chart.X, chart.Y)+c.Overall.Cautions()), chart), nil
}

// stairs is the edge of what the points dominate. A straight line between two would
// suggest that the points on it can be had.
func stairs(front [][2]float64, x compare.Metric) (xs, ys []float64) {
	front = slices.SortedFunc(slices.Values(front), func(a, b [2]float64) int { return cmp.Compare(a[0], b[0]) })
	if x.HigherIsBetter {
		slices.Reverse(front)
	}
	for i, point := range front {
		if i > 0 {
			xs, ys = append(xs, point[0]), append(ys, front[i-1][1])
		}
		xs, ys = append(xs, point[0]), append(ys, point[1])
	}
	return xs, ys
}
