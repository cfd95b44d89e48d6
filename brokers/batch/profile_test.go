package batch

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// The plain twin has a load for each second.
func TestProfileMatchesPlainTwin(t *testing.T) {
	type span struct {
		from, until int
		load
	}
	proptest.Check(t, 60, func(t *rapid.T) {
		p, plain, now := newProfile(0), make([]load, 4000), 0
		// A long profile has several blocks, and in its later half only grows.
		rounds, memory := rapid.SampledFrom([]int{300, 60}).Draw(t, "rounds"), rapid.SampledFrom([]int{0, 2}).Draw(t, "memory")
		upTo := func(most int) int { return rapid.IntRange(0, most).Draw(t, "n") }
		add := func(s span, change load) {
			p.add(float64(s.from), float64(s.until), change)
			for time := s.from; time < s.until; time++ {
				plain[time] = load{plain[time].cores + change.cores, plain[time].memory + change.memory}
			}
		}
		peak := func(from, until int) (most load) {
			for _, l := range plain[from:until] {
				most = load{max(most.cores, l.cores), max(most.memory, l.memory)}
			}
			return most
		}
		var booked []span
		for round := range rounds {
			from, length, limit := now+upTo(1)*upTo(2*round), 1+upTo(8), load{upTo(4), float64(2 * upTo(2))}
			want := from
			for !peak(want, want+length).within(limit) {
				want++
			}
			if got := p.earliest(float64(from), never, float64(length), limit); got != float64(want) {
				t.Fatalf("without a latest start the earliest is %v, want %v", got, want)
			}
			if got := p.earliest(float64(from), float64(want), float64(length), limit); got != float64(want) {
				t.Fatalf("the earliest start is %v, want %v", got, want)
			} else if want > from && p.earliest(float64(from), float64(want-1), float64(length), limit) != never {
				t.Fatalf("there is a start before %v", want)
			}
			if got := p.peak(float64(from), float64(from+length), load{1000, never}); got != peak(from, from+length) {
				t.Fatalf("the peak is %v, want %v", got, peak(from, from+length))
			}
			from, length = now+(7*round+upTo(3))%(2*round+1), length+round%11/10*3*round
			if s := (span{from, from + length, load{1 + upTo(2), float64(upTo(memory))}}); upTo(2) > 0 || len(booked) == 0 || round > 150 {
				booked = append(booked, s)
				add(s, s.load)
			} else {
				i := upTo(len(booked) - 1)
				add(booked[i], booked[i].negated())
				booked = slices.Delete(booked, i, i+1)
			}
			now += upTo(1)
			if p.advance(float64(now)); p.present != plain[now] {
				t.Fatalf("the present load is %v, want %v", p.present, plain[now])
			}
		}
	})
}
