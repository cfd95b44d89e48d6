// Package child runs this same program for the server: in its folder, confined to that, under a limit of
// memory, and for no longer than the server lives.
package child

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/input/confined"
	"github.com/gridloom/gridloom/internal/sweep"
)

// envMemory marks a child, and has its limit in bytes.
const envMemory = "GRIDLOOM_SERVE_MEMORY"

// patience is how long a child that is to stop has to save its work.
const patience = 3 * time.Second

// OwnFolder is where, in the served folder, a server keeps drafts, records of jobs, and its children's temporary files.
const OwnFolder = ".simrun-serve"

// A Launcher starts children.
type Launcher struct {
	Folder *confined.Folder
	Name   string // of this program, as seen from the folder
	Memory int64  // in bytes, for each
}

// A Command is the work of one child.
type Command struct {
	Args, Env      []string
	Stdout, Stderr io.Writer
}

// Run returns how a child has ended, or an error if it never began. It stops when the context ends, or the server does
// in whatever way. Both close its standard input, which needs no signal, and reaches the children that it has given that to.
func (l *Launcher) Run(ctx context.Context, c Command) (*os.ProcessState, error) {
	self, err := sweep.Executable()
	if err != nil {
		return nil, err
	}
	scratch, remove := l.Scratch()
	defer remove()
	scratch = filepath.Join(l.Folder.Dir, scratch)
	command := exec.CommandContext(ctx, self, c.Args...)
	command.Args[0], command.Dir, command.Stdout, command.Stderr = l.Name, l.Folder.Dir, c.Stdout, c.Stderr
	command.Env = slices.Concat(command.Environ(), c.Env, []string{envMemory + "=" + strconv.FormatInt(l.Memory, 10), "TMPDIR=" + scratch, "TMP=" + scratch})
	lifeline, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	command.Cancel, command.WaitDelay = lifeline.Close, 2*patience
	if err := command.Run(); command.ProcessState == nil {
		return nil, err
	}
	return command.ProcessState, nil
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
		l.crash = strings.TrimSpace(strings.ToValidUTF8(string(crashLine().Find(l.tail)), "?"))
	}
	l.tail = slices.Delete(l.tail, 0, max(0, len(l.tail)-kept))
	return len(p), nil
}

// Cause says why the child has failed, and whether it has reported that as an error, or else has just ended.
func (l *Log) Cause(state *os.ProcessState) (cause string, reported bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	said := "\n" + strings.TrimSpace(strings.ToValidUTF8(string(l.tail), "?"))
	if _, message, found := strings.Cut(said, "\nsimrun: "); found {
		return message, true
	} else if l.crash != "" {
		return fmt.Sprintf("%.500s", strings.TrimPrefix(l.crash, "fatal error: ")), false
	}
	return strings.TrimSpace(fmt.Sprintf("the program ended (%v) %.500s", state, said[strings.LastIndexByte(said, '\n')+1:])), false
}
