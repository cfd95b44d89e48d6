package grid_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
)

// simulate runs a scenario with one more bidder, which scales its cost.
func simulate(text, broker string) (run traces.Run, detail traces.Detail, err error) {
	result, err := experiment.Run(context.Background(), experiment.Scenario{Text: text, Broker: broker}, experiment.Options{
		Detail: &detail, Warn: func(string) {},
		Brokers: []brokers.Definition{
			brokers.DefineBidder("scaled", "", func(b scaled, _ sim.Key) (brokers.Bidder, error) { return b, nil }),
		},
	})
	if err != nil {
		return run, detail, err
	}
	return result.Run, detail, nil
}

type scaled struct{ By float64 }

func (b scaled) Bid(t brokers.Tender) float64 { return b.By * t.Cost }

// drawMarket returns sites with their prices, and a job of one core-hour with a budget.
func drawMarket(t *rapid.T) (text string, costs []float64, budget float64) {
	var hosts []string
	for i, price := range rapid.SliceOfN(rapid.IntRange(0, 6), 1, 4).Draw(t, "prices") {
		hosts, costs = append(hosts, fmt.Sprintf("{name: h%d, site: s%[1]d, price: %d}", i, price)), append(costs, float64(price))
	}
	budget = float64(rapid.IntRange(1, 8).Draw(t, "budget"))
	return fmt.Sprintf("platform: {hosts: [%s]}\nworkload: {tasks: [{id: t, work: 3600Gf, budget: %v}]}", strings.Join(hosts, ", "), budget), costs, budget
}

// runClock is the plain twin of the clock auctions. It calls out each price, from far below or above all bids.
func runClock(costs []float64, budget, increment float64, falling bool) float64 {
	prices := []float64{0}
	for k := -50.0; math.Pow(1+increment, k) < budget; k++ {
		prices = append(prices, math.Pow(1+increment, k))
	}
	prices = append(prices, budget)
	willing := func(price float64) int {
		return len(slices.DeleteFunc(slices.Clone(costs), func(cost float64) bool { return cost > price }))
	}
	if !falling {
		return prices[slices.IndexFunc(prices, func(price float64) bool { return willing(price) > 0 })]
	}
	i := len(prices) - 1
	for i > 0 && willing(prices[i-1]) > 1 {
		i--
	}
	return prices[i]
}

func TestTheKindsAgreeWithTheory(t *testing.T) {
	proptest.Check(t, 25, func(t *rapid.T) {
		const increment = 0.1
		text, costs, budget := drawMarket(t)
		bids := append(slices.Sorted(slices.Values(costs)), math.Inf(1))
		paid := map[string]float64{}
		if bids[0] <= budget {
			paid = map[string]float64{
				"first-price": bids[0], "second-price": min(bids[1], budget), "double": (bids[0] + budget) / 2,
				"dutch": runClock(costs, budget, increment, false), "english": runClock(costs, budget, increment, true),
			}
		}
		got := map[string]float64{}
		for _, kind := range []string{"first-price", "second-price", "double", "dutch", "english"} {
			run, detail, err := simulate(text, fmt.Sprintf("auction:kind=%s,increment=%v", kind, increment))
			if err != nil {
				t.Fatal(err)
			}
			got[kind] = *run.Cost
			if winner := detail.Sites[slices.Index(costs, bids[0])]; math.Abs(*run.Cost-paid[kind]) > 1e-9 || *detail.Jobs[0].Cost != *run.Cost || winner.Revenue != *run.Cost {
				t.Fatalf("%s: the run costs %v, the job pays %v and the cheapest site gets %v, want %v", kind, *run.Cost, *detail.Jobs[0].Cost, winner.Revenue, paid[kind])
			}
		}
		for clock, sealed := range map[string]string{"dutch": "first-price", "english": "second-price"} {
			if got[clock] < got[sealed] || got[clock] > got[sealed]*(1+increment) {
				t.Fatalf("%s costs %v, and %s %v", clock, got[clock], sealed, got[sealed])
			}
		}
	})
}

func TestNoLiePaysInASecondPriceAuction(t *testing.T) {
	proptest.Check(t, 25, func(t *rapid.T) {
		text, costs, _ := drawMarket(t)
		gain := func(by float64) float64 {
			_, detail, err := simulate(text, fmt.Sprintf(`auction:bidders=["s0=scaled:by=%v"]`, by))
			if err != nil {
				t.Fatal(err)
			}
			return detail.Sites[0].Revenue - float64(detail.Sites[0].Sales)*costs[0]
		}
		if truth, lie := gain(1), gain(rapid.SampledFrom([]float64{0, 0.5, 1.5, 3}).Draw(t, "lie")); truth < max(0, lie) {
			t.Fatalf("the truth gains %v, and a lie %v", truth, lie)
		}
	})
}

const twoSites = `
platform: {hosts: [{name: a, site: a, price: 1}, {name: b, site: b, price: 2}]}
workload: {tasks: [{id: t, work: 3600Gf}]}`

func TestABidBelowZeroStopsTheRun(t *testing.T) {
	if _, _, err := simulate(twoSites, "auction:bidder=scaled:by=-1"); err == nil || !strings.Contains(err.Error(), `site "a" bid -1 for job "t"`) {
		t.Errorf("got %v", err)
	}
}

// A seller has one site sell each job, and runs it on the first host.
type seller struct {
	site  int
	price float64
}

func (s seller) Decide(view *brokers.View) error {
	for task := range view.Ready() {
		view.Sell(task, s.site, s.price)
		view.Assign(task, view.Host(0))
	}
	return nil
}

func TestASellerPaysTheSiteThatDoesTheWork(t *testing.T) {
	o := runtest.Run(t, twoSites, seller{1, 5})
	if a, b := o.Detail.Sites[0], o.Detail.Sites[1]; *o.Cost != 5 || a.Revenue != 1 || b.Revenue != 4 {
		t.Errorf("the job pays %v, of which a gets %v and b %v; want 5, 1 and 4", *o.Cost, a.Revenue, b.Revenue)
	}
}

func TestAPriceHoldsWithoutListPrices(t *testing.T) {
	o := runtest.Run(t, "platform: {hosts: [{name: h}]}\nworkload: {tasks: [{id: s, work: 1, budget: 4}, {id: t, work: 1, submit: 9}]}", seller{0, 5})
	if *o.Cost != 10 || *o.BudgetsExceeded != 1 {
		t.Errorf("cost is %v with %d budgets exceeded, want 10 and 1", *o.Cost, *o.BudgetsExceeded)
	}
}

func TestIllegalSales(t *testing.T) {
	for _, c := range []struct {
		seller
		want string
	}{{seller{2, 1}, "of 2 sites"}, {seller{0, -1}, "a price is finite"}, {seller{0, math.NaN()}, "a price is finite"}, {seller{0, math.Inf(1)}, "a price is finite"}} {
		if _, err := runtest.Try(t, twoSites, c.seller); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want %q", c.seller, err, c.want)
		}
	}
}
