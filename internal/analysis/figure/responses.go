package figure

import (
	"cmp"
	"fmt"

	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/traces"
)

// MostGroups users or kinds can be told apart along an axis.
const MostGroups = 20

const (
	mostResponseLines = 6
	responseSteps     = 400
)

// Responses returns the cumulative distribution of a run's response times, if it has several.
// Each kind of job, or else each user, has a line too, if there are few.
func Responses(jobs *groups.Tally) []Figure {
	all := jobs.All()
	if all.Responses.Count() < 2 {
		return nil
	}
	lines, each := []*groups.Sum{all}, ""
	for _, by := range []string{traces.ByKind, traces.ByUser} {
		if sums := jobs.By(by); each == "" && len(sums) > 1 && len(sums) <= mostResponseLines {
			lines, each = append(lines, sums...), ", in all and by "+by
		}
	}
	chart := Chart{X: noRange("Response time", Seconds), Y: Axis{Label: "Jobs done within it", Unit: Percent, Max: 1}}
	var xs, ys [][]float64
	var styles []Style
	for i, sum := range lines {
		if sum.Responses.Count() == 0 {
			continue
		}
		style, label := Style{Width: 1.1}, "all jobs"
		if i > 0 {
			style, label = Series(i-1), cmp.Or(sum.Name(), "(none)")
			style.Marker = NoMarker
		}
		x, y := cumulative(sum)
		chart.X.cover(x...)
		xs, ys, styles = append(xs, x), append(ys, y), append(styles, style)
		if len(lines) > 1 {
			chart.Legend = append(chart.Legend, Key{Label: label, Style: style})
		}
	}
	chart.X.Log = chart.X.Min > 0 && chart.X.Max >= 100*chart.X.Min
	chart.X.pad()
	chart.Draw = func(f Frame) {
		for i, style := range styles {
			f.Line(style, xs[i], ys[i])
		}
	}
	caption := fmt.Sprintf("The share of jobs whose response time is at most so long%s. It is of the %s that are done, and came after any warm-up.", each, numeral(float64(all.Responses.Count()), 0))
	return []Figure{New("responses", "Distribution of response times", caption, chart)}
}

// cumulative returns stairs with a step for each job, or for each of many equal shares of them.
func cumulative(sum *groups.Sum) (xs, ys []float64) {
	jobs := sum.Responses.Count()
	steps := min(jobs, responseSteps)
	xs, ys = []float64{sum.Responses.Nth(1)}, []float64{0}
	for i := range steps {
		rank := (i + 1) * jobs / steps
		x := sum.Responses.Nth(rank)
		xs, ys = append(xs, x, x), append(ys, ys[len(ys)-1], float64(rank)/float64(jobs))
	}
	return xs, ys
}
