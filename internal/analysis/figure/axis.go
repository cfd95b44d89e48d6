package figure

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// An Axis shows the values from Min to Max, or else Names.
type Axis struct {
	Label    string
	Unit     Unit
	Min, Max float64
	Tight    bool // it ends at Min and Max, not at round numbers
	Whole    bool // its ticks are whole numbers
	Log      bool // needs Min > 0
	Reverse  bool

	Names []string // of categories, which lie at 0, 1, …
	Ticks []Tick   // in place of round numbers; the axis is then Tight

	margin     float64 // the share of its length that is added at each end, on either scale
	unsigned   bool    // it stops at 0, whatever an interval or a margin asks
	unlabelled bool    // another chart of the figure shows the label for both
}

// A Tick is a labelled value. Labels that would touch are left out.
type Tick struct {
	Value float64
	Label string
}

// cover widens a range to hold the finite values. Start from noRange.
func (a *Axis) cover(values ...float64) {
	for _, v := range values {
		if finite(v) {
			a.Min, a.Max = min(a.Min, v), max(a.Max, v)
		}
	}
}

func noRange(label string, unit Unit) Axis {
	return Axis{Label: label, Unit: unit, Min: math.Inf(1), Max: math.Inf(-1)}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// A scale is an axis with its ends, its ticks and the unit in its label settled.
type scale struct {
	Axis
	round bool // the ticks are round numbers, and get grid lines
}

// settle chooses about as many ticks as are wanted.
func (a Axis) settle(wanted float64) scale {
	if a.unlabelled {
		a.Label = ""
	}
	if a.Names != nil {
		a.Min, a.Max, a.Ticks = -0.5, float64(max(1, len(a.Names)))-0.5, make([]Tick, len(a.Names))
		for i, name := range a.Names {
			a.Ticks[i] = Tick{float64(i), name}
		}
		return scale{Axis: a}
	}
	if !finite(a.Max-a.Min) || a.Min > a.Max {
		a.Min, a.Max = 0, 1
	}
	a.Log = a.Log && a.Min > 0
	if size := max(-a.Min, a.Max); size < 1e-290 {
		a.Min, a.Max, a.Log = 0, 1, false
	} else if a.Max-a.Min <= 1e-9*size { // they are equal but for rounding
		a.Min, a.Max = a.Min-size/10, a.Max+size/10
	}
	if a.Log {
		factor := math.Exp(a.margin * (math.Log(a.Max) - math.Log(a.Min)))
		a.Min, a.Max = a.Min/factor, a.Max*factor
	} else {
		extra := a.margin * (a.Max - a.Min)
		a.Min, a.Max = a.Min-extra, a.Max+extra
	}
	if a.unsigned {
		a.Min = max(a.Min, 0)
	}
	s, unit := scale{a, a.Ticks == nil}, string(a.Unit)
	switch {
	case !s.round:
	case a.Log && a.Max >= 10*a.Min && a.Unit != Percent:
		s.logTicks(wanted)
	default:
		var factor float64
		unit, factor = a.Unit.multiple(max(-a.Min, a.Max))
		s.Log = false
		s.linearTicks(factor, wanted)
	}
	if unit != "" && s.Label != "" {
		s.Label += " (" + unit + ")"
	}
	return s
}

// linearTicks steps by 1, 2 or 5 times a power of ten.
func (s *scale) linearTicks(factor, wanted float64) {
	const slack = 1e-9
	low, high := s.Min/factor, s.Max/factor
	rough := (high - low) / max(wanted, 2.5)
	if s.Tight { // there are no ticks at the ends
		rough = min(rough, (high-low)/4)
	}
	if s.Whole && factor == 1 {
		rough = max(rough, 1)
	}
	exponent := int(math.Floor(math.Log10(rough)))
	step := math.Pow10(exponent)
	switch ratio := rough / step; {
	case ratio > 7:
		step, exponent = 10*step, exponent+1
	case ratio > 3:
		step *= 5
	case ratio > 1.4:
		step *= 2
	}
	first, last := math.Ceil(low/step-slack), math.Floor(high/step+slack)
	if !s.Tight {
		first, last = math.Floor(low/step+slack), math.Ceil(high/step-slack)
		s.Min, s.Max = first*step*factor, last*step*factor
	}
	for i := first; i <= last; i++ {
		s.Ticks = append(s.Ticks, Tick{i * step * factor, numeral(i*step, max(0, -exponent))})
	}
}

// logTicks marks powers of ten, and their doubles and halves if there is room.
func (s *scale) logTicks(wanted float64) {
	decades, mantissas := math.Log10(s.Max)-math.Log10(s.Min), []float64{1}
	if 3*decades <= wanted+2 || decades < 2 {
		mantissas = []float64{1, 2, 5}
	}
	if !s.Tight {
		s.Min, s.Max = s.Min/math.Pow(10, decades/25), s.Max*math.Pow(10, decades/25)
	}
	stride := max(1, int(math.Round(decades/max(wanted, 2.5))))
	for exponent := int(math.Floor(math.Log10(s.Min))); exponent <= min(308, int(math.Log10(s.Max))); exponent++ {
		for _, mantissa := range mantissas {
			if v := mantissa * math.Pow10(exponent); exponent%stride == 0 && v >= s.Min && v <= s.Max {
				s.Ticks = append(s.Ticks, Tick{v, brief(v, 1)})
			}
		}
	}
}

// place maps a value to between two ends, or beyond them.
func (s scale) place(v float64, from, to vg.Length) vg.Length {
	share := (v - s.Min) / (s.Max - s.Min)
	if s.Log {
		share = (math.Log(max(v, 0)) - math.Log(s.Min)) / (math.Log(s.Max) - math.Log(s.Min))
	}
	if s.Reverse {
		share = 1 - share
	}
	return from + vg.Length(max(-1e3, min(share, 1e3)))*(to-from)
}

// spaced returns the ticks that lie on an axis and whose labels, of the given
// lengths along it, keep clear of those before them.
func (s scale) spaced(length vg.Length, extent func(label string) vg.Length) (kept []Tick) {
	var end vg.Length
	s.Reverse = false
	ticks := slices.Clone(s.Ticks)
	slices.SortStableFunc(ticks, func(a, b Tick) int { return cmp.Compare(a.Value, b.Value) })
	for _, tick := range ticks {
		at, half := s.place(tick.Value, 0, length), extent(tick.Label)/2
		if at > -0.01 && at < length+0.01 && (kept == nil || at-half >= end) {
			kept, end = append(kept, tick), at+half
		}
	}
	return kept
}
