package figure

import (
	"cmp"
	"fmt"

	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/traces"
)

// MostGroups users or kinds can be told apart along an axis.
const MostGroups = 20

const mostResponseLines = 6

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
	var cdfs []cdf
	for i, sum := range lines {
		if sum.Responses.Count() == 0 {
			continue
		}
		key := Key{Label: "all jobs", Style: Style{Width: 1.1}}
		if i > 0 {
			key = Key{Label: cmp.Or(sum.Name(), "(none)"), Style: Series(i - 1)}
		}
		xs, ys := cumulative(int(sum.Responses.Count()), func(rank int) float64 { return sum.Responses.Nth(int64(rank)) })
		cdfs = append(cdfs, cdf{key, xs, ys})
	}
	chart := cdfChart(noRange("Response time", Seconds), "Jobs done within it", cdfs)
	if len(lines) == 1 {
		chart.Legend = nil
	}
	caption := fmt.Sprintf("The share of jobs whose response time is at most so long%s. It is of the %s that are done, and came after any warm-up.", each, numeral(float64(all.Responses.Count()), 0))
	return []Figure{New("responses", "Distribution of response times", caption, chart)}
}
