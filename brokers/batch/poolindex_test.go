package batch_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers/batch"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// The twin makes no families, and so looks at every pool.
func TestIndexOfPoolsMatchesPlainTwin(t *testing.T) {
	specs := append([]string{"priority:order=wfp3,backfill=true", "srpt", "las", "drf", "work-stealing", "delay-scheduling"}, queues...)
	proptest.Check(t, 120, func(r *rapid.T) {
		d, spec := newDrawer(rapid.Uint64().Draw(r, "seed")), rapid.SampledFrom(specs).Draw(r, "broker")
		d.features["memory"] = true
		text := d.scenario()
		want, wantErr := runtest.Try(t, text, batch.WithFamiliesOf(math.MaxInt, build(t, spec, 5)))
		got, err := runtest.Try(t, text, batch.WithFamiliesOf(rapid.IntRange(1, 3).Draw(r, "fewest"), build(t, spec, 5)))
		if (err == nil) != (wantErr == nil) {
			r.Fatalf("%s ends with %v, want %v\n%s", spec, err, wantErr, text)
		} else if err != nil {
			return
		}
		if diff := cmp.Diff(want.Slots(), got.Slots()); diff != "" {
			r.Fatalf("%s differs (-plain +fast):\n%s\n%s", spec, diff, text)
		}
	})
}
