package cli

import (
	"os"
	"runtime"
)

// headroom counts as live for the collector, but is never touched, and so takes no memory. From Go's 4 MB, a short
// run would spend a third of its time marking a heap that only grows, and a sweep's workers would keep stopping each other.
var headroom []byte

// tuneHeap stops the sampling of allocations and, unless the user has tuned the collector, has it start late, in huge
// pages. `bench/scale heap` shows what that gains.
func tuneHeap() {
	runtime.MemProfileRate = 0
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		askForHugePages()
		headroom = make([]byte, 144<<20)
	}
	runtime.KeepAlive(headroom)
}
