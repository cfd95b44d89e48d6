package refine_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
	"github.com/gridloom/gridloom/brokers/refine"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func TestTheQuickJudgeCountsEnergyAsTheMeterDoes(t *testing.T) {
	proptest.Check(t, 80, func(r *rapid.T) {
		text := runtest.Powered{Stores: true, SharedFrequency: true}.Draw(r)
		rest, joules := rapid.SampledFrom([]dvfs.Rest{dvfs.RestFree, dvfs.RestNever}).Draw(r, "rest"), 0.0
		o := runtest.Run(t, text, rest.Planning(brokers.AdaptAuto, brokers.PlannerFunc(func(p *brokers.Problem) (plan brokers.Plan, err error) {
			plan, joules, err = refine.CheckScoring(r, p, runtest.Planner(t, "heft"), rest)
			return plan, err
		})))
		if math.Abs(*o.Energy-joules) > 1e-9*joules {
			r.Fatalf("judged %v J, metered %v J\n%s", joules, *o.Energy, text)
		}
	})
}

func TestNeverMoreEnergyThanTheEnergyBrokers(t *testing.T) {
	proptest.Check(t, 15, func(r *rapid.T) {
		s := experiment.Scenario{Text: runtest.Powered{Stores: true, SharedFrequency: true, Awkward: rapid.Bool().Draw(r, "awkward")}.Draw(r)}
		refined := *result(t, s, "refine:objective=energy,evaluations=200").Energy
		for _, rival := range strings.Fields("mmf-dvfs mmf-dvfs:base=heft,mix=adjacent mmf-dvfs:base=heft-mecp mmf-dvfs:base=cpop-mecp ecs ecs:idle=true") {
			if other := *result(t, s, rival).Energy; refined > other*(1+1e-9) {
				r.Fatalf("refine takes %v J, and %s %v J\n%s", refined, rival, other, s.Text)
			}
		}
	})
}

func TestTheBoundHoldsThroughSwitches(t *testing.T) {
	proptest.Check(t, 40, func(r *rapid.T) {
		s := experiment.Scenario{Text: runtest.Powered{Stores: true, Latency: true, SharedFrequency: true, Awkward: rapid.Bool().Draw(r, "awkward")}.Draw(r)}
		factor := rapid.SampledFrom([]float64{1, 1.2}).Draw(r, "factor")
		bound := factor * makespan(t, s, "refine:evaluations=0")
		if got := makespan(t, s, fmt.Sprint("refine:objective=energy,evaluations=200,bound_factor=", factor)); got > bound*(1+1e-9) {
			r.Fatalf("the bound is %v, and the makespan %v\n%s", bound, got, s.Text)
		}
	})
}
