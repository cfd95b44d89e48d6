package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/stats"
	"github.com/gridloom/gridloom/internal/input"
)

// TableMetrics fit across a page, and are how many a table has unless more are asked for.
const TableMetrics = 4

// Table sets comparisons of one sweep side by side, a column for each that has a value.
// They must show the same brokers.
func Table(comparisons ...*Comparison) (compare.Summary, error) {
	var kept []*Comparison
	var empty []string
	for _, c := range comparisons {
		if c.hasMeans() {
			kept = append(kept, c)
		} else {
			empty = append(empty, c.Metric.Name)
		}
	}
	if kept == nil {
		return compare.Summary{}, input.Position{}.Errorf("there is nothing to put in a table: no instance has %s for every broker", strings.Join(empty, " or "))
	}
	first := kept[0]
	s := compare.Summary{Title: "Brokers by metrics", Brokers: first.names(first.shown), Note: tableNote(kept)}
	for _, c := range kept {
		s.Columns = append(s.Columns, c.column())
	}
	marked := false
	for row, brokerIndex := range first.shown {
		if b := first.Overall.Brokers[brokerIndex]; b.Unfinished > 0 || b.Unstable > 0 { // which may flatter it
			s.Brokers[row], marked = s.Brokers[row]+" †", true
		}
	}
	if marked {
		s.Note += " † has runs that left tasks undone, or whose queue grew without bound."
	}
	if empty != nil {
		s.Note += " Left out for lack of values: " + strings.Join(empty, ", ") + "."
	}
	s.Note += first.Overall.Scope()
	return s, nil
}

func tableNote(columns []*Comparison) string {
	var coverage, each, higher []string
	most, copies := 0, false
	for _, c := range columns {
		draws := 0
		for _, brokerIndex := range c.shown {
			draws, copies = max(draws, c.Overall.Brokers[brokerIndex].Shared.N), copies || c.Overall.Brokers[brokerIndex].Copies > 0
		}
		on := fmt.Sprintf("%s; n = %s.", c.sharedInstances(), whole(draws))
		most, coverage, each = max(most, draws), append(coverage, on), append(each, c.metricTitle(c.Metric)+" is on "+on)
		if c.Metric.HigherIsBetter {
			higher = append(higher, c.metricName(c.Metric))
		}
	}
	if len(slices.Compact(coverage)) == 1 {
		each = []string{"On " + coverage[0]}
	}
	note := fmt.Sprintf("Means%s. %s", intervals(most, ""), strings.Join(each, " "))
	switch len(higher) {
	case 0:
		note += " Lower is better."
	case len(columns):
		note += " Higher is better."
	default:
		note += " Lower is better, but higher for " + strings.Join(higher, ", ") + "."
	}
	if len(columns[0].shown) > 1 {
		note += " The best mean of a column is bold; that is no test."
	}
	if copies {
		note += " Identical repeats count as one draw."
	}
	return note
}

// column is in the unit that an axis of the means would have.
func (c *Comparison) column() compare.Column {
	axis := c.metricAxis(c.Metric)
	size := 0.0
	for _, brokerIndex := range c.shown {
		if mean := c.Overall.Brokers[brokerIndex].Shared.Mean; mean != nil {
			size = max(size, math.Abs(*mean))
		}
	}
	unit, factor := axis.Unit.multiple(size)
	if strings.HasPrefix(unit, "×") { // the cells have their own powers of ten
		unit, factor = string(axis.Unit), 1
	}
	column := compare.Column{Head: axis.Label, Metric: c.Metric}
	if unit != "" {
		column.Head += " (" + unit + ")"
	}
	scaled := func(x *float64) *float64 { return stats.Finite(orNaN(x) / factor) }
	for _, brokerIndex := range c.shown {
		e := c.Overall.Brokers[brokerIndex].Shared
		column.Means = append(column.Means, stats.Estimate{N: e.N, Mean: scaled(e.Mean), Low: scaled(e.Low), High: scaled(e.High)})
	}
	return column
}
