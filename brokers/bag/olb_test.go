package bag_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// plainOLB tries every waiting task on every host, at every turn.
func plainOLB(view *brokers.View) error {
	open := slices.Collect(view.Hosts())
	for task := range view.Ready() {
		if i := slices.IndexFunc(open, func(h brokers.Host) bool { return task.CanRun(h) && h.HasRoom(task, task.Cores()) }); i >= 0 {
			view.Assign(task, open[i])
		} else {
			open = slices.DeleteFunc(open, task.CanRun)
		}
	}
	return nil
}

// drawStreamWithMemory returns tasks that run out of memory as often as of cores, on hosts of a few models, some of which fail.
func drawStreamWithMemory(r *rapid.T) string {
	between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "number") }
	tag := func() string { return []string{"", "", "x"}[between(0, 2)] }
	text := "failures: [{host: a2, at: 3, repair: 4}, {host: b1, at: 5, repair: 9}]\nplatform:\n  hosts:\n"
	for _, name := range "ab" {
		text += fmt.Sprintf("  - {name: %c, count: %d, cores: %d, speed: 1, memory: %d, tags: [%s]}\n", name, between(2, 4), between(1, 4), between(2, 6), tag())
	}
	text += "  - {name: all, cores: 2, speed: 1, tags: [x]" + []string{"", ", memory: 4"}[between(0, 1)] + "}\nworkload:\n  tasks:\n"
	for task := range between(20, 50) {
		memory := []string{"", ", memory: 1", ", memory: 2", ", memory: 4"}[between(0, 3)]
		text += fmt.Sprintf("  - {id: t%d, work: %d, submit: %d, cores: %d, needs: [%s]%s}\n", task, between(0, 9), between(0, 12), between(1, 2), tag(), memory)
	}
	return text
}

func TestOLBMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 200, func(r *rapid.T) {
		text := rapid.OneOf(rapid.Custom(runtest.DrawStream), rapid.Custom(drawStreamWithMemory)).Draw(r, "scenario")
		if diff := cmp.Diff(runtest.Run(t, text, brokers.Func(plainOLB)).Slots(), runtest.Run(t, text, new(bag.OLB)).Slots()); diff != "" {
			r.Fatalf("slots differ (-plain +fast):\n%s\n%s", diff, text)
		}
	})
}
