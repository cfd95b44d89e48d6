package simgrid

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/power"
)

// A profile is SimGrid's list of the times at which a figure changes.
type profile struct {
	at     input.Position
	events []event
	period float64 // after which the events come again; 0 is never

	made map[reading]*power.Series // many hosts or links may follow one profile
}

type event struct {
	time, value float64
	line        int
}

// parseEvents reads lines of a time and a value. The text begins at a position, and has a period unless that is 0.
func parseEvents(text string, at input.Position, period float64) (*profile, error) {
	p := &profile{at: at, period: period, made: map[reading]*power.Series{}}
	loop, loopAt := "", at
	for i, line := range strings.Split(text, "\n") {
		here := input.Position{File: at.File, Line: at.Line + i}
		var err error
		switch words := strings.Fields(line); {
		case len(words) == 0 || strings.ContainsAny(words[0][:1], "#%"):
		case words[0] == "STOCHASTIC":
			err = errors.New("stochastic profiles are not supported; list the times, or draw failures with mtbf")
		case len(words) != 2:
			err = fmt.Errorf("expected a time and a value, PERIODICITY or LOOPAFTER with its seconds, but found %.40q", strings.TrimSpace(line))
		case words[0] != "PERIODICITY" && words[0] != "LOOPAFTER":
			err = p.addEvent(words[0], words[1], here.Line)
		case loop != "" || period > 0:
			err = errors.New("the profile already says when it starts over; keep one of PERIODICITY and LOOPAFTER")
		default:
			loop, loopAt = words[0], here
			if p.period, err = parseNumber(words[1]); err == nil && (p.period < 0 || p.period == 0 && loop == "PERIODICITY") {
				err = fmt.Errorf("%s cannot be %s; without the line, the profile does not start over", loop, words[1])
			}
		}
		if err != nil {
			return nil, here.Locate(err)
		}
	}
	if len(p.events) == 0 {
		return nil, at.Errorf("the profile has no line with a time and a value")
	}
	last := p.events[len(p.events)-1].time
	if loop == "LOOPAFTER" {
		p.period += last
	} else if p.period > 0 && p.period < last {
		return nil, loopAt.Errorf("the periodicity, %v, is before the last time, %v; for a pause after that, write LOOPAFTER %[1]v", p.period, last)
	}
	return p, nil
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, fmt.Errorf("%.40q is not a finite number; a profile has no units", text)
	}
	return x, nil
}

func (p *profile) addEvent(when, what string, line int) error {
	time, err := parseNumber(when)
	if err != nil {
		return err
	}
	value, err := parseNumber(what)
	switch n := len(p.events); {
	case err != nil:
		return err
	case time < 0:
		return fmt.Errorf("the time %s is negative", when)
	case n > 0 && time < p.events[n-1].time:
		return fmt.Errorf("the times must not fall, but %v follows %v", time, p.events[n-1].time)
	case n > 0 && time == p.events[n-1].time:
		p.events = p.events[:n-1]
	}
	p.events = append(p.events, event{time, value, line})
	return nil
}

// A reading is a use of a profile.
type reading struct {
	kind    string
	initial float64 // the value before the first event
}

// series returns the profile with its values converted. In later periods the last value holds until the first event.
func (p *profile) series(as reading, convert func(value float64) (float64, error)) (*power.Series, error) {
	if made := p.made[as]; made != nil {
		return made, nil
	}
	var times, values []float64
	if p.events[0].time > 0 {
		times, values = []float64{0}, []float64{as.initial}
	}
	for _, e := range p.events {
		value, err := convert(e.value)
		if err != nil {
			return nil, input.Position{File: p.at.File, Line: e.line}.Locate(err)
		}
		times, values = append(times, e.time), append(values, value)
	}
	last, period := len(times)-1, p.period
	if len(p.events) == 1 { // to repeat it changes nothing
		period = 0
	}
	opensLate := period > 0 && p.events[0].time > 0
	if opensLate {
		values[0] = values[last]
	}
	if period > 0 && times[last] == period { // that is the start of the next period
		times, values = times[:last], values[:last]
	}
	series, err := power.NewSeries(times, values, period)
	if err != nil {
		return nil, p.at.Locate(err)
	} else if opensLate {
		series = series.OpeningWith(as.initial)
	}
	p.made[as] = series
	return series, nil
}
