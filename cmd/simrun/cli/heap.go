package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
)

// headroom counts as live for the collector, but is never touched, and so takes no memory. From Go's 4 MB, a short
// run would spend a third of its time marking a heap that only grows, and a sweep's workers would keep stopping each other.
var headroom []byte

// tuneHeap stops the sampling of allocations and, unless the user has tuned the collector, has it start late.
// `bench/scale heap` shows what that gains.
func tuneHeap(command string) {
	heapTuned.Do(func() {
		runtime.MemProfileRate = 0
		switch {
		case os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "":
		case command == "gym": // there may be many such processes, and a small heap stays in the cache
			debug.SetGCPercent(400)
		default:
			allocateHeadroom()
		}
	})
}

var heapTuned sync.Once

func allocateHeadroom() {
	// One collection finds the headroom live. The heap is all but empty, and further threads would only wait for each other.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	headroom = make([]byte, 144<<20)
	runtime.GC()
	runtime.KeepAlive(headroom)
}
