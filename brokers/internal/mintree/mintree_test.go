package mintree_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers/internal/mintree"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestTreeMatchesASlice(t *testing.T) {
	proptest.Check(t, 100, func(r *rapid.T) {
		size, numbers := rapid.IntRange(1, 20).Draw(r, "size"), rapid.SampledFrom([]float64{math.Inf(-1), 0, 1, 2, math.Inf(1)})
		tree, row := mintree.New(size), slices.Repeat([]float64{math.Inf(1)}, size)
		for range 30 {
			place := rapid.IntRange(0, size-1).Draw(r, "place")
			row[place] = numbers.Draw(r, "number")
			tree.Set(place, row[place])
			from, limit := rapid.IntRange(0, size).Draw(r, "from"), numbers.Draw(r, "limit")
			want := slices.IndexFunc(row[from:], func(n float64) bool { return n <= limit && !math.IsInf(n, 1) })
			if want >= 0 {
				want += from
			}
			if got := tree.Next(from, limit); got != want || tree.Least() != slices.Min(row) {
				r.Fatalf("in %v from %d within %v: got %d, want %d; the least is %v", row, from, limit, got, want, tree.Least())
			}
		}
	})
}
