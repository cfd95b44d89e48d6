package comm_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

type outcome struct {
	traces.Run
	traces.Detail
}

var catalog = sync.OnceValues(func() (*scenario.Catalog, error) { return scenario.NewCatalog(nil) })

func try(t rapid.TB, text, broker string) (o outcome, _ error) {
	t.Helper()
	all, err := catalog()
	if err != nil {
		return o, err
	}
	resolver := scenario.NewResolver(all, nil)
	document, err := resolver.Load(scenario.Source{Text: text, Broker: broker})
	if err != nil {
		return o, err
	}
	point, err := resolver.Single(document)
	if err != nil {
		return o, err
	}
	one, err := trial.New(resolver, point)
	if err != nil {
		return o, err
	}
	if o.Run, err = one.Run(context.Background(), o.Sink()); err != nil {
		return o, err
	}
	if violations := verify.Run(one.Setup, o.Run, &o.Detail); len(violations) > 0 {
		t.Fatalf("%s: %v\n%s", broker, violations[0], text)
	}
	return o, nil
}

func run(t rapid.TB, text, broker string) outcome {
	t.Helper()
	o, err := try(t, text, broker)
	if err != nil || o.TasksDone != o.Run.Tasks {
		t.Fatalf("%s: %d of %d tasks done: %v\n%s", broker, o.TasksDone, o.Run.Tasks, err, text)
	}
	return o
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*math.Abs(b) }

// runAsPlanned fails unless the makespan is the planned one.
func runAsPlanned(t rapid.TB, text, broker string) outcome {
	t.Helper()
	o := run(t, text, broker)
	if o.PlannedMakespan == nil || !near(*o.PlannedMakespan, o.Makespan) {
		t.Fatalf("%s takes %v, which was not planned\n%s", broker, o.Makespan, text)
	}
	return o
}

func list[T any](items []T) string { return strings.ReplaceAll(fmt.Sprint(items), " ", ", ") }

// clusters has small whole costs, so that ties and zeros occur.
type clusters struct {
	sizes []int
	cost  [][]int
	local int
}

func drawClusters(t *rapid.T, most, largest int) clusters {
	sizes := rapid.SliceOfN(rapid.IntRange(1, largest), 1, most).Draw(t, "sizes")
	row := rapid.SliceOfN(rapid.IntRange(0, 9), len(sizes), len(sizes))
	return clusters{sizes, rapid.SliceOfN(row, len(sizes), len(sizes)).Draw(t, "cost"), rapid.IntRange(0, 2).Draw(t, "local")}
}

func (c clusters) String() string {
	return fmt.Sprintf("platform: {use: clusters, sizes: %s, cost: %s, local: %d}\n", list(c.sizes), list(c.cost), c.local)
}

// byHost returns the cost from each host to each.
func (c clusters) byHost() (cost [][]float64) {
	var of []int
	for cluster, size := range c.sizes {
		of = append(of, slices.Repeat([]int{cluster}, size)...)
	}
	for from := range of {
		cost = append(cost, nil)
		for to := range of {
			cost[from] = append(cost[from], float64(c.cost[of[from]][of[to]]))
		}
		cost[from][from] = float64(c.local)
	}
	return cost
}

func TestNoPlacementBeatsHungarian(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		c, k := drawClusters(t, 3, 2), rapid.IntRange(1, 8).Draw(t, "k")
		text, cost := fmt.Sprintf("network: ideal\n%vworkload: refinement:k=%d", c, k), c.byHost()
		var search func(block, taken int) float64
		search = func(block, taken int) float64 {
			if block == len(cost) {
				return 0
			}
			least := math.Inf(1)
			for host := range cost {
				if taken&(1<<host) == 0 {
					total := search(block+1, taken|1<<host)
					for piece := range k {
						total += cost[host][(block*k+piece)%len(cost)]
					}
					least = min(least, total)
				}
			}
			return least
		}
		best := search(0, 0)
		for _, broker := range []string{"hungarian", "in-order", "node-replacement", "gr", "dcr"} {
			if got := runAsPlanned(t, text, broker).TransferTime; !near(got, best) && (got < best || broker == "hungarian") {
				t.Fatalf("%s costs %v, and the best of all placements %v", broker, got, best)
			}
		}
	})
}

// The figures are those of Chen, Hsu and Chiu.
func TestBlocksGoWhereThePaperHasThem(t *testing.T) {
	const example = "platform: {use: clusters, sizes: [2, 3, 4, 5], cost: [[0, 20, 30, 30], [20, 0, 50, 20], [25, 25, 0, 100], [30, 15, 20, 0]]}\nworkload: refinement:k=5"
	const four, three = "platform: {use: clusters, sizes: [3, 3, 3, 3]}\nworkload: refinement:k=4", "platform: {use: clusters, sizes: [3, 3, 3]}\nworkload: refinement:k=3"
	for _, c := range []struct {
		text, broker string
		sizes, hosts []int // only the hosts' clusters count, if there are sizes
	}{
		{example, "node-replacement", nil, []int{2, 5, 9, 3, 6, 10, 4, 11, 0, 7, 12, 1, 8, 13}},
		{example, "gr", []int{2, 3, 4, 5}, []int{4, 5, 11, 2, 9, 0, 6, 10, 1, 7, 12, 3, 8, 13}},
		{example, "dcr", []int{2, 3, 4, 5}, []int{3, 5, 9, 2, 10, 1, 6, 11, 0, 7, 12, 4, 8, 13}},
		{three, "node-replacement", nil, []int{0, 3, 6, 1, 4, 7, 2, 5, 8}},
		{four, "node-replacement", nil, []int{0, 3, 9, 1, 6, 10, 2, 4, 11, 5, 7, 8}},
	} {
		cluster := func(host int) int {
			for i, size := range c.sizes {
				if host -= size; host < 0 {
					return i
				}
			}
			return host
		}
		for _, row := range run(t, c.text, c.broker).Tasks {
			if block, isBlock := strings.CutPrefix(row.Task, "block"); isBlock && cluster(number(*row.Host)) != cluster(c.hosts[number(block)]) {
				t.Errorf("%s puts %s on %s, want p%d", c.broker, row.Task, *row.Host, c.hosts[number(block)])
			}
		}
	}
}

// number reads "7" or "p7".
func number(name string) int {
	n, _ := strconv.Atoi(strings.TrimPrefix(name, "p")) // a wrong one fails the test anyway
	return n
}

func TestBlocksAvoidAHostThatIsDownAndCountTheirInputs(t *testing.T) {
	const text = `platform: {use: clusters, sizes: [1, 1, 1, 1], cost: [[0, 1, 2, 9], [1, 0, 1, 1], [1, 1, 0, 1], [1, 1, 1, 0]]}
failures: [{host: p1, at: 0, repair: 100}]
workload: {tasks: [{id: a, work: 0, host: p0, submit: 1}, {id: b, work: 0, distinct: true, submit: 1, after: {a: 1}}, {id: c, work: 0, distinct: true, submit: 1, after: {a: 5}}]}`
	if o := run(t, text, "hungarian"); o.TransferTime != 2 { // c stays with a, and b goes to p2
		t.Errorf("the transfers take %v, want 2", o.TransferTime)
	}
}

func TestNoHostSendsOrReceivesTwiceInAStep(t *testing.T) {
	proptest.Check(t, 60, func(t *rapid.T) {
		// On the ideal network only the plan keeps messages apart.
		text := fmt.Sprintf("seed: %d\nnetwork: %s\nplatform: clusters:sizes=3,total=%d,within=1,between=5,local=0.125\nworkload: redistribution:elements=100",
			rapid.IntRange(1, 1000).Draw(t, "seed"), rapid.SampledFrom([]string{"ideal", "exclusive"}).Draw(t, "network"), rapid.IntRange(1, 20).Draw(t, "hosts"))
		for _, broker := range []string{"tpdr", "sdsh"} {
			o := runAsPlanned(t, text, broker)
			for i, a := range o.Transfers {
				for _, b := range o.Transfers[:i] {
					if together := a.Start < b.Finish && b.Start < a.Finish; together && (a.Start != b.Start || a.Src == b.Src || a.Dst == b.Dst) {
						t.Fatalf("%s: %+v and %+v overlap", broker, a, b)
					}
				}
			}
			if o.BytesMoved != 100 {
				t.Fatalf("%s moves %v of 100 elements", broker, o.BytesMoved)
			}
		}
	})
}

func TestSplitsHoldInEveryNetworkModel(t *testing.T) {
	proptest.Check(t, 30, func(t *rapid.T) {
		n, jobs := rapid.IntRange(1, 300).Draw(t, "n"), rapid.IntRange(1, 2).Draw(t, "jobs")
		text := fmt.Sprintf("network: %s\nplatform: switched:count=%d\nworkload: matmul:n=%d,jobs=%d,start_work=0,message_work=0",
			rapid.SampledFrom([]string{"ideal", "fair", "exclusive"}).Draw(t, "network"), rapid.IntRange(1, 8).Draw(t, "hosts"), n, jobs)
		for _, broker := range []string{"equal-split", "adaptive-split", "proportional-split"} {
			work := 0.0
			for _, row := range runAsPlanned(t, text, broker).Submitted {
				if row.Replaces != nil {
					work += row.Work
				}
			}
			if !near(work, float64(2*n*n*n*jobs)) {
				t.Fatalf("%s hands out %v flop", broker, work)
			}
		}
	})
}
