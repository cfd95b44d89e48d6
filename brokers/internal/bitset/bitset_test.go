package bitset_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers/internal/bitset"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestSetMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 63, 64, 65, 128, 4031, 4032, 4096, 9000}).Draw(t, "size")
		set, plain := bitset.New(size), make([]bool, size)
		for _, number := range rapid.SliceOfN(rapid.IntRange(0, size-1), 1, 40).Draw(t, "numbers") {
			plain[number] = rapid.Bool().Draw(t, "isMember")
			set.Put(number, plain[number])
			for _, from := range []int{0, number, number + 1, size} {
				want := slices.Index(plain[from:], true)
				if want >= 0 {
					want += from
				}
				if got := set.Next(from); got != want {
					t.Fatalf("the next from %d is %d, want %d", from, got, want)
				}
			}
		}
	})
}
