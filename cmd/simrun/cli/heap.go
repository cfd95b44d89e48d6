package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// tuneHeap stops the sampling of allocations, and unless the user has tuned the collector, paces it.
func tuneHeap() {
	runtime.MemProfileRate = 0
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		askForHugePages()
		go paceCollector()
	}
}

// paceCollector sets the heap's size at the next collection, each time one has ended. From
// Go's 4 MB, a short run spends a third of its CPU time marking a heap that only grows,
// and a sweep's workers keep stopping each other.
func paceCollector() {
	const leastHeap = 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for live, goal := 0.0, math.Inf(1); ; time.Sleep(50 * time.Millisecond) {
		metrics.Read(sample)
		if now := max(leastHeap, float64(sample[0].Value.Uint64())); now != live {
			live, goal = now, nextGoal(now, goal)
			debug.SetGCPercent(int(100 * (goal/live - 1)))
		}
	}
}

// nextGoal lets the heap grow by 70% and 130 MB. If the last collection freed little, the run is
// still taking in its tasks, and the next may wait longer.
func nextGoal(live, lastGoal float64) float64 {
	goal := 1.7*live + 130<<20
	if live > 0.8*lastGoal {
		goal += min(1.5*live, 400<<20)
	}
	return goal
}
