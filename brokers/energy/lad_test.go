package energy_test

import (
	"cmp"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/energy"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// The plain twin compares all eligible hosts for every task.
func TestLADMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 100, func(r *rapid.T) {
		text, given, lastGiven := runtest.DrawStream(r), 0, map[brokers.Host]int{}
		plain := brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				best := slices.MinFunc(slices.Collect(view.Eligible(task)), func(a, b brokers.Host) int {
					return cmp.Or(a.Load()*b.Cores()-b.Load()*a.Cores(), lastGiven[a]-lastGiven[b])
				})
				view.Assign(task, best)
				given++
				lastGiven[best] = given
			}
			return nil
		})
		if want, got := runtest.Run(t, text, plain).Slots(), runtest.Run(t, text, new(energy.LAD)).Slots(); !reflect.DeepEqual(got, want) {
			r.Fatalf("got %v, want %v\n%s", got, want, text)
		}
	})
}
