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

// olb waits for room, so it needs the news that the broker above it does not.
func TestALocalBrokerHearsOfEndsUnderOneThatHeedsOnlyArrivals(t *testing.T) {
	var site *brokers.Local
	outcome := runtest.Run(t, "platform: {hosts: [{name: h, speed: 1}]}\nworkload: {tasks: [{id: t, count: 3, work: 2}]}",
		brokers.OnArrival(func(view *brokers.View, task brokers.Task) {
			if site == nil {
				site = view.Delegate(0, runtest.BuiltIn(t, "olb"))
			}
			site.Hand(task)
		}))
	if outcome.Makespan != 3*2 {
		t.Errorf("the makespan is %v, want 6", outcome.Makespan)
	}
}
