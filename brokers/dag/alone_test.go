package dag_test

import (
	"testing"

	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// Tasks of 8 Gf come at 0, 1 and 2 to 70 slow hosts and two fast ones. The third ends at 8 after the first, and at 10 on a slow host.
func TestTasksThatArriveAloneAmongManyHosts(t *testing.T) {
	const text = "platform: {hosts: [{name: s, count: 70}, {name: f, count: 2, speed: 2Gf}]}\n" +
		"workload: {tasks: [{id: a, work: 8Gf}, {id: b, work: 8Gf, submit: 1}, {id: c, work: 8Gf, submit: 2}]}"
	soonest := []runtest.Slot{{Host: "f1", Start: 0, Finish: 4}, {Host: "f2", Start: 1, Finish: 5}, {Host: "f1", Start: 4, Finish: 8}}
	quickest := []runtest.Slot{{Host: "f1", Start: 0, Finish: 4}, {Host: "f1", Start: 4, Finish: 8}, {Host: "f1", Start: 8, Finish: 12}}
	for broker, want := range map[string][]runtest.Slot{"peft": soonest, "dls": soonest, "cpop": quickest, "lmt": quickest, "met": quickest} {
		slots := runtest.Run(t, text, runtest.BuiltIn(t, broker)).Slots()
		for i, task := range []string{"a", "b", "c"} {
			if got := slots[task][0]; got != want[i] {
				t.Errorf("%s runs %s in %v, want %v", broker, task, got, want[i])
			}
		}
	}
}
