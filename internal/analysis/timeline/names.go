package timeline

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/units"
)

// where names an activity's route, or its lead host.
func (l *log) where(a *activity) string {
	if a.move != nil {
		return a.move.src + " → " + a.move.dst
	}
	others := 0
	for i := 1; i < len(a.holds); i++ {
		if a.holds[i].host != a.holds[i-1].host {
			others++
		}
	}
	if others > 0 {
		return fmt.Sprintf("%s and %d more", l.lead(a), others)
	}
	return l.lead(a)
}

// detail says what a bar's name, kind and times do not.
func (l *log) detail(a *activity) string {
	parts := []string{l.where(a)}
	switch a.kind {
	case Outage:
		return ""
	case Transfer:
		parts = append(parts, units.Bytes(a.move.bytes).String())
	case Stay:
	default:
		if a.job != "" && a.job != a.name {
			parts = append(parts, "job "+a.job)
		}
		if a.start > a.ready {
			parts = append(parts, "waited "+units.Seconds(a.start-a.ready).String())
		}
		if a.attempt > 1 {
			parts = append(parts, fmt.Sprint("attempt ", a.attempt))
		}
	}
	if a.note != "" {
		parts = append(parts, "ended: "+a.note)
	}
	return strings.Join(parts, ", ")
}

// compareNames puts h2 before h10.
func compareNames(a, b string) int {
	common := 0
	for common < len(a) && common < len(b) && a[common] == b[common] {
		common++
	}
	stem := len(strings.TrimRight(a[:common], digits))
	x, y := numberLength(a[stem:]), numberLength(b[stem:])
	if x == 0 || y == 0 {
		return cmp.Compare(a, b)
	}
	return cmp.Or(cmp.Compare(x, y), cmp.Compare(a, b))
}

const digits = "0123456789"

func numberLength(s string) int { return len(s) - len(strings.TrimLeft(s, digits)) }
