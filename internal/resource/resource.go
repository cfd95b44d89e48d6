// Package resource is what hosts have and tasks ask for, and the one rule by which the second fits the first.
package resource

import "math"

// Amounts are so much of each resource of one host.
type Amounts struct {
	Cores  int
	Memory float64 // bytes
}

// AnyCores stands for the cores of a host that shares them by time, and so never runs out.
const AnyCores = math.MaxInt

// Add adds other amounts, or with the sign -1 takes them away.
func (a *Amounts) Add(other Amounts, sign int) {
	a.Cores += sign * other.Cores
	a.Memory += float64(float64(sign) * other.Memory)
	if a.Cores == 0 {
		a.Memory = 0 // not some residue of rounding
	}
}

// Fits reports whether a host of some capacity has room for a need, beside what is used. A capacity
// of no memory has no limit.
func Fits(need, used, capacity Amounts) bool {
	return used.Cores+need.Cores <= capacity.Cores && Within(used.Memory+need.Memory, capacity.Memory)
}

// Within reports whether bytes are no more than a capacity, but for the rounding of their sum. A capacity of 0 has no limit.
func Within(bytes, capacity float64) bool {
	const rounding = 1 + 1e-12
	return capacity == 0 || bytes <= capacity*rounding
}
