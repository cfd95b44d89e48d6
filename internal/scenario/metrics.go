package scenario

import (
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/traces"
)

// Metrics are the user's own, which every run records.
type Metrics struct {
	All     []events.Metric
	Columns []traces.Metric

	entries []Entry
}

func (m *Metrics) build() (err error) {
	for _, entry := range m.entries {
		metric, err := definition.Build[events.Metric](entry, entry.NewParams(), struct{}{})
		if err != nil {
			return err
		}
		m.All = append(m.All, metric)
	}
	m.Columns, err = events.Columns(m.All)
	return err
}

// withResources returns the columns, and after them the utilisation of each of some countable resources.
func (m *Metrics) withResources(resources []string) []traces.Metric {
	columns := slices.Clip(m.Columns)
	for _, name := range slices.Sorted(slices.Values(resources)) {
		if column := traces.UtilizationOf(name); !m.Has(column.Name) {
			columns = append(columns, column)
		}
	}
	return columns
}

// Has reports whether one of the user's metrics has a name.
func (m *Metrics) Has(name string) bool {
	return slices.ContainsFunc(m.Columns, func(column traces.Metric) bool { return column.Name == name })
}
