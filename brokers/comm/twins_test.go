package comm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/internal/testkit/proptest"
)

// drawCosts draws small whole numbers, some columns twice, and a few pairs without a route.
func drawCosts(t *rapid.T) [][]float64 {
	rows := rapid.IntRange(1, 6).Draw(t, "rows")
	costs := make([][]float64, rows)
	for column := range rapid.IntRange(rows, 7).Draw(t, "columns") {
		repeats := column > 0 && rapid.Bool().Draw(t, "repeats")
		for row := range costs {
			if repeats {
				costs[row] = append(costs[row], costs[row][column-1])
			} else {
				costs[row] = append(costs[row], rapid.SampledFrom([]float64{0, 1, 2, 3, 5, 8, 13, 21, math.Inf(1)}).Draw(t, "cost"))
			}
		}
	}
	return costs
}

// drawSquare draws costs without ties or gaps, on which the solver has to move rows often.
func drawSquare(t *rapid.T) [][]float64 {
	random, costs := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), make([][]float64, 6)
	for row := range costs {
		for range costs {
			costs[row] = append(costs[row], float64(random.IntN(1000)))
		}
	}
	return costs
}

func exhaustive(costs [][]float64, taken int) float64 {
	if len(costs) == 0 {
		return 0
	}
	least := math.Inf(1)
	for column, cost := range costs[0] {
		if taken&(1<<column) == 0 {
			least = min(least, cost+exhaustive(costs[1:], taken|1<<column))
		}
	}
	return least
}

func TestHungarianEqualsExhaustiveSearch(t *testing.T) {
	proptest.Check(t, 1500, func(t *rapid.T) {
		draw := drawCosts
		if rapid.Bool().Draw(t, "square") {
			draw = drawSquare
		}
		costs := draw(t)
		scratch, total := make([][]float64, len(costs)), 0.0
		for i := range costs {
			scratch[i] = slices.Clone(costs[i])
		}
		columns := leastAssignment(scratch, func() {})
		for row, column := range columns {
			total += costs[row][column]
			if slices.Index(columns, column) != row {
				t.Fatalf("%v has a column twice", columns)
			}
		}
		if want := exhaustive(costs, 0); total != want {
			t.Fatalf("%v cost %v, want %v", columns, total, want)
		}
	})
}

func TestGRMatchesPlainTwin(t *testing.T) {
	proptest.Check(t, 500, func(t *rapid.T) {
		costs := drawCosts(t)
		want := slices.Repeat([]int{unassigned}, len(costs))
		for range costs {
			block, host := unassigned, 0
			for b, row := range costs {
				for h, cost := range row {
					if want[b] == unassigned && !slices.Contains(want, h) && (block == unassigned || cost < costs[block][host]) {
						block, host = b, h
					}
				}
			}
			want[block] = host
		}
		a := newAssignment(costs)
		a.complete()
		if !slices.Equal(a.hosts, want) {
			t.Fatalf("got %v, want %v", a.hosts, want)
		}
	})
}

// Any messages will do: rings, and several between two hosts, which no recut has.
func TestStepsUseEachPortOnce(t *testing.T) {
	proptest.Check(t, 1000, func(t *rapid.T) {
		var messages []message
		loads, degree := map[int]int{}, 0
		for i := range rapid.IntRange(0, 30).Draw(t, "messages") {
			m := message{from: rapid.IntRange(0, 4).Draw(t, "from"), to: rapid.IntRange(0, 4).Draw(t, "to"), bytes: float64(rapid.IntRange(0, 5).Draw(t, "bytes")), time: float64(i)}
			messages = append(messages, m)
			for _, port := range m.ends() {
				loads[port]++
				degree = max(degree, loads[port])
			}
		}
		if got := len(tpdrSteps(messages)); got != degree {
			t.Fatalf("tpdr has %d steps, and the busiest port %d messages", got, degree)
		}
		for _, steps := range [][][]message{tpdrSteps(messages), sdshSteps(messages)} {
			for _, step := range steps {
				for i, m := range step {
					if slices.ContainsFunc(step[:i], func(other message) bool { return other.from == m.from || other.to == m.to }) {
						t.Fatalf("the step %v uses a port twice", step)
					}
				}
			}
			if sent := sortedBy(slices.Concat(steps...), func(m message) float64 { return m.time }); !slices.Equal(sent, messages) {
				t.Fatalf("%v were sent", sent)
			}
		}
	})
}
