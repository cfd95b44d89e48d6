package traces

import (
	"fmt"
	"regexp"
	"slices"
)

// A Metric is a column of the runs table that a user's program, or a countable resource, has added.
type Metric struct {
	Name           string `json:"column"`
	Unit           string `json:"unit,omitempty"` // "s", "B", "W", "J" or "g"; none for a count, a ratio or money
	HigherIsBetter bool   `json:"higher_is_better"`
}

var columnName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

// Check reports whether the name and the unit are well formed.
func (m Metric) Check() error {
	if !columnName.MatchString(m.Name) {
		return fmt.Errorf("metric %q needs a name of small letters, digits and underscores, as in peak_queue", m.Name)
	} else if !slices.Contains([]string{"", "s", "B", "W", "J", "g"}, m.Unit) {
		return fmt.Errorf("metric %s has the unit %q; give s, B, W, J, g or none", m.Name, m.Unit)
	}
	return nil
}

// UtilizationOf returns the column of a countable resource: the share of the platform's units that tasks held over the makespan.
// A share of a unit counts as its fraction. Units that a VM holds but leaves idle do not count.
func UtilizationOf(resource string) Metric {
	return Metric{Name: resource + "_utilization", HigherIsBetter: true}
}
