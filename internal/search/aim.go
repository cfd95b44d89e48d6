package search

import (
	"fmt"

	"github.com/gridloom/gridloom/internal/analysis/compare"
	"github.com/gridloom/gridloom/internal/base/lazy"
)

// AimNote returns the comment by which a winning scenario says what it was tuned for.
func AimNote(m compare.Metric) string {
	extreme := "lowest"
	if m.HigherIsBetter {
		extreme = "highest"
	}
	return fmt.Sprintf("# It was tuned for the %s %s.\n", extreme, m.Name)
}

var aimNote = lazy.Regexp(`(?m)^# It was tuned for the (lowest|highest) (\S+)\.\r?$`)

// AimOf reads that comment. Without it, the metric is empty.
func AimOf(scenario string) (metric string, higherIsBetter bool) {
	if found := aimNote().FindStringSubmatch(scenario); found != nil {
		return found[2], found[1] == "highest"
	}
	return "", false
}
