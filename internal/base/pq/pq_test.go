package pq_test

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/base/pq"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestQueueMatchesSortedSlice(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		var queue pq.Queue[int]
		var plain []pq.Item[int]
		for i := range 200 {
			key := float64(rapid.IntRange(0, 9).Draw(t, "key"))
			action := rapid.IntRange(0, 5).Draw(t, "action")
			if action > 2 || len(plain) == 0 {
				item := pq.Item[int]{Key: key, Tie: i, Value: i, Handle: new(pq.Handle)}
				queue.Push(item)
				plain = append(plain, item)
			} else if at := i % len(plain); action == 0 {
				queue.Lower(plain[at].Handle, key)
				plain[at].Key = min(plain[at].Key, key)
			} else {
				var got pq.Item[int]
				if action == 1 {
					got = queue.Remove(plain[at].Handle)
				} else {
					got, at = queue.Pop(), 0
				}
				if got != plain[at] || got.Handle.Queued() {
					t.Fatalf("removed %v, want %v", got, plain[at])
				}
				plain = slices.Delete(plain, at, at+1)
			}
			slices.SortFunc(plain, func(a, b pq.Item[int]) int { return cmp.Or(cmp.Compare(a.Key, b.Key), a.Tie-b.Tie) })
		}
	})
}
