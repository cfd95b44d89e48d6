package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// wideSpread is the ratio of largest to least from which a distribution or a map gets a logarithmic scale.
const wideSpread = 30

func (c *Comparison) means() Figure {
	x, estimates, notes := c.metricAxis(c.Metric), []estimate{}, [][]string{}
	draws := 0
	for _, brokerIndex := range c.shown {
		draws = max(draws, c.Overall.Brokers[brokerIndex].Shared.N)
		e := estimateOf(c.Overall.Brokers[brokerIndex].Shared)
		if estimates, notes = append(estimates, e), append(notes, nil); !finite(e.mean) {
			notes[len(notes)-1] = []string{"no value"}
		}
	}
	x.span(estimates...)
	chart := rows(x, c.names(c.shown))
	chart.Notes, chart.Draw = notes, func(f Frame) {
		for row, brokerIndex := range c.shown {
			f.dot(c.style(brokerIndex), estimates[row], row)
		}
	}
	return New("means", c.metricTitle(c.Metric)+" by broker",
		c.caption("Means on %s%s; n = %s.%s", c.sharedInstances(), intervals(draws, ""), whole(draws), cutOff(x)), chart)
}

// quantile interpolates between the values of a sorted sample, as NumPy and R do.
func quantile(sorted []float64, share float64) float64 {
	whole, fraction := math.Modf(share * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}

func (c *Comparison) distribution() Figure {
	x, samples := c.metricAxis(c.Metric), c.sweep.Samples(c.Metric)
	summaries := make([][]float64, len(c.shown))
	for row, brokerIndex := range c.shown {
		if slices.Sort(samples[brokerIndex]); len(samples[brokerIndex]) > 0 {
			for _, share := range []float64{0, 0.25, 0.5, 0.75, 1} {
				summaries[row] = append(summaries[row], quantile(samples[brokerIndex], share))
			}
			x.cover(summaries[row]...)
		}
	}
	x.Log = x.Min > 0 && x.Max >= wideSpread*x.Min
	x.pad()
	chart := rows(x, c.names(c.shown))
	chart.Draw = func(f Frame) {
		for row, q := range summaries {
			if q == nil {
				continue
			}
			style, y := c.style(c.shown[row]), float64(row)
			box := Rect(f.X(q[1]), f.Y(y-0.32), f.X(q[3]), f.Y(y+0.32))
			f.interval(style.Color, q[0], y, q[4], y)
			f.Fill(Tint(style.Color, 0.25), box)
			f.Stroke(Style{Color: style.Color, Width: 0.7}, closed(box))
			f.Line(Style{Width: 1.1}, []float64{q[2], q[2]}, []float64{y - 0.32, y + 0.32})
			f.Mark(style, orNaN(c.Overall.Brokers[c.shown[row]].Shared.Mean), y)
		}
	}
	return New("distribution", "Distribution of "+c.metricName(c.Metric),
		c.caption("On %s. A box spans the quartiles, with the median as a line and the mean as a marker; the whiskers reach the extremes.", c.sharedInstances()), chart)
}

func (c *Comparison) differences() Figure {
	brokerIndexes := slices.DeleteFunc(slices.Clone(c.shown), func(brokerIndex int) bool { return c.Overall.Brokers[brokerIndex].Difference == nil })
	x, estimates, notes := c.metricAxis(c.Metric), []estimate{}, [][]string{}
	draws := 0
	for _, brokerIndex := range brokerIndexes {
		d := c.Overall.Brokers[brokerIndex].Difference
		draws = max(draws, d.N)
		note := string(d.Verdict)
		switch p := orNaN(d.PHolm); {
		case d.Mean == nil:
			note = "no pairs"
		case p < 0.001:
			note += ", p < 0.001"
		case d.Effect != nil:
			note += strings.TrimSuffix(strings.TrimRight(fmt.Sprintf(", p = %.3f", p), "0"), ".")
		}
		estimates, notes = append(estimates, estimateOf(d.Estimate)), append(notes, []string{note})
	}
	baseline := c.labels.broker(c.Overall.Baseline)
	x.Label, x.unsigned = x.Label+" minus that of "+baseline, false
	x.cover(0)
	x.span(estimates...)
	x.margin, x.Tight = 1.0/25, true // so that the line at 0 is not the axis
	chart := rows(x, c.names(brokerIndexes))
	chart.Notes, chart.Draw = notes, func(f Frame) {
		f.upright(0)
		for row, brokerIndex := range brokerIndexes {
			f.dot(c.style(brokerIndex), estimates[row], row)
		}
	}
	return New("differences", "Paired tests of "+c.metricName(c.Metric),
		c.caption("Mean differences from %s, each on the instances where both have a value%s. "+
			"p is of Wilcoxon's signed-rank test on the draws, with Holm's correction over all the sweep's brokers.", baseline, intervals(draws, "")), chart)
}
