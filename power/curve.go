// Package power models what devices draw: curves over load, P-states and their
// governors, states of rest, and tariffs. It also meters energy.
//
// Figures are in watts, joules, seconds and flop per second.
package power

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// A Curve is a device's draw as its load rises from 0 to 1.
type Curve struct {
	Idle float64
	// Loaded has at least two figures, at evenly spaced loads from just above 0 to 1.
	// The draw is linear between them.
	Loaded []float64
}

// Linear returns the curve that rises in a straight line from idle to busy.
func Linear(idle, busy float64) *Curve { return Table(idle, busy) }

// Table returns the curve through watts at evenly spaced loads from 0 to 1, such as
// the eleven of a SPECpower result. There must be at least two.
func Table(watts ...float64) *Curve { return &Curve{Idle: watts[0], Loaded: watts} }

// Sampled returns the curve through a function's watts at each hundredth of the load, from 0 to 1.
func Sampled(watts func(load float64) float64) *Curve {
	const steps = 100
	table := make([]float64, steps+1)
	for i := range table {
		table[i] = watts(float64(i) / steps)
	}
	return Table(table...)
}

// Busy returns the watts at full load.
func (c *Curve) Busy() float64 { return c.Loaded[len(c.Loaded)-1] }

// A Draw is a device's power, and how much of it does work. The rest is idle.
type Draw struct{ Total, Working float64 }

// At returns the draw at a load from 0 to 1. The part of the device that has nothing
// to do draws its share of the idle watts, and the rest counts as work.
func (c *Curve) At(load float64) Draw {
	if load <= 0 {
		return Draw{Total: c.Idle}
	} else if load >= 1 {
		return Draw{Total: c.Busy(), Working: c.Busy()}
	}
	place := load * float64(len(c.Loaded)-1)
	below := min(int(place), len(c.Loaded)-2)
	total := c.Loaded[below] + float64((c.Loaded[below+1]-c.Loaded[below])*(place-float64(below)))
	return Draw{Total: total, Working: max(0, total-float64(c.Idle*(1-load)))}
}

// Mean returns the mean draw while the load goes in a straight line from one figure to another.
func (c *Curve) Mean(from, to float64) Draw {
	low, high, steps := min(from, to), max(from, to), float64(len(c.Loaded)-1)
	if math.Floor(low*steps)+1 >= high*steps {
		return c.At((low + high) / 2)
	}
	var mean Draw
	for step, at := math.Floor(low*steps)+1, low; at < high; step++ {
		next := max(at, min(high, step/steps))
		draw, weight := c.At((at+next)/2), (next-at)/(high-low)
		mean, at = Draw{mean.Total + float64(draw.Total*weight), mean.Working + float64(draw.Working*weight)}, next
	}
	return mean
}

// Check reports what makes the curve impossible. A measured one may dip on its way.
func (c *Curve) Check() error {
	if len(c.Loaded) < 2 {
		return errors.New("power needs the watts of at least two loads")
	}
	if i := slices.IndexFunc(c.Loaded, func(watts float64) bool { return !(watts >= 0) || math.IsInf(watts, 1) }); i > 0 && i < len(c.Loaded)-1 {
		return fmt.Errorf("power must be finite and not negative, but is %v at a load of %.3g", c.Loaded[i], float64(i)/float64(len(c.Loaded)-1))
	}
	if !(0 <= c.Idle && c.Idle <= c.Busy() && slices.Min(c.Loaded) >= 0) || math.IsInf(slices.Max(c.Loaded), 1) {
		return fmt.Errorf("power needs 0 ≤ idle ≤ busy, not idle %v and busy %v", c.Idle, c.Busy())
	}
	return nil
}

// Scaled returns the curve with all that it draws above static watts multiplied by factor.
func (c *Curve) Scaled(static, factor float64) *Curve {
	scale := func(watts float64) float64 { return static + float64((watts-static)*factor) }
	scaled := &Curve{Idle: scale(c.Idle), Loaded: make([]float64, len(c.Loaded))}
	for i, watts := range c.Loaded {
		scaled.Loaded[i] = scale(watts)
	}
	return scaled
}
