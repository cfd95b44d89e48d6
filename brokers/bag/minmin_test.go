package bag_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers/bag"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// plainMinMin tries every task of the round on every core, for every placement.
func plainMinMin(p runtest.Problem) map[string][]runtest.Slot {
	slots, free := map[string][]runtest.Slot{}, map[[2]int]float64{}
	for len(slots) < len(p.Times) {
		var round []int
		for task := range p.Times {
			if _, known := p.Ready(slots, task, 0); known && slots[fmt.Sprint("t", task)] == nil {
				round = append(round, task)
			}
		}
		for len(round) > 0 {
			best, winner, where := runtest.Slot{Finish: math.Inf(1)}, 0, [2]int{}
			for i, task := range round {
				for host, cores := range p.Cores {
					ready, _ := p.Ready(slots, task, host)
					for core := range cores {
						if start := max(ready, free[[2]int{host, core}]); start+p.Times[task][host] < best.Finish {
							best = runtest.Slot{Host: fmt.Sprint("h", host), Start: start, Finish: start + p.Times[task][host]}
							winner, where = i, [2]int{host, core}
						}
					}
				}
			}
			slots[fmt.Sprint("t", round[winner])], free[where] = []runtest.Slot{best}, best.Finish
			round = slices.Delete(round, winner, winner+1)
		}
	}
	return slots
}

func TestMinMinMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 500, func(r *rapid.T) {
		p := runtest.DrawProblem(r)
		if diff := cmp.Diff(plainMinMin(p), runtest.Plan(t, p.Scenario(), bag.MinMin{}.Plan).Slots()); diff != "" {
			r.Fatalf("schedules differ (-plain +fast):\n%s\n%s", diff, p.Scenario())
		}
	})
}
