package batch_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// On one host a packer has no choice but the order, so it must match a broker that tries every waiting task in each turn.
func TestPackerServesItsQueueLikeAPlainTwin(t *testing.T) {
	plain := brokers.Func(func(view *brokers.View) error {
		for task := range view.Ready() {
			if host := view.Host(0); host.HasRoom(task, task.Cores()) {
				view.Assign(task, host)
			}
		}
		return nil
	})
	proptest.Check(t, 60, func(r *rapid.T) {
		upTo := func(most int) int { return rapid.IntRange(1, most).Draw(r, "number") }
		text := "platform: {hosts: [{name: h, cores: 6, memory: 6}]}\nworkload:\n  tasks:\n"
		for task := range 30 {
			text += fmt.Sprintf("  - {id: t%d, submit: %d, work: %dGf, cores: %d, memory: %d}\n", task, task/4, upTo(4), upTo(4), upTo(4))
		}
		got := runtest.Run(t, text, runtest.BuiltIn(t, "pack")).Slots()
		for task, want := range runtest.Run(t, text, plain).Slots() {
			if !slices.Equal(got[task], want) {
				r.Fatalf("%s runs in %v, want %v\n%s", task, got[task], want, text)
			}
		}
	})
}

// All hosts look alike to the first tasks. The last differs in one thing, which keeps it to one host.
func TestHostsThatLookedAlikeAreLookedAtForOtherNeeds(t *testing.T) {
	for keys, other := range map[string]string{"needs: [rare], user: ann": "tags: [all, rare], users: [ann]", "needs: [all], user: bo": "tags: [all], users: [ann, bo]"} {
		text := "platform: {hosts: [{name: h, count: 15, tags: [all], users: [ann]}, {name: only, " + other + "}]}\n" +
			"workload: {tasks: [{id: a, count: 2, work: 9Gf, walltime: 9, needs: [all], user: ann}, {id: c, work: 9Gf, walltime: 9, submit: 3, " + keys + "}]}"
		if got := runtest.Run(t, text, runtest.BuiltIn(t, "easy")).Slots()["c"][0]; got.Host != "only" || got.Start != 3 {
			t.Errorf("with %s it runs in %v", keys, got)
		}
	}
}

// The hosts rest at one speed, but a resumed task tells them apart. The twin's tasks stage out an empty file, so nothing is remembered of them.
func TestHostsWithOtherTopSpeedsAreLookedAtAgain(t *testing.T) {
	run := func(keys string) map[string][]runtest.Slot {
		text := `
preemption: {cost: 5}
platform:
  hosts:
    - {name: a, count: 4, tags: [x]}
    - {name: b, count: 4, tags: [x], governor: powersave, pstates: [{speed: 2Gf, idle: 1, busy: 2}, {speed: 1Gf, idle: 1, busy: 2}]}
workload:
  tasks:`
		for i, task := range [][3]int{{52, 3, 2}, {46, 6, 1}, {37, 9, 1}, {40, 15, 1}, {72, 21, 1}, {56, 24, 2}, {67, 30, 2}, {71, 33, 1}, {79, 39, 3}, {32, 42, 2}} {
			text += fmt.Sprintf("\n    - {id: t%d, work: %dGf, submit: %d, nodes: %d, needs: [x]%s}", i, task[0], task[1], task[2], keys)
		}
		return runtest.Run(t, text, runtest.BuiltIn(t, "srpt")).Slots()
	}
	if got, want := run(""), run(", stage_out: [{file: f, bytes: 0, home: a1}]"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
