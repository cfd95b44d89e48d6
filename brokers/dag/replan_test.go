package dag_test

import (
	"fmt"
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

// The 4 GB for c take 40 s, and go to b2, which is free at 50 where b1 is at 60. They are there by 42, so c
// starts at 50. If the plan at the arrival of late had them sent anew, the hosts would tie, and c go to b1.
func TestReplanCountsInputsThatHaveBeenSent(t *testing.T) {
	const text = `
platform: {bandwidth: 100MBps, hosts: [{name: b1}, {name: b2}, {name: h, speed: 1Mf}]}
workload:
  tasks:
    - {id: busy1, work: 60Gf, host: b1}
    - {id: busy2, work: 50Gf, host: b2}
    - {id: p, work: 1Mf, submit: 1, host: h}
    - {id: c, work: 10Gf, submit: 1, %s}
    - {id: late, work: 1Mf, submit: %d, host: h}`
	for _, input := range []string{"after: {p: 4GB}", "stage_in: [{file: f, bytes: 4GB, home: h}]"} {
		for _, late := range []int{40, 45} { // under way, and delivered
			for _, broker := range []string{"replan", `replan:base="heft:book_links=true"`} {
				if got := runtest.Run(t, fmt.Sprintf(text, input, late), runtest.BuiltIn(t, broker)).Slots()["c"][0].Start; got != 50 {
					t.Errorf("under %s, with %s and an arrival at %d, c starts at %v, want 50", broker, input, late, got)
				}
			}
		}
	}
}

// Of ten tasks of 100 s, b runs five from 0, and a five from its repair at 2.
func TestReplanUsesARepairedHost(t *testing.T) {
	const text = "platform: {hosts: [{name: a}, {name: b}]}\n" +
		"workload: {tasks: [{id: t, count: 10, work: 100Gf}]}\nfailures: [{host: a, at: 1, repair: 1}]"
	last := 0.0
	for _, slots := range runtest.Run(t, text, runtest.BuiltIn(t, "replan")).Slots() {
		for _, slot := range slots {
			last = max(last, slot.Finish)
		}
	}
	if last != 502 {
		t.Errorf("the last task ends at %v, want 502", last)
	}
}
