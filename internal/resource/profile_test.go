package resource

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// The plain twin has the use for each second.
func TestProfileMatchesPlainTwin(t *testing.T) {
	type span struct {
		from, until int
		use         Amounts
	}
	proptest.Check(t, 60, func(t *rapid.T) {
		p, plain, now := NewProfile(0), make([]Amounts, 4000), 0
		// A long profile has several blocks, and in its later half only grows.
		rounds, memory := rapid.SampledFrom([]int{300, 60}).Draw(t, "rounds"), rapid.SampledFrom([]int{0, 2}).Draw(t, "memory")
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(t, "n") }
		add := func(s span, sign int) {
			p.Add(float64(s.from), float64(s.until), s.use, sign)
			for time := s.from; time < s.until; time++ {
				plain[time] = Amounts{plain[time].Cores + sign*s.use.Cores, plain[time].Memory + float64(sign)*s.use.Memory}
			}
		}
		peak := func(from, until int) (most Amounts) {
			for _, l := range plain[from:until] {
				most = Amounts{max(most.Cores, l.Cores), max(most.Memory, l.Memory)}
			}
			return most
		}
		var booked []span
		for round := range rounds {
			from, length, room := now+upTo(1)*upTo(2*round), 1+upTo(8), Room{upTo(4), float64(2 * upTo(2))}
			want := from
			for !room.Holds(peak(want, want+length)) {
				want++
			}
			if got := p.Earliest(float64(from), never, float64(length), room); got != float64(want) {
				t.Fatalf("without a latest start the earliest is %v, want %v", got, want)
			}
			if got := p.Earliest(float64(from), float64(want), float64(length), room); got != float64(want) {
				t.Fatalf("the earliest start is %v, want %v", got, want)
			} else if want > from && p.Earliest(float64(from), float64(want-1), float64(length), room) != never {
				t.Fatalf("there is a start before %v", want)
			}
			if got := p.Peak(float64(from), float64(from+length), Room{1000, never}); got != peak(from, from+length) {
				t.Fatalf("the peak is %v, want %v", got, peak(from, from+length))
			}
			from, length = now+(7*round+upTo(3))%(2*round+1), length+round%11/10*3*round
			if s := (span{from, from + length, Amounts{1 + upTo(2), float64(upTo(memory))}}); upTo(2) > 0 || len(booked) == 0 || round > 150 {
				booked = append(booked, s)
				add(s, +1)
			} else {
				i := upTo(len(booked) - 1)
				add(booked[i], -1)
				booked = slices.Delete(booked, i, i+1)
			}
			now += upTo(1)
			p.Advance(float64(now))
			if p.Present() != plain[now] {
				t.Fatalf("the present use is %v, want %v", p.Present(), plain[now])
			}
		}
	})
}
