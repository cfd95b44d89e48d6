package events

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// A Metric is a figure of your own, which becomes a column of the runs table.
type Metric struct {
	Name           string // of the column, as in peak_queue
	Doc            string // a line for `simrun list`
	Unit           string // "s", "B", "W", "J" or "g"; none for a count, a ratio or money
	HigherIsBetter bool

	// Measure is called as each run begins, possibly from several goroutines at once. It sets the
	// functions of the observer that it needs, and returns what gives the figure at the end.
	Measure func(on *Observer, platform *entities.Platform) Figure
}

// A Figure gives the value of a metric for a run that has ended, and may draw on the built-in ones.
// If the metric does not apply it returns NaN, as 0.0/0 does. That is null in the table, and so is an infinity.
type Figure func(builtIn traces.Metrics) float64

// Columns checks metrics, and returns what a result records of them.
func Columns(metrics []Metric) (columns []traces.Metric, _ error) {
	for i, m := range metrics {
		column := traces.Metric{Name: m.Name, Unit: m.Unit, HigherIsBetter: m.HigherIsBetter}
		switch err := column.Check(); {
		case err != nil:
			return nil, err
		case traces.NewLayout(nil).Find(m.Name) >= 0:
			return nil, fmt.Errorf("metric %s has the name of a built-in column; give it another", m.Name)
		case slices.ContainsFunc(metrics[:i], func(other Metric) bool { return other.Name == m.Name }):
			return nil, fmt.Errorf("metric %s is defined twice", m.Name)
		case m.Measure == nil:
			return nil, fmt.Errorf("metric %s needs a Measure", m.Name)
		}
		columns = append(columns, column)
	}
	return columns, nil
}
