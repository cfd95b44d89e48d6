package cloud

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/base/tick"
)

// A ticker tells a broker when its next periodic look is due. The broker pauses it while a look would
// only repeat the last, so that a run that is stuck comes to a halt.
type ticker struct {
	origin, period, next float64
	paused               bool
}

// due reports whether this turn has a look. Any turn ends a pause.
func (l *ticker) due(view *brokers.View) bool {
	now := view.Now()
	if l.paused && now > l.next {
		var number float64
		if number, l.next = tick.Since(l.origin, now, l.period); l.origin+float64(number*l.period) >= now {
			l.next = now
		}
	}
	if now < l.next {
		if l.paused {
			view.WakeAt(l.next)
		}
		l.paused = false
		return false
	}
	// A look that is a rounding short of its time, as at 3.3 s with a period of 1.1, is not made again.
	_, l.next = tick.Since(l.origin, now+float64(1e-9*l.period), l.period)
	l.paused = false
	return true
}
