package child

import (
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/gridloom/gridloom/internal/input/confined"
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
