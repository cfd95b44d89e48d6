package bag_test

import (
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
		if i := slices.IndexFunc(open, func(h brokers.Host) bool { return task.CanRun(h) && h.FreeCores() >= task.Cores() }); i >= 0 {
			view.Assign(task, open[i])
		} else {
			open = slices.DeleteFunc(open, task.CanRun)
		}
	}
	return nil
}

func TestOLBMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 100, func(r *rapid.T) {
		text := runtest.DrawStream(r)
		if diff := cmp.Diff(runtest.Run(t, text, brokers.Func(plainOLB)).Slots(), runtest.Run(t, text, new(bag.OLB)).Slots()); diff != "" {
			r.Fatalf("slots differ (-plain +fast):\n%s\n%s", diff, text)
		}
	})
}
