package brokers_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// Random trees send many moves over the few links between switches, and equal links make ties.
func TestLinesChangeNoOrderOfSends(t *testing.T) {
	proptest.Check(t, 100, func(r *rapid.T) {
		between := func(least, most int) int { return rapid.IntRange(least, most).Draw(r, "n") }
		var sends []brokers.Send
		for host := range between(2, 80) {
			sends = append(sends, brokers.Send{From: between(0, host), To: host + 1})
		}
		text := fmt.Sprintf("seed: %d\nnetwork: exclusive\nplatform: switched:count=%d,switches=%d,extra_links=%d\nworkload: broadcast",
			between(1, 1000), len(sends)+1, between(5, 8), between(0, 2))
		broadcaster := brokers.Broadcaster{Sends: func(*brokers.Broadcast) []brokers.Send { return sends }, Segments: between(1, 3)}
		movesOf := func(planner func(*brokers.Problem) (brokers.Plan, error)) (moves []string) {
			runtest.Plan(t, text, func(p *brokers.Problem) (brokers.Plan, error) {
				plan, err := planner(p)
				for _, step := range plan {
					if m := step.Move; m != nil {
						moves = append(moves, fmt.Sprint(m.From, m.To, m.Segment, *m.Planned))
					}
				}
				return plan, err
			})
			return moves
		}
		got := movesOf(broadcaster.Plan)
		if diff := cmp.Diff(movesOf(broadcaster.PlainPlan), got); diff != "" || len(got) != len(sends)*broadcaster.Segments {
			r.Fatalf("the %d moves differ (-plain +fast):\n%s\n%s", len(got), diff, text)
		}
	})
}
