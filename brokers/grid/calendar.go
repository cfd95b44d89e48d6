package grid

import (
	"cmp"
	"math"
	"slices"
)

// A calendar has a site's cores that are up, in a pool for each speed, the fastest first.
type calendar []pool

type pool struct {
	speed float64
	free  []float64 // the times from which its cores are free, rising
}

// A slot is when a task would end, and the speed of its slowest core. Those are +Inf and 0 if it finds none.
type slot struct{ finish, speed float64 }

func (s *site) idleCalendar() (c calendar) {
	for host := range s.Hosts() {
		if host.Failed() {
			continue
		}
		i, found := slices.BinarySearchFunc(c, host.Speed(), func(p pool, speed float64) int { return cmp.Compare(speed, p.speed) })
		if !found {
			c = slices.Insert(c, i, pool{speed: host.Speed()})
		}
		c[i].free = append(c[i].free, make([]float64, host.Cores())...)
	}
	return c
}

func (c calendar) clone() calendar {
	c = slices.Clone(c)
	for i := range c {
		c[i].free = slices.Clone(c[i].free)
	}
	return c
}

// take gives a task the pool in which it starts first, or the fastest of those, as a batch queue does.
func (c calendar) take(t commitment, ready float64) slot {
	var best pool
	start := math.Inf(1)
	for _, p := range c {
		if len(p.free) >= t.cores && max(ready, p.free[t.cores-1]) < start && !math.IsInf(t.secondsAt(p.speed), 1) {
			best, start = p, max(ready, p.free[t.cores-1])
		}
	}
	if best.free == nil {
		return c.takeAcross(t, ready)
	}
	finish := start + t.secondsAt(best.speed)
	best.occupy(t.cores, finish)
	return slot{finish, best.speed}
}

// takeAcross gives a task that no one pool holds the fastest cores that can run it, as far as there are any.
func (c calendar) takeAcross(t commitment, ready float64) slot {
	shares, left := make([]int, len(c)), t.cores
	var seconds, speed float64
	for i, p := range c {
		if left > 0 && !math.IsInf(t.secondsAt(p.speed), 1) {
			shares[i] = min(left, len(p.free))
			left -= shares[i]
			ready, seconds, speed = max(ready, p.free[shares[i]-1]), max(seconds, t.secondsAt(p.speed)), p.speed
		}
	}
	if left == t.cores || math.IsInf(ready, 1) {
		return slot{finish: math.Inf(1)}
	}
	for i, p := range c {
		p.occupy(shares[i], ready+seconds)
	}
	return slot{ready + seconds, speed}
}

// occupy holds the cores that are free first.
func (p pool) occupy(cores int, until float64) {
	sooner, _ := slices.BinarySearch(p.free[cores:], until)
	copy(p.free, p.free[cores:cores+sooner])
	for i := range cores {
		p.free[sooner+i] = until
	}
}
