package figure

import "slices"

// mostSteps is about as many as print can show.
const mostSteps = 400

// cumulative returns stairs with a step for each of n values, or for each of many equal shares of them.
// The least value is nth(1).
func cumulative(n int, nth func(rank int) float64) (xs, ys []float64) {
	steps := min(n, mostSteps)
	xs, ys = []float64{nth(1)}, []float64{0}
	for i := range steps {
		rank := (i + 1) * n / steps
		x := nth(rank)
		xs, ys = append(xs, x, x), append(ys, ys[len(ys)-1], float64(rank)/float64(n))
	}
	return xs, ys
}

// A cdf is one line of a chart of cumulative distributions.
type cdf struct {
	Key
	xs, ys []float64
}

func cdfChart(x Axis, share string, lines []cdf) Chart {
	chart := Chart{X: x, Y: Axis{Label: share, Unit: Percent, Max: 1}}
	for i := range lines {
		lines[i].Style.Marker = NoMarker
		chart.X.cover(lines[i].xs...)
		chart.Legend = append(chart.Legend, lines[i].Key)
	}
	chart.X.Log = chart.X.Min > 0 && chart.X.Max >= wideSpread*chart.X.Min
	chart.X.pad()
	chart.Draw = func(f Frame) {
		for _, line := range lines {
			f.Line(line.Style, line.xs, line.ys)
		}
	}
	return chart
}

func (c *Comparison) cdf() Figure {
	var lines []cdf
	samples := c.sweep.Samples(c.Metric)
	for _, brokerIndex := range c.shown {
		if sorted := slices.Sorted(slices.Values(samples[brokerIndex])); len(sorted) > 0 {
			xs, ys := cumulative(len(sorted), func(rank int) float64 { return sorted[rank-1] })
			lines = append(lines, cdf{Key{Label: c.name(brokerIndex), Style: c.style(brokerIndex)}, xs, ys})
		}
	}
	return New("cdf", "Cumulative distribution of "+c.metricName(c.Metric),
		c.caption("The share of instances on which a broker's value is at most so large. On %s.", c.sharedInstances()),
		cdfChart(c.metricAxis(c.Metric), "Instances", lines))
}
