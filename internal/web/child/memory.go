package child

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gridloom/gridloom/units"
)

// ofPrograms is the memory of this process's descendants, if that counts.
var ofPrograms atomic.Int64

// watchMemory ends the process once it holds more than the limit. It counts what is allocated, touched or not.
func watchMemory(limit int64) {
	debug.SetMemoryLimit(limit / 4 * 3) // so that garbage does not count
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(samples)
		own := samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64()
		if int64(own)+ofPrograms.Load() > limit {
			fmt.Fprintf(os.Stderr, "\nfatal error: out of memory: it passed the limit of %v, which `serve --memory` sets\n", units.Bytes(limit))
			os.Exit(1)
		}
	}
}

// CountPrograms adds the memory of the programs that this process starts to its own. Only Linux tells it.
func CountPrograms() {
	go func() {
		for range time.Tick(100 * time.Millisecond) {
			ofPrograms.Store(descendantsHold("self"))
		}
	}()
}

// descendantsHold returns the resident bytes that no file backs. A process that has just ended holds none.
func descendantsHold(process string) (bytes int64) {
	lists, _ := filepath.Glob("/proc/" + process + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			var size, resident, shared int64
			pages, _ := os.ReadFile("/proc/" + child + "/statm")
			_, _ = fmt.Sscan(string(pages), &size, &resident, &shared)
			bytes += (resident-shared)*int64(os.Getpagesize()) + descendantsHold(child)
		}
	}
	return bytes
}
