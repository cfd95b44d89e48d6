package engine_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/proptest"
	"github.com/gridloom/gridloom/internal/runtest"
)

// Behind a Func, a broker gets every turn.
func TestLeavingOutTurnsWithoutArrivalsChangesNothing(t *testing.T) {
	proptest.Check(t, 150, func(rt *rapid.T) {
		text := runtest.DrawStream(rt)
		if rapid.Bool().Draw(rt, "workflow") {
			text = runtest.Powered{Stores: true, Latency: true}.Draw(rt)
		}
		name := rapid.SampledFrom([]string{"round-robin", "random", "heft"}).Draw(rt, "broker")
		plain, fast := runtest.Run(t, text, brokers.Func(runtest.BuiltIn(t, name).Decide)), runtest.Run(t, text, runtest.BuiltIn(t, name))
		if diff := cmp.Diff(plain.Detail, fast.Detail); diff != "" {
			rt.Fatalf("the traces differ (-plain +fast):\n%s\n%s", diff, text)
		}
	})
}
