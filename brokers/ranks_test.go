package brokers_test

import (
	"slices"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

func TestARankTakesTheLongestParentNotTheSum(t *testing.T) {
	runtest.Plan(t, `
platform: {hosts: [{name: h, count: 2, speed: 1}], topology: complete, bandwidth: 1}
workload: {tasks: [{id: p, work: 10}, {id: q, work: 20}, {id: r, work: 5, after: {p: 1, q: 1}}]}`,
		func(p *brokers.Problem) (brokers.Plan, error) {
			if got := p.TopLevels(); !slices.Equal(got, []float64{0, 0, 21}) {
				t.Errorf("t-levels %v", got)
			}
			if got := p.BottomLevels(); !slices.Equal(got, []float64{16, 26, 5}) {
				t.Errorf("b-levels %v", got)
			}
			return runtest.Planner(t, "heft").Plan(p)
		})
}

// The pairs take 1+8/2, 0+8/4 and 1+8/2 seconds each way; the island has no route.
func TestMeanEdgeTimeIsOverConnectedPairs(t *testing.T) {
	runtest.Plan(t, `
platform:
  hosts: [{name: a}, {name: b}, {name: c}, {name: island}]
  links: [{between: [a, b], bandwidth: 2, latency: 1}, {between: [b, c], bandwidth: 4}]
workload: {tasks: [{id: p, work: 1}, {id: q, work: 1, after: {p: 8}}]}`,
		func(p *brokers.Problem) (brokers.Plan, error) {
			if got := brokers.Rounded(p.MeanEdgeTime(p.Parents(1)[0])); got != 4 {
				t.Errorf("got %v, want 4", got)
			}
			return runtest.Planner(t, "heft").Plan(p)
		})
}

func TestRoundedTiesOnlyWhatRoundingParted(t *testing.T) {
	tenth := 0.1
	if brokers.Rounded(tenth+0.2) != brokers.Rounded(0.3) || brokers.Rounded(1+1e-10) == 1 {
		t.Error("0.1 + 0.2 must tie with 0.3, and 1 + 1e-10 must not with 1")
	}
}
