package engine_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// Behind a Func, a broker gets every turn.
func TestLeavingOutTurnsWithoutArrivalsChangesNothing(t *testing.T) {
	proptest.Check(t, 150, func(rt *rapid.T) {
		text := runtest.DrawStream(rt) + rapid.SampledFrom([]string{
			"", "failures: [{host: h0, mtbf: 9, repair: 2}]",
			"  - {id: a, work: 1, reservation: r}\n  - {id: b, work: 1, reservation: r, after: [a]}\nreservations: [{id: r, hosts: [all], start: 20, duration: 9}]",
		}).Draw(rt, "disruptions")
		if rapid.IntRange(0, 3).Draw(rt, "workflow") == 0 {
			text = runtest.Powered{Stores: true, Latency: true}.Draw(rt)
		}
		name := rapid.SampledFrom([]string{"round-robin", "random", "heft", "waking"}).Draw(rt, "broker")
		build := func() brokers.Broker {
			if name != "waking" {
				return runtest.BuiltIn(t, name)
			}
			return brokers.OnArrival(func(view *brokers.View, task brokers.Task) {
				view.Assign(task, slices.Collect(view.Eligible(task))[0])
				view.WakeAt(view.Now() + 1000)
			})
		}
		plain, fast := runtest.Run(t, text, brokers.Func(build().Decide)), runtest.Run(t, text, build())
		if diff := cmp.Diff(plain.Detail, fast.Detail); diff != "" || plain.Events != fast.Events {
			rt.Fatalf("the traces differ, with %d and %d events (-plain +fast):\n%s\n%s", plain.Events, fast.Events, diff, text)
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
