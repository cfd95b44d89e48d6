package dates_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridloom/gridloom/internal/input/dates"
)

func TestAShortYearMayComeFirst(t *testing.T) {
	for _, c := range []struct {
		texts     []string
		order     dates.Order
		ambiguous bool
	}{
		{[]string{"23/01/01", "23/01/02", "23/01/03"}, dates.Unknown, true},
		{[]string{"23.01.01 10:00", "23.01.02 10:00"}, dates.Unknown, true},
		{[]string{"23/01/01", "23/01/02"}, dates.DayFirst, false},
		{[]string{"13/01/23", "14/01/23"}, dates.Unknown, false},
		{[]string{"01/01/23", "31/12/23"}, dates.Unknown, false},
	} {
		_, err := dates.Read(c.texts, c.order)
		var fault *dates.Error
		if (err != nil) != c.ambiguous || errors.As(err, &fault) && !fault.Ambiguous {
			t.Errorf("%v, %q: got %v; want ambiguous %v", c.texts, c.order, err, c.ambiguous)
		}
	}
}

// FuzzRead wants a date for each line, or an error about one of them. What is read without an order is also read with one.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"2023-01-31T18:00:00+01:00\n2023-02-01 00:00 UTC", "13/01/2023\n1/2/23 6:00 PM", "23.01.01\n23.01.02", "31 Jan 2023\nFebruary 1, 2023"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		texts := strings.Split(text, "\n")
		read, err := dates.Read(texts, dates.Unknown)
		if e, is := errors.AsType[*dates.Error](err); is && e.Index >= 0 && e.Index < len(texts) {
			return
		}
		byDay, _ := dates.Read(texts, dates.DayFirst)
		byMonth, _ := dates.Read(texts, dates.MonthFirst)
		if err != nil || len(read) != len(texts) || !slices.EqualFunc(read, byDay, time.Time.Equal) && !slices.EqualFunc(read, byMonth, time.Time.Equal) {
			t.Errorf("%v (%v), but %v with the day first, and %v with the month first", read, err, byDay, byMonth)
		}
	})
}
