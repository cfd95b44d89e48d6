package cloud

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/tick"
)

// looks times what a broker does once a period. It can doze through those looks that would
// only repeat the last, so that a run that is stuck comes to a halt.
type looks struct {
	origin, period, next float64
	dozing               bool
}

// due reports whether this turn has a look. Any turn ends a doze.
func (l *looks) due(view *brokers.View) bool {
	now := view.Now()
	if l.dozing && now > l.next {
		var number float64
		if number, l.next = tick.Since(l.origin, now, l.period); l.origin+float64(number*l.period) >= now {
			l.next = now
		}
	}
	if now < l.next {
		if l.dozing {
			view.WakeAt(l.next)
		}
		l.dozing = false
		return false
	}
	// A look that is a rounding short of its time, as at 3.3 s with a period of 1.1, is not made again.
	_, l.next = tick.Since(l.origin, now+float64(1e-9*l.period), l.period)
	l.dozing = false
	return true
}
