package scenario

import (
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
