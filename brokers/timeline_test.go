package brokers_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestGapsStayInOrder(t *testing.T) {
	var timeline brokers.Timeline
	for _, busy := range []brokers.Span{{0, 2}, {4, 6}, {20, 25}} {
		timeline.Book(busy.Start, busy.Finish)
	}
	for _, c := range []struct{ ready, length, want float64 }{{8, 5, 8}, {7, 4, 13}, {0, 2, 2}, {0, 3, 17}} {
		start := timeline.Fit(c.ready, c.length)
		if start != c.want || !timeline.Book(start, start+c.length) {
			t.Errorf("%v s from %v went to %v, want %v", c.length, c.ready, start, c.want)
		}
	}
}

// The plain twin tries every whole time against every booking.
func TestTimelineMatchesPlainList(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		bookings := rapid.SampledFrom([]int{60, 60, 250}).Draw(t, "bookings") // the latter fill several blocks of gaps
		number := func(most int) float64 { return float64(rapid.IntRange(0, most).Draw(t, "number")) }
		free := number(3)
		timeline := brokers.NewTimeline(free)
		var booked []brokers.Span
		fits := func(start, length float64) bool {
			return start >= free && !slices.ContainsFunc(booked, func(b brokers.Span) bool { return start < b.Finish && b.Start < start+length })
		}
		for i := range bookings {
			ready, length := number(bookings*5/2), number(4)
			if i%2 == 0 && bookings > 60 {
				ready = float64(3 * i)
			}
			want := ready
			for !fits(want, length) {
				want++
			}
			if got := timeline.Fit(ready, length); got != want {
				t.Fatalf("%v s from %v fits at %v, want %v, among %v", length, ready, got, want, booked)
			}
			if want != ready && timeline.Book(ready, ready+length) || !timeline.Book(want, want+length) {
				t.Fatalf("Book disagrees that %v s from %v first fits at %v, among %v", length, ready, want, booked)
			}
			booked = append(booked, brokers.Span{Start: want, Finish: want + length})
		}
	})
}
