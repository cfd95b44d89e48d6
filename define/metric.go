package define

import (
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/keys/definition"
)

// Metric has every run record a figure of your own, as a column of the runs table.
// A scenario need not ask for it, and any simrun can compare, plot and report the result.
//
// Its name has small letters, digits and underscores, and must not be that of a built-in or swept column.
// In Go, the figure is in the Own of a result, under that name.
func Metric(metric events.Metric) Definition {
	return definition.New(definition.Metric, metric.Name, metric.Doc, func(struct{}, struct{}) (events.Metric, error) { return metric, nil })
}
