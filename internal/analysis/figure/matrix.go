package figure

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/gridloom/gridloom/internal/analysis/compare"
)

// matrix gives each two brokers a bar of three parts, and their shares if there is room.
// The parts differ in lightness, and none has a broker's colour.
func (c *Comparison) matrix() Figure {
	paints := [3]color.NRGBA{rgb(0x332288), rgb(0xe0e0e0), rgb(0xddaa33)}
	names := c.names(c.shown)
	chart := rows(Axis{Label: "Against", Names: names}, names)
	chart.Height = min(vg.Length(len(names))*20, max(200, chart.Height))
	for i, outcome := range []string{"% better", "% equal", "% worse"} {
		chart.Legend = append(chart.Legend, Key{Label: outcome, Style: Style{Color: paints[i]}, Swatch: true})
	}
	chart.Draw = func(f Frame) {
		var bars [3][][]vg.Point
		width, height := 0.92*(f.X(1)-f.X(0)), f.Y(0)-f.Y(1)
		labelled := height >= 15 && width >= f.TextWidth(SmallText-1, "00/00/00")
		for row, brokerIndex := range c.shown {
			for column, other := range c.shown {
				tally, at := c.Overall.Brokers[brokerIndex].Versus[other], f.At(float64(column), float64(row))
				n := tally.Better + tally.Equal + tally.Worse
				if n == 0 {
					continue
				}
				left, bottom, top := at.X-width/2, at.Y-0.35*height, at.Y+0.35*height
				if labelled {
					bottom, top = at.Y-6.5, at.Y-1.5
					f.Text(TextStyle{Size: SmallText - 1, Align: 0.5}, vg.Point{X: at.X, Y: at.Y + 3}, percentages(tally))
				}
				for i, count := range []int{tally.Better, tally.Equal, tally.Worse} {
					if right := left + width*vg.Length(count)/vg.Length(n); count > 0 {
						bars[i], left = append(bars[i], Rect(left, bottom, right, top)), right
					}
				}
			}
		}
		for i, paint := range paints {
			f.Fill(paint, bars[i]...)
		}
	}
	matrix := New("matrix", "Better, equal and worse in "+c.metricName(c.Metric),
		c.caption("How the row's broker does against the column's, in percent of the instances where both have a value."), chart)
	if len(names) > 6 || slices.ContainsFunc(names, func(name string) bool { return len(name) > 14 && len(names) > 3 }) {
		matrix.Width = TwoColumns
	}
	return matrix
}

func percentages(t compare.Tally) string {
	onePercent := float64(t.Better+t.Equal+t.Worse) / 100
	share := func(n int) float64 { return math.Round(float64(n) / onePercent) }
	return fmt.Sprintf("%.0f/%.0f/%.0f", share(t.Better), share(t.Equal), share(t.Worse))
}
