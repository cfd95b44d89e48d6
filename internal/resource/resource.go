// Package resource is what hosts have and tasks ask for, the one rule by which the second fits the first,
// and their use over time. Cores and memory are [Amounts], booked in a [Profile]. All other resources are [Counts],
// whose names no code knows; they are held as [Units] and booked in a [Calendar].
package resource

import "math"

// Amounts are so much of each resource of one host. As a capacity, no memory means no limit.
type Amounts struct {
	Cores  int
	Memory float64 // bytes
}

// AnyCores stands for the cores of a host that shares them by time, and so never runs out.
const AnyCores = math.MaxInt

// Add adds other amounts, or with the sign -1 takes them away.
func (a *Amounts) Add(other Amounts, sign int) {
	a.addBeside(other.times(sign), 0)
}

// addBeside adds to amounts of which some further cores are counted elsewhere.
func (a *Amounts) addBeside(other Amounts, cores int) {
	a.Cores += other.Cores
	a.Memory += other.Memory
	if a.Cores+cores == 0 {
		a.Memory = 0 // not some residue of rounding
	}
}

func (a Amounts) times(sign int) Amounts {
	return Amounts{sign * a.Cores, float64(float64(sign) * a.Memory)}
}

// Raise makes each amount no less than the other's.
func (a *Amounts) Raise(to Amounts) {
	a.Cores = max(a.Cores, to.Cores)
	if to.Memory > a.Memory {
		a.Memory = to.Memory
	}
}

// WithCores returns the amounts with another number of cores.
func (a Amounts) WithCores(cores int) Amounts {
	a.Cores = cores
	return a
}

// OnlyCores reports whether there is nothing but cores.
func (a Amounts) OnlyCores() bool { return a.Memory == 0 }

// Capped returns the cores, and of the rest what counts against a capacity: no more than
// there is, and nothing of what has no limit.
func (a Amounts) Capped(capacity Amounts) Amounts {
	if a.Memory > capacity.Memory {
		a.Memory = capacity.Memory
	}
	return a
}

// Fits reports whether a host of some capacity has room for a need, beside what is used.
func Fits(need, used, capacity Amounts) bool { return RoomIn(capacity).Less(need).Holds(used) }

// Within reports whether an amount is no more than a capacity, but for the rounding of its sum. A capacity of 0 has no limit.
func Within(amount, capacity float64) bool { return amount <= limitOf(capacity) }

func limitOf(capacity float64) float64 {
	const rounding = 1 + 1e-12
	if capacity == 0 {
		return never
	}
	return float64(capacity * rounding)
}

// A Room is the most that fits. It is [Fits] taken apart, for a search that tries one need beside many uses.
type Room Amounts

// RoomIn returns the room on an idle host.
func RoomIn(capacity Amounts) Room { return Room{capacity.Cores, limitOf(capacity.Memory)} }

// Less returns the room that is left beside some amounts.
func (r Room) Less(taken Amounts) Room { return Room{r.Cores - taken.Cores, r.Memory - taken.Memory} }

// Holds reports whether the amounts fit.
func (r Room) Holds(a Amounts) bool { return a.Cores <= r.Cores && a.Memory <= r.Memory }

// Widen makes the room hold all that another does.
func (r *Room) Widen(to Room) { (*Amounts)(r).Raise(Amounts(to)) }
