package batch

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

func TestAParticleIsTheThesisOrder(t *testing.T) {
	order := make([]int, 6)
	sortBy([]float64{-0.29, 1.25, 0.46, -1.67, 2, 0.13}, order)
	if !slices.Equal(order, []int{3, 0, 5, 2, 1, 4}) {
		t.Errorf("got %v, want jobs 4, 1, 6, 3, 2, 5, counted from 0", order)
	}
}

func TestTheSwarmStopsAfterItsPatience(t *testing.T) {
	const jobs, patience = 3, 7
	calls := 0
	fly(jobs, patience, rand.New(rand.NewPCG(1, 1)), func() bool { return false }, func([]int) float64 { calls++; return 1 }, func([]int) {})
	if want := 2 * jobs * (1 + patience); calls != want {
		t.Errorf("%d orders were tried, want %d", calls, want)
	}
}

// The plain twin times the whole schedule for each move. A sweep that improves just one job must
// never lengthen it, and must leave its last request no move that shortens it.
func TestClimbingMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		free := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 5), func(n int) float64 { return float64(n) }), 2, 5).Draw(t, "free")
		hosts := len(free)
		c := &climber{
			random: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), moves: 1e9,
			free: free, head: make([]float64, hosts), tail: make([]float64, hosts), claimed: make([]bool, hosts),
		}
		var order []int
		for i := range rapid.IntRange(1, 6).Draw(t, "jobs") {
			nodes, group := rapid.IntRange(1, hosts).Draw(t, "nodes"), make([]slot, hosts)
			for h := range group {
				group[h] = slot{node: &node{pool: new(pool)}, core: h, claim: h, estimate: float64(rapid.IntRange(1, 6).Draw(t, "estimate"))}
			}
			j := &job{shape: shape{cores: nodes, perHost: 1}}
			c.climbs, order = append(c.climbs, climb{job: j, groups: [][]slot{group}, slots: make([]slot, nodes), after: make([]float64, nodes)}), append(order, i)
		}
		before, chosen := c.sweep(order, c.placeAnywhere), &c.climbs[rapid.IntRange(0, len(order)-1).Draw(t, "job")]
		c.findTails(order)
		after := c.sweep(order, func(j *climb) {
			c.moves = 0
			if j == chosen {
				c.moves = 1e9
			}
			c.improve(j)
		})
		if plain := plainMakespan(c); after != plain || after > before {
			t.Fatalf("the makespan went from %v to %v, and is really %v", before, after, plain)
		}
		last := len(chosen.slots) - 1 // this request moved after all the others
		for _, s := range chosen.group {
			chosen.slots[last] = s
			if !slices.Contains(chosen.slots[:last], s) && plainMakespan(c) < after {
				t.Fatalf("host %d gives a makespan of %v, below %v", s.core, plainMakespan(c), after)
			}
		}
	})
}

func plainMakespan(c *climber) (last float64) {
	free := slices.Clone(c.free)
	for _, j := range c.climbs {
		var start, length float64
		for _, s := range j.slots {
			start, length = max(start, free[s.core]), max(length, s.estimate)
		}
		for _, s := range j.slots {
			free[s.core] = start + length
		}
		last = max(last, start+length)
	}
	return last
}
