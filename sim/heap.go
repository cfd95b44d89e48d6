package sim

import (
	"math"
	"math/bits"
	"slices"
)

// An event is one setting of a timer. Events are totally ordered by time, then
// serial. Times are never negative, so their bits order as they do.
type event struct {
	timeBits int64
	serial   uint64
	timer    *Timer
}

func bitsOf(time float64) int64 { return int64(math.Float64bits(math.Abs(time))) }

func (e *event) time() float64 { return math.Float64frombits(uint64(e.timeBits)) }
func (e *event) live() bool    { return e.timer.serial == e.serial }

// before returns 1 if e comes before other, else 0. It is a 128-bit
// subtraction, as a branch here would be mispredicted half the time.
func (e *event) before(other *event) int {
	_, borrow := bits.Sub64(e.serial, other.serial, 0)
	_, borrow = bits.Sub64(uint64(e.timeBits), uint64(other.timeBits), borrow)
	return int(borrow)
}

// eventHeap is a 4-ary min-heap: no event comes before its parent. Operations
// take O(log n).
//
// Most events schedule another, so dropFirst only marks the root as vacant, and
// the next push fills it with one sift instead of two.
type eventHeap struct {
	events []event
	vacant bool
}

func (h *eventHeap) dropFirst() { h.vacant = true }

// first returns the earliest event, valid until the next call, or nil.
func (h *eventHeap) first() *event {
	if h.vacant {
		h.fillRoot()
	}
	if len(h.events) == 0 {
		return nil
	}
	return &h.events[0]
}

func (h *eventHeap) fillRoot() {
	h.vacant = false
	n := len(h.events) - 1
	last := h.events[n]
	h.events[n] = event{}
	h.events = h.events[:n]
	if n > 0 {
		h.sink(0, last)
	}
}

func (h *eventHeap) push(e event) {
	if h.vacant {
		h.vacant = false
		h.sink(0, e)
		return
	}
	h.events = append(h.events, e)
	events := h.events
	i := len(events) - 1
	for i > 0 {
		parent := (i - 1) / 4
		if e.before(&events[parent]) == 0 {
			break
		}
		events[i] = events[parent]
		i = parent
	}
	events[i] = e
}

// sink puts e at or below position i.
func (h *eventHeap) sink(i int, e event) {
	events := h.events
	for first := 4*i + 1; first < len(events); first = 4*i + 1 {
		least, untied := 0, false
		if first+4 <= len(events) {
			// A tournament on the times alone, by masks: a branch would be mispredicted half the time.
			four := (*[4]event)(events[first:])
			left, right := four[1].timeBits-four[0].timeBits, four[3].timeBits-four[2].timeBits
			second, fourth := left>>63, right>>63 // −1 if it wins its pair
			final := (four[2].timeBits + (right & fourth)) - (four[0].timeBits + (left & second))
			least, untied = int(-second+((2+second-fourth)&(final>>63))), left != 0 && right != 0 && final != 0
		}
		least += first
		if !untied { // serials decide, or there are fewer than four
			least = first
			for child := first + 1; child < min(first+4, len(events)); child++ {
				least += (child - least) * events[child].before(&events[least])
			}
		}
		next := &events[least]
		if next.before(&e) == 0 {
			break
		}
		events[i], i = *next, least
	}
	events[i] = e
}

// keep removes the events that wanted rejects, in O(n).
func (h *eventHeap) keep(wanted func(event) bool) {
	if h.vacant {
		h.fillRoot()
	}
	h.events = slices.DeleteFunc(h.events, func(e event) bool { return !wanted(e) })
	for i := (len(h.events)+2)/4 - 1; i >= 0; i-- {
		h.sink(i, h.events[i])
	}
}
