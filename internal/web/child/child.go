// Package child runs this same program for the server: in its folder, confined to that, under a limit of
// memory, and for no longer than the server lives.
package child

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/sweep"
)

// envMemory marks a child, and has its limit in bytes.
const envMemory = "GRIDLOOM_SERVE_MEMORY"

// patience is how long a child that is to stop has to save its work.
const patience = 3 * time.Second

// A Launcher starts children.
type Launcher struct {
	Dir     string
	Scratch string // for their temporary files
	Memory  int64  // in bytes, for each
}

// Command returns a child that stops when the context ends, or the server does in whatever way. Both
// close its standard input, which needs no signal, and reaches the children that it has given that to.
func (l Launcher) Command(ctx context.Context, args ...string) (*exec.Cmd, error) {
	self, err := sweep.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.CommandContext(ctx, self, args...)
	command.Args[0], command.Dir = os.Args[0], l.Dir
	command.Env = append(command.Environ(), envMemory+"="+strconv.FormatInt(l.Memory, 10), "TMPDIR="+l.Scratch, "TMP="+l.Scratch)
	lifeline, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	command.Cancel, command.WaitDelay = lifeline.Close, 2*patience
	return command, nil
}

// A Log keeps what tells why a child has ended: the first line of a crash, and the last of all.
type Log struct {
	mu    sync.Mutex
	tail  []byte
	crash string
}

var crashLine = lazy.Regexp(`(?m)^(fatal error|panic): .*\n`)

func (l *Log) Write(p []byte) (int, error) {
	const kept = 8 << 10
	l.mu.Lock()
	defer l.mu.Unlock()
	l.tail = append(l.tail, p...)
	if l.crash == "" {
		l.crash = strings.TrimSpace(string(crashLine().Find(l.tail)))
	}
	l.tail = slices.Delete(l.tail, 0, max(0, len(l.tail)-kept))
	return len(p), nil
}

// Cause says why the child has failed, and whether that was an error which it reported in good order.
func (l *Log) Cause(state *os.ProcessState) (cause string, orderly bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	said := "\n" + strings.TrimSpace(strings.ToValidUTF8(string(l.tail), "?"))
	if _, cause, found := strings.Cut(l.crash, "fatal error: "); found {
		return fmt.Sprintf("%.500s", cause), false
	} else if l.crash != "" {
		return fmt.Sprintf("%.500s", l.crash), false
	} else if at := strings.LastIndex(said, "\nsimrun: "); at >= 0 {
		return strings.TrimPrefix(said[at:], "\nsimrun: "), true
	}
	return strings.TrimSpace(fmt.Sprintf("the program ended (%v) %.500s", state, said[strings.LastIndexByte(said, '\n')+1:])), false
}
