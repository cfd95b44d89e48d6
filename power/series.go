package power

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Series is a figure that changes in steps over simulated time, such as a price.
type Series struct {
	times, values []float64
	areas         []float64 // from 0 to each time
	period        float64
	opening       float64 // the value of the first step in the first period
	least, most   float64
	end           float64 // of the record that it is from, or 0
}

// NewSeries returns the series in which each value holds from its time to the next.
// The times rise from 0. With a period above 0 it starts over after each.
func NewSeries(times, values []float64, period float64) (*Series, error) {
	if len(times) == 0 || len(times) != len(values) || times[0] != 0 {
		return nil, errors.New("it needs a value for time 0")
	}
	s := &Series{times: times, values: values, areas: make([]float64, len(times)), period: period, opening: values[0], least: slices.Min(values), most: slices.Max(values)}
	for i, time := range times {
		switch {
		case math.IsNaN(values[i]) || math.IsInf(values[i], 0):
			return nil, fmt.Errorf("the value at time %v is not a finite number", time)
		case i == 0:
		case !(time > times[i-1]) || math.IsInf(time, 1):
			return nil, fmt.Errorf("the times must rise, but %v follows %v", time, times[i-1])
		default:
			s.areas[i] = s.areas[i-1] + float64(values[i-1]*(time-times[i-1]))
		}
	}
	if last := times[len(times)-1]; period != 0 && (!(period > last) || math.IsInf(period, 1)) {
		return nil, fmt.Errorf("it starts over after %v, which is not after its last time, %v", period, last)
	}
	return s, nil
}

// OpeningWith returns a copy of a series that has several steps and a period, in which the first step has another finite value the first time round.
func (s *Series) OpeningWith(value float64) *Series {
	changed := *s
	changed.opening, changed.least, changed.most = value, min(value, s.least), max(value, s.most)
	return &changed
}

// EndingAt returns a copy of a series that was recorded only up to a time, or with 0 holds for ever.
func (s *Series) EndingAt(time float64) *Series {
	changed := *s
	changed.end = time
	return &changed
}

// End returns the time up to which the series was recorded, or +Inf. Its last value holds beyond that too.
func (s *Series) End() float64 { return cmp.Or(s.end, math.Inf(1)) }

// Range returns the least and the greatest value.
func (s *Series) Range() (least, most float64) { return s.least, s.most }

// locate returns how many whole periods lie before a time, and the step that it is in.
// It compares with the very times that Next returns, so those begin their steps.
func (s *Series) locate(time float64) (rounds float64, step int) {
	if s.period > 0 {
		if rounds = math.Floor(time / s.period); s.timeOf(rounds, 0) > time {
			rounds--
		} else if s.timeOf(rounds+1, 0) <= time {
			rounds++
		}
	}
	after, _ := slices.BinarySearchFunc(s.times, time, func(offset, time float64) int {
		if float64(rounds*s.period)+offset <= time {
			return -1
		}
		return 1
	})
	return rounds, max(0, after-1)
}

func (s *Series) timeOf(rounds float64, step int) float64 {
	return float64(rounds*s.period) + s.times[step]
}

// At returns the value at a time.
func (s *Series) At(time float64) float64 { return s.valueOf(s.locate(time)) }

func (s *Series) valueOf(rounds float64, step int) float64 {
	if rounds == 0 && step == 0 {
		return s.opening
	}
	return s.values[step]
}

// NextZero returns the first time, from the given one on, at which the series is 0, or +Inf.
func (s *Series) NextZero(time float64) float64 { return s.seek(time, true) }

// NextNonZero returns the first time, from the given one on, at which the series is not 0, or +Inf.
func (s *Series) NextNonZero(time float64) float64 { return s.seek(time, false) }

// EndsAtZero reports whether the series is 0 from some time on.
func (s *Series) EndsAtZero() bool {
	return math.IsInf(s.NextNonZero(s.times[len(s.times)-1]), 1)
}

func (s *Series) seek(time float64, zero bool) float64 {
	for steps := 0; steps <= len(s.times) && !math.IsInf(time, 1); steps++ { // by then it has had every value
		if (s.At(time) == 0) == zero {
			return time
		}
		time = s.Next(time)
	}
	return math.Inf(1)
}

// Next returns the time of the first step after the given time, or +Inf.
func (s *Series) Next(time float64) float64 {
	next := math.Inf(1)
	if rounds, step := s.locate(time); step+1 < len(s.times) {
		next = s.timeOf(rounds, step+1)
	} else if s.period > 0 && step > 0 {
		next = s.timeOf(rounds+1, 0)
	}
	return max(next, math.Nextafter(time, math.Inf(1))) // even where steps are finer than the clock
}

// Integral returns the area under the series between two times. It takes O(log n).
func (s *Series) Integral(from, to float64) float64 {
	fromRounds, fromStep := s.locate(from)
	toRounds, toStep := s.locate(to)
	if fromRounds == toRounds && fromStep == toStep {
		return s.valueOf(toRounds, toStep) * (to - from)
	}
	within := func(time, rounds float64, step int) float64 {
		return s.areas[step] + float64(s.values[step]*(time-s.timeOf(rounds, step)))
	}
	area := float64((toRounds-fromRounds)*within(s.period, 0, len(s.times)-1)) + within(to, toRounds, toStep) - within(from, fromRounds, fromStep)
	if fromRounds == 0 && fromStep == 0 && s.opening != s.values[0] {
		area += float64((s.opening - s.values[0]) * (s.times[1] - from))
	}
	return area
}

// A Tariff is what a kilowatt-hour costs, in money and in grams of CO₂. Either may be nil.
type Tariff struct{ Price, Carbon *Series }

// JoulesPerKWh converts to the unit of tariffs.
const JoulesPerKWh = 3.6e6
