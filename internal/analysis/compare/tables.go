package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/base/null"
	"github.com/gridloom/gridloom/internal/base/stats"
)

const drawsNote = " n counts draws: the runs of one seed and repeat, or of one window of a log."

// Label names a group.
func (r *Result) Label(g Group) string {
	var parts []string
	for i, value := range g.Values {
		parts = append(parts, r.By[i]+" = "+Level(r.By[i], value))
	}
	return cmp.Or(strings.Join(parts, ", "), "Overall")
}

// Tables returns those of a group's tables that have something to say.
func (r *Result) Tables(g Group) (tables []Table) {
	if g.has(func(b Broker) bool { return b.Counts != Counts{Runs: g.Instances} }) {
		tables = append(tables, runsTable(g))
	}
	tables = append(tables, r.meansTable(g))
	if g.has(func(b Broker) bool { return b.Unpaired > 0 }) {
		tables = append(tables, r.ownMeansTable(g))
	}
	if len(g.Brokers) > 1 {
		tables = append(tables, r.differenceTable(g))
	}
	if len(g.Brokers) > 1 && g.Brokers[0].Versus != nil {
		tables = append(tables, r.matrixTable(g))
	}
	if len(r.Pareto) > 0 {
		tables = append(tables, r.paretoTable(g))
	}
	return tables
}

func (g Group) has(holds func(Broker) bool) bool { return slices.ContainsFunc(g.Brokers, holds) }

// Cautions go with each table of figures, since one may be copied out alone.
func (g Group) Cautions() (text string) {
	if g.has(func(b Broker) bool { return b.Unfinished > 0 }) {
		text += " Includes runs that left tasks undone."
	}
	if g.has(func(b Broker) bool { return b.Unstable > 0 }) {
		text += " Includes runs whose queue grew without bound."
	}
	if g.has(func(b Broker) bool { return b.Copies > 0 }) {
		text += " Identical repeats count as one draw."
	}
	return text + g.Scope()
}

// Scope says, after a space, why the group is not of all the sweep's runs. It is empty if it is.
func (g Group) Scope() string {
	if g.isPartial {
		return " The sweep is incomplete." + g.filter()
	}
	return g.filter()
}

func (g Group) filter() string {
	if len(g.where) == 0 {
		return ""
	}
	return " Only the runs with " + phrase(g.where) + "."
}

// coverage says which instances a table is on, given how many each broker has there.
func (g Group) coverage(what string, instancesOf func(Broker) int) string {
	most, who := 0, "every broker"
	for _, b := range g.Brokers {
		if most = max(most, instancesOf(b)); instancesOf(b) == 0 {
			who = "every broker with figures here"
		}
	}
	switch {
	case most == 0:
		return fmt.Sprintf("There is no instance on which every broker has %s.", what)
	case most < g.Instances:
		return fmt.Sprintf("On the %d of %d instances where %s has %s.", most, g.Instances, who, what)
	case most == 1:
		return "On the only instance."
	default:
		return fmt.Sprintf("On all %d instances.", most)
	}
}

// pairCoverage is coverage for the tables that take brokers two at a time.
func (g Group) pairCoverage() string {
	if g.has(func(b Broker) bool { return b.valued() < g.Instances }) {
		return "Each two brokers on the instances where both have a value, which may differ from two to two."
	}
	return g.coverage("", Broker.valued)
}

func runsTable(g Group) Table {
	t := Table{
		Kind: "runs", Title: "Runs", Note: "Failed, null and absent runs are in no figure; unpaired ones are not in the means and ranks.",
		Header: []string{"broker", "runs", "absent", "failed", "null", "unpaired", "unfinished", "unstable", "copies"},
	}
	for _, b := range g.Brokers {
		row := []string{b.Name}
		for _, n := range []int{b.Runs, g.Instances - b.Runs, b.Failed, b.Null, b.Unpaired, b.Unfinished, b.Unstable, b.Copies} {
			row = append(row, strconv.Itoa(n))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (r *Result) meanTitle() string {
	if strings.HasPrefix(r.Metric.Name, "mean_") {
		return "Mean of " + r.Metric.Name
	}
	return "Mean " + r.Metric.Name
}

func (r *Result) meansTable(g Group) Table {
	t := Table{
		Kind:   "means",
		Title:  r.meanTitle(),
		Note:   g.coverage("a value", func(b Broker) int { return b.valued() - b.Unpaired }) + drawsNote + " Rank 1 is best." + g.Cautions(),
		Header: []string{"broker", "n", "mean", "95% interval", "mean rank"},
	}
	cells := estimateCells(g.Brokers, func(b Broker) stats.Estimate { return b.Shared })
	for i, b := range g.Brokers {
		t.Rows = append(t.Rows, []string{b.Name, strconv.Itoa(b.Shared.N), cells[i].mean, cells[i].interval, optional("%.2f", b.MeanRank)})
	}
	return t
}

func (r *Result) ownMeansTable(g Group) Table {
	t := Table{
		Kind:   "own_means",
		Title:  r.meanTitle() + " of each broker's own runs",
		Note:   "Not comparable between brokers: they cover different instances." + drawsNote + g.Cautions(),
		Header: []string{"broker", "n", "mean", "95% interval"},
	}
	cells := estimateCells(g.Brokers, func(b Broker) stats.Estimate { return b.Own })
	for i, b := range g.Brokers {
		t.Rows = append(t.Rows, []string{b.Name, strconv.Itoa(b.Own.N), cells[i].mean, cells[i].interval})
	}
	return t
}

func (r *Result) differenceTable(g Group) Table {
	if g.Baseline == "" {
		return Table{Kind: "differences", Title: "Difference from the baseline", Note: "The baseline has no run here."}
	}
	t := Table{
		Kind:   "differences",
		Title:  "Difference in " + r.Metric.Name + " from " + g.Baseline,
		Note:   g.pairCoverage() + drawsNote + " Wilcoxon signed-rank test; the effect is rank-biserial." + g.Cautions(),
		Header: []string{"broker", "n", "mean", "95% interval", "relative", "Holm p", "effect", "verdict"},
	}
	others := slices.DeleteFunc(slices.Clone(g.Brokers), func(b Broker) bool { return b.Difference == nil })
	cells := estimateCells(others, func(b Broker) stats.Estimate { return b.Difference.Estimate })
	for i, b := range others {
		d := b.Difference
		t.Rows = append(t.Rows, []string{
			b.Name, strconv.Itoa(d.N), cells[i].mean, cells[i].interval,
			percent(d.Percent), pValue(d.PHolm), optional("%+.2f", d.Effect), string(d.Verdict),
		})
	}
	return t
}

func (r *Result) matrixTable(g Group) Table {
	t := Table{
		Kind:   "matrix",
		Title:  "Better/equal/worse in " + r.Metric.Name,
		Note:   g.pairCoverage() + " The row's broker against the column's. These counts are no test." + g.Cautions(),
		Header: []string{"broker"},
	}
	for i, b := range g.Brokers {
		row := []string{b.Name}
		for _, tally := range b.Versus {
			row = append(row, fmt.Sprintf("%d/%d/%d", tally.Better, tally.Equal, tally.Worse))
		}
		row[1+i] = noFigure
		t.Header, t.Rows = append(t.Header, b.Name), append(t.Rows, row)
	}
	return t
}

func (r *Result) paretoTable(g Group) Table {
	t := Table{
		Kind:  "pareto",
		Title: "Pareto front",
		Note: fmt.Sprintf("Means of %s and %s. %s%s", r.Pareto[0].describe(), r.Pareto[1].describe(),
			g.coverage("both", func(b Broker) int { return b.Pareto.Instances }), g.Cautions()),
		Header: []string{"broker", r.Pareto[0].Name, "95% interval", r.Pareto[1].Name, "95% interval", "on front"},
	}
	x := estimateCells(g.Brokers, func(b Broker) stats.Estimate { return b.Pareto.Means[0] })
	y := estimateCells(g.Brokers, func(b Broker) stats.Estimate { return b.Pareto.Means[1] })
	for i, b := range g.Brokers {
		onFront := noFigure
		if null.OrZero(b.Pareto.OnFront) {
			onFront = "yes"
		} else if b.Pareto.OnFront != nil {
			onFront = "no"
		}
		t.Rows = append(t.Rows, []string{b.Name, x[i].mean, x[i].interval, y[i].mean, y[i].interval, onFront})
	}
	return t
}
