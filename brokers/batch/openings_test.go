package batch_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// The queues are long enough for a profile of several blocks, and for openings to be joined.
func TestOpeningsChangeNoCompression(t *testing.T) {
	proptest.Check(t, 60, func(r *rapid.T) {
		d := newDrawer(rapid.Uint64().Draw(r, "seed"), "distinct")
		var text strings.Builder
		text.WriteString(d.scenario())
		for i := range []int{30, 30, 30, 150}[d.IntN(4)] {
			work := 1 + 9*d.Float64()
			shape := d.maybe("nodes", 0.3, ", nodes: 2", ", cores: 2")
			if shape == "" {
				shape = fmt.Sprint(", spread: true, cores: ", 1+d.IntN(4))
			}
			fmt.Fprintf(&text, "  - {id: k%d, submit: %d, work: %v, walltime: %v%s}\n", i, i/8, work, work*(1+3*d.Float64()), shape+d.maybe("memory", 0.3, ", memory: 1", ", memory: 3"))
		}
		want, got := runtest.Run(t, text.String(), batch.PlainConservative()), runtest.Run(t, text.String(), build(t, "conservative", 0))
		if diff := cmp.Diff(want.Slots(), got.Slots()); diff != "" {
			r.Fatalf("the schedules differ (-plain +fast):\n%s\n%s", diff, text.String())
		}
	})
}
