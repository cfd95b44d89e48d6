package resource_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestEqualSharesFillAUnit(t *testing.T) {
	for n := 2; n <= 100; n++ {
		units, need := resource.NewUnits(resource.Counts{{Name: "gpu", Amount: 1}}), resource.Counts{{Name: "gpu", Amount: 1 / float64(n)}}
		taken := 0
		for ; units.Fits(need, nil); taken++ {
			units.Take(need, nil)
		}
		if taken != n {
			t.Errorf("%d shares of 1/%d fit", taken, n)
		}
	}
}

// The plain twin of a calendar has, for each second, the whole units and the tenths in each slot.
func TestACalendarFindsTheFirstSecondWithRoom(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		const most = 20
		type second struct {
			whole  int
			tenths [most + 1]int
		}
		var seconds [6 * most]second
		units := rapid.IntRange(2, 3).Draw(t, "units")
		add := func(start, length, tenths, slot, sign int) (fits bool) {
			fits = true
			for i := start; i < start+length; i++ {
				s := &seconds[i]
				if tenths >= 10 {
					s.whole += sign * tenths / 10
				} else {
					s.tenths[slot] += sign * tenths
				}
				busy := s.whole
				for _, x := range s.tenths {
					busy += min(1, x)
				}
				fits = fits && busy <= units && s.tenths[slot] <= 10
			}
			return fits
		}
		hasRoom := func(start, length, tenths int) bool {
			for slot := range most + 1 {
				fits := add(start, length, tenths, slot, +1)
				add(start, length, tenths, slot, -1)
				if fits {
					return true
				}
			}
			return false
		}
		calendar := resource.NewCalendar(resource.Counts{{Name: "gpu", Amount: float64(units)}})
		for range most {
			start, length := rapid.IntRange(0, 9).Draw(t, "from"), rapid.IntRange(1, 4).Draw(t, "length")
			tenths := rapid.SampledFrom([]int{3, 4, 5, 6, 7, 10, 20}).Draw(t, "tenths")
			need := resource.Counts{{Name: "gpu", Amount: float64(tenths) / 10}}
			got := calendar.Earliest(float64(start), math.Inf(1), float64(length), need, nil)
			for !hasRoom(start, length, tenths) {
				start++
			}
			if got != float64(start) {
				t.Fatalf("it starts at %v, not %d", got, start)
			}
			slots := calendar.Choose(got, got+float64(length), need, nil)
			calendar.Add(got, got+float64(length), need, slots, +1)
			if rapid.IntRange(0, 3).Draw(t, "kept") == 0 {
				calendar.Add(got, got+float64(length), need, slots, -1)
			} else if slots = append(slots, 0); !add(start, length, tenths, slots[0], +1) {
				t.Fatalf("slot %d has no room", slots[0])
			}
		}
	})
}
