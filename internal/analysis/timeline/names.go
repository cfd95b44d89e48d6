package timeline

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gridloom/gridloom/units"
)

// where names an activity's route, or its lead host.
func (l *Log) where(a *Activity) string {
	if a.move != nil {
		return l.between(a.move.ends)
	}
	var few [64]Share
	if others := len(a.AppendShares(few[:0])) - 1; others > 0 {
		return fmt.Sprintf("%s and %d more", l.text(l.lead(a)), others)
	}
	return l.text(l.lead(a))
}

func (l *Log) between(e ends) string { return l.text(e.src) + " → " + l.text(e.dst) }

// detail says what a bar's name, kind and times do not.
func (l *Log) detail(a *Activity) string {
	parts := []string{l.where(a)}
	switch a.kind {
	case Outage:
		return ""
	case Transfer:
		parts = append(parts, units.Bytes(a.move.bytes).String())
	case Stay:
	default:
		if a.job != 0 && a.job != a.name {
			parts = append(parts, "job "+l.text(a.job))
		}
		if a.Start > a.Ready {
			parts = append(parts, "waited "+units.Seconds(a.Start-a.Ready).String())
		}
		if a.attempt > 1 {
			parts = append(parts, fmt.Sprint("attempt ", a.attempt))
		}
	}
	if a.note != 0 {
		parts = append(parts, "ended: "+l.text(a.note))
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
