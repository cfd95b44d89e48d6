package refine

import (
	"slices"

	"github.com/gridloom/gridloom/brokers"
)

// A calendar is the bookings of one core, link or port. Unlike a [brokers.Timeline] it can take
// back those of a list's later runs, and it looks for gaps only among its last few.
type calendar struct {
	free     float64   // when earlier plans leave it
	bookings []booking // in order of time
}

type booking struct {
	brokers.Span
	position int32 // of the run that it is for
}

// mostLookedBack keeps the time of an evaluation linear in the runs and edges.
const mostLookedBack = 48

// fit returns the earliest start from a time on, and the index that the booking would have.
func (c *calendar) fit(start, length float64) (_ float64, index int) {
	b := c.bookings
	index = len(b)
	if start < c.free {
		start = c.free
	}
	for index > 0 && b[index-1].Finish > start {
		if len(b)-index == mostLookedBack {
			start = b[index-1].Finish
			break
		}
		index--
	}
	for ; index < len(b) && start+length > b[index].Start; index++ {
		start = b[index].Finish
	}
	return start, index
}

func (c *calendar) book(index int, b booking) {
	c.bookings = append(c.bookings, b)
	if index < len(c.bookings)-1 {
		copy(c.bookings[index+1:], c.bookings[index:])
		c.bookings[index] = b
	}
}

// cancelFrom takes back the bookings for the runs from a position on.
func (c *calendar) cancelFrom(position int32) {
	c.bookings = slices.DeleteFunc(c.bookings, func(b booking) bool { return b.position >= position })
}
