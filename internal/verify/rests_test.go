package verify_test

import (
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/power"
)

// stayOn has a host idle through all its rests.
func stayOn(host string) func(*trace) {
	return func(tr *trace) {
		for i := range tr.Power {
			if row := &tr.Power[i]; row.Device == host && row.State != "busy" {
				row.State, row.Watts = "idle", tr.span(host, 0).Watts
			}
		}
	}
}

func TestForgedHostsThatDoNotRest(t *testing.T) {
	for _, broker := range []string{"heft", "round-robin", "olb"} {
		more := "broker: " + broker
		catchAll(t, example(t, "energy/sleep-while-waiting", more), []forgery{{verify.Modes, `"h2" is still on from 60 to 36000`, stayOn("h2")}})
		catchAll(t, example(t, "energy/wake-for-data", more), []forgery{{verify.Modes, `"h" is still on from 5 to 146`, stayOn("h")}})
	}
	catchAll(t, example(t, "energy/late-plan", ""), []forgery{
		{verify.Modes, "still on from 105 to 130", func(tr *trace) { tr.shift("h", 105, 130) }},
	})
}

func TestAWideTaskThatWaitsForRoomKeepsAHostOn(t *testing.T) {
	expectNone(t, example(t, "energy/rest-before-a-wide-task", "broker: round-robin")().audit())
}

func TestOnlyABrokerOfOnesOwnMayKeepAHostFromResting(t *testing.T) {
	const text = `
platform: {hosts: [{name: busy, speed: 1}, {name: h, speed: 1, power: {idle: 1, busy: 2}, sleep: {after: 5}}]}
workload: {tasks: [{id: t, work: 20, host: busy}]}`
	waker := brokers.Define("waker", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		tasks := runtest.BuiltIn(t, "round-robin")
		return brokers.Func(func(view *brokers.View) error {
			view.WakeAt(view.Now() + 1)
			view.Switch(view.Host(1), power.On)
			return tasks.Decide(view)
		}), nil
	})
	tr := simulate(t, text+"\nbroker: waker", waker)
	stayOn("h")(tr) // as if it were back in the instant of each rest
	ofModes := func(found []verify.Violation) (n int) {
		for _, v := range found {
			if v.Rule == verify.Modes {
				n++
			}
		}
		return n
	}
	if found := tr.audit(); ofModes(found) > 0 {
		t.Error(found)
	}
	tr.setup = setUp(t, text)
	expect(t, tr.audit(), verify.Modes, "still on from 5 to 20")
}
