package child

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/units"
)

// Enter puts this process under the server's rules, if it is a child, and calls stop when it is to end.
// It returns the environment that puts a child of its own under them too, which is nil for any other process.
func Enter(stop func()) (env []string, _ error) {
	given := os.Getenv(envMemory)
	if given == "" {
		return nil, nil
	}
	limit, err := strconv.ParseInt(given, 10, 64)
	if err != nil {
		return nil, err
	}
	folder, err := confined.OpenFolder(".")
	if err != nil {
		return nil, err
	}
	confined.To(folder)
	debug.SetMaxStack(256 << 20) // endless recursion fails sooner
	go watchMemory(limit)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // any end of it means the same
		stop()
		time.Sleep(patience)
		os.Exit(1)
	}()
	return []string{envMemory + "=" + given}, os.Unsetenv(envMemory) // a broker's program may start simrun for ends of its own
}

// watchMemory ends the process once it holds more than the limit. It counts what is allocated, touched or not.
func watchMemory(limit int64) {
	debug.SetMemoryLimit(limit / 8 * 7) // so that garbage does not count
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
	for range time.Tick(20 * time.Millisecond) {
		metrics.Read(samples)
		if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > uint64(limit) {
			fmt.Fprintf(os.Stderr, "\nfatal error: out of memory: it passed the limit of %v, which `serve --memory` sets\n", units.Bytes(limit))
			os.Exit(1)
		}
	}
}
