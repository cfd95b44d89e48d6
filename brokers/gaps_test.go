package brokers_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/btree"

	"github.com/gridloom/gridloom/brokers"
)

// A treeTimeline keeps its gaps in a B-tree, by their ends. It does less than a Timeline: it
// allows for no rounding, and no bookings without length.
type treeTimeline struct {
	end  float64
	gaps *btree.BTreeG[brokers.Span]
}

func (t *treeTimeline) Fit(ready, length float64) float64 {
	start := max(ready, t.end)
	if ready < t.end {
		t.gaps.AscendGreaterOrEqual(brokers.Span{Finish: ready + length}, func(gap brokers.Span) bool {
			if from := max(ready, gap.Start); from+length <= gap.Finish {
				start = from
				return false
			}
			return true
		})
	}
	return start
}

func (t *treeTimeline) Book(start, finish float64) bool {
	gap := brokers.Span{Start: t.end, Finish: math.Inf(1)}
	if start >= t.end {
		t.end = finish
	} else {
		t.gaps.AscendGreaterOrEqual(brokers.Span{Finish: finish}, func(first brokers.Span) bool {
			gap = first
			return false
		})
		if finish < gap.Finish {
			t.gaps.ReplaceOrInsert(brokers.Span{Start: finish, Finish: gap.Finish})
		} else {
			t.gaps.Delete(gap)
		}
	}
	if gap.Start < start {
		t.gaps.ReplaceOrInsert(brokers.Span{Start: gap.Start, Finish: start})
	}
	return true
}

type bookable interface {
	Fit(ready, length float64) float64
	Book(start, finish float64) bool
}

func inBlocks() bookable { return new(brokers.Timeline) }

func inTree() bookable {
	return &treeTimeline{gaps: btree.NewG(16, func(a, b brokers.Span) bool { return a.Finish < b.Finish })}
}

// insert gives each task its earliest start on 8 cores, as HEFT does. A task is ready soon after one of the last 100 has ended.
func insert(empty func() bookable, tasks int) []float64 {
	random, cores, finishes := rand.New(rand.NewPCG(1, 2)), make([]bookable, 8), make([]float64, 1, tasks+1)
	for i := range cores {
		cores[i] = empty()
	}
	for range tasks {
		parent := max(0, len(finishes)-1-random.IntN(100))
		ready, length := finishes[parent]+1000*random.Float64(), 1+100*random.Float64()
		best, soonest := cores[0], math.Inf(1)
		for _, core := range cores {
			if start := core.Fit(ready, length); start < soonest {
				best, soonest = core, start
			}
		}
		best.Book(soonest, soonest+length)
		finishes = append(finishes, soonest+length)
	}
	return finishes
}

func TestTheTreeInsertsAlike(t *testing.T) {
	if !slices.Equal(insert(inBlocks, 1000), insert(inTree, 1000)) {
		t.Error("the finishes differ")
	}
}

func BenchmarkTimeline(b *testing.B) {
	for _, tasks := range []int{100, 10_000} {
		for _, kind := range []struct {
			name  string
			empty func() bookable
		}{{"blocks", inBlocks}, {"btree", inTree}} {
			b.Run(fmt.Sprint(tasks, "/", kind.name), func(b *testing.B) {
				for b.Loop() {
					insert(kind.empty, tasks)
				}
			})
		}
	}
}
