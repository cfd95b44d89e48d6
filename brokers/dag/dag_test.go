package dag_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gridloom/gridloom/brokers/dag"
	"github.com/gridloom/gridloom/internal/testkit/proptest"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
)

// plainLevels returns b-levels and t-levels times the number of hosts, which keeps
// them exact.
func plainLevels(p runtest.Problem) (bottom, top []float64) {
	own := func(task int) (sum float64) {
		for _, time := range p.Times[task] {
			sum += time
		}
		return sum
	}
	bottom, top = make([]float64, len(p.Times)), make([]float64, len(p.Times))
	for task := range bottom {
		bottom[task] = own(task)
	}
	for range p.Times {
		for _, e := range p.Edges {
			bottom[e.Parent] = max(bottom[e.Parent], own(e.Parent)+edgeCost(p, e)+bottom[e.Child])
			top[e.Child] = max(top[e.Child], top[e.Parent]+own(e.Parent)+edgeCost(p, e))
		}
	}
	return bottom, top
}

func edgeCost(p runtest.Problem, e runtest.Edge) float64 {
	if len(p.Cores) == 1 {
		return 0
	}
	return e.Bytes * float64(len(p.Cores))
}

// plainList is list scheduling that tries every half second on every allowed core.
func plainList(p runtest.Problem, priority []float64, allowed func(task, host int) bool) map[string][]runtest.Slot {
	slots, busy := map[string][]runtest.Slot{}, map[[2]int][]runtest.Slot{}
	for range p.Times {
		task := -1
		for i := range p.Times {
			if _, known := p.Ready(slots, i, 0); known && slots[fmt.Sprint("t", i)] == nil && (task < 0 || priority[i] > priority[task]) {
				task = i
			}
		}
		best, where := runtest.Slot{Finish: math.Inf(1)}, [2]int{}
		for host, cores := range p.Cores {
			for core := 0; core < cores && allowed(task, host); core++ {
				start, _ := p.Ready(slots, task, host)
				length := p.Times[task][host]
				for slices.ContainsFunc(busy[[2]int{host, core}], func(b runtest.Slot) bool { return start < b.Finish && b.Start < start+length }) {
					start += 0.5
				}
				if start+length < best.Finish {
					best, where = runtest.Slot{Host: fmt.Sprint("h", host), Start: start, Finish: start + length}, [2]int{host, core}
				}
			}
		}
		slots[fmt.Sprint("t", task)], busy[where] = []runtest.Slot{best}, append(busy[where], best)
	}
	return slots
}

func plainHEFT(p runtest.Problem) map[string][]runtest.Slot {
	bottom, _ := plainLevels(p)
	return plainList(p, bottom, func(int, int) bool { return true })
}

func plainCPOP(p runtest.Problem) map[string][]runtest.Slot {
	bottom, top := plainLevels(p)
	priority, sums := make([]float64, len(bottom)), make([]float64, len(p.Cores))
	for task := range priority {
		priority[task] = bottom[task] + top[task]
	}
	length, critical := slices.Max(priority), map[int]bool{}
	for at := slices.Index(priority, length); at >= 0; {
		critical[at] = true
		own := 0.0
		for host, time := range p.Times[at] {
			sums[host], own = sums[host]+time, own+time
		}
		next := slices.IndexFunc(p.Edges, func(e runtest.Edge) bool { return e.Parent == at && own+edgeCost(p, e)+bottom[e.Child] == bottom[at] })
		at = -1
		if next >= 0 {
			at = p.Edges[next].Child
		}
	}
	pathHost := slices.Index(sums, slices.Min(sums))
	return plainList(p, priority, func(task, host int) bool { return !critical[task] || host == pathHost })
}

func TestPlannersMatchPlainTwins(t *testing.T) {
	proptest.Check(t, 500, func(r *rapid.T) {
		p := runtest.DrawProblem(r)
		if diff := cmp.Diff(plainHEFT(p), runtest.Plan(t, p.Scenario(), dag.HEFT{}.Plan).Slots()); diff != "" {
			r.Fatalf("HEFT differs (-plain +fast):\n%s\n%s", diff, p.Scenario())
		}
		if diff := cmp.Diff(plainCPOP(p), runtest.Plan(t, p.Scenario(), dag.CPOP{}.Plan).Slots()); diff != "" {
			r.Fatalf("CPOP differs (-plain +fast):\n%s\n%s", diff, p.Scenario())
		}
	})
}
