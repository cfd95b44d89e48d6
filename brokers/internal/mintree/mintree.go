// Package mintree is a row of numbers that finds its next one within a limit without passing over the others.
package mintree

import (
	"math"
	"math/bits"
	"slices"
)

// A Tree has the row in its second half. Each node i before that has the least of nodes 2i and 2i+1.
type Tree []float64

// New returns a row of at least so many numbers, all +Inf.
func New(size int) Tree { return slices.Repeat(Tree{math.Inf(1)}, 2<<bits.Len(uint(size))) }

// Least returns the least number.
func (t Tree) Least() float64 { return t[1] }

// Set changes a number, in O(log size) time.
func (t Tree) Set(place int, number float64) {
	for at := len(t)/2 + place; at > 0 && t[at] != number; at /= 2 {
		t[at], number = number, min(number, t[at^1])
	}
}

// Next returns the first place, from one on, whose number is within a limit and not +Inf; or −1.
// The place may be the size. It takes O(log size) time.
func (t Tree) Next(from int, limit float64) int {
	at := len(t)/2 + from
	for limit = min(limit, math.MaxFloat64); t[at] > limit; at++ {
		if at >>= bits.TrailingZeros(^uint(at)); at == 0 { // up to a node that has a right sibling
			return -1
		}
	}
	for at < len(t)/2 {
		if at *= 2; t[at] > limit {
			at++
		}
	}
	return at - len(t)/2
}
