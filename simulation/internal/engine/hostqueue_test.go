package engine

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestHostQueueMatchesASortedList(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		var fast hostQueue
		var plain []*attempt
		attempts := make([]attempt, 12)
		for i := range attempts {
			attempts[i] = attempt{serial: i, task: new(task), placement: new(state.Placement)}
		}
		t.Repeat(map[string]func(*rapid.T){
			"join or withdraw": func(t *rapid.T) {
				r := &attempts[rapid.IntRange(0, len(attempts)-1).Draw(t, "attempt")]
				if at, queued := slices.BinarySearchFunc(plain, r, func(a, b *attempt) int { return a.serial - b.serial }); queued {
					r.ticket, plain = r.ticket+1, slices.Delete(plain, at, at+1)
				} else {
					plain = slices.Insert(plain, at, r)
					fast.push(r)
				}
			},
			"serve": func(t *rapid.T) {
				switch first := fast.first(); {
				case len(plain) == 0 && first == nil:
				case len(plain) == 0 || first != plain[0]:
					t.Fatalf("the first is %+v, of %d", first, len(plain))
				default:
					fast.pop()
					plain = plain[1:]
				}
			},
		})
	})
}
