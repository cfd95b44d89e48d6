package dag_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// One core runs a from 0 to 4. By rank, the longer c goes before b, but it arrives after b was planned.
func TestReplanLetsALaterJobOvertake(t *testing.T) {
	const text = "platform: {hosts: [{name: h, speed: 1}]}\n" +
		"workload: {tasks: [{id: a, work: 4}, {id: b, work: 1}, {id: c, work: 3, submit: 2}]}"
	for broker, want := range map[string]float64{"heft": 5, "replan": 4} {
		if got := runtest.Run(t, text, runtest.BuiltIn(t, broker)).Slots()["c"][0].Start; got != want {
			t.Errorf("under %s, c starts at %v, want %v", broker, got, want)
		}
	}
}
