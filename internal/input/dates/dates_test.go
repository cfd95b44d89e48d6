package dates_test

import (
	"errors"
	"testing"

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
