package cli

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridloom/gridloom/internal/base/lazy"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep"
)

// A user's broker can do what Go cannot recover from: loop for ever, overflow the
// stack, call os.Exit. So a program with brokers of its own sweeps in a child
// process. The child notes in a file which runs are under way; if it dies, each of
// those is tried alone, the guilty are recorded as failed, and a new child resumes.
// So does any sweep of `serve`, whose processes end when they pass its limit of memory.

// The supervisor's orders to a child.
const (
	envWatch  = "GRIDLOOM_SWEEP_WATCH"  // the file in which to note its runs
	envParent = "GRIDLOOM_SWEEP_PARENT" // the supervisor's process id
	envAgain  = "GRIDLOOM_SWEEP_AGAIN"  // an earlier child has begun the result
	envSerial = "GRIDLOOM_SWEEP_SERIAL" // make one run at a time
	envOnly   = "GRIDLOOM_SWEEP_ONLY"   // the one run to make
	envFail   = "GRIDLOOM_SWEEP_FAIL"   // or to record as failed, with this cause
)

// replaceMe is the status of a child that has left a broker running.
const replaceMe = exitStatus(75)

func (a *app) supervises(command *cobra.Command) bool {
	return (len(a.own) > 0 || a.served != nil) && command.Name() == "sweep" && os.Getenv(envWatch) == "" &&
		command.Flag("on").Value.String() == "local" && !command.Flag("dry-run").Changed
}

type supervisor struct {
	*app
	watch string
}

func (a *app) supervise(ctx context.Context) error {
	file, err := os.CreateTemp("", "gridloom-sweep-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err := file.Close(); err != nil {
		return err
	}
	s := supervisor{a, file.Name()}
	for again, serial := "", ""; ; again = "yes" {
		state, suspects, err := s.child(ctx, a.stdout, a.stderr, envAgain+"="+again, envSerial+"="+serial)
		switch {
		case err != nil:
			return err
		case len(suspects) == 0 && state.Exited() && exitStatus(state.ExitCode()) != replaceMe:
			return exitStatus(state.ExitCode())
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case len(suspects) == 0 && state.Exited():
			continue
		}
		guilty := false
		for _, id := range suspects {
			crashed, err := s.tryAlone(ctx, id)
			if err != nil {
				return err
			}
			guilty = guilty || crashed
		}
		if !guilty && a.served != nil && len(suspects) > 0 { // a page has no --jobs to try
			serial = "yes"
		} else if !guilty {
			return fmt.Errorf("the sweep died (%v), but none of its runs does so alone; if brokers share variables, or memory "+
				"ran out, try --jobs 1. The finished runs are kept", state)
		}
	}
}

var crashLine = lazy.Regexp(`(?m)^(fatal error|panic): .*`)

func (s supervisor) tryAlone(ctx context.Context, runID int64) (crashed bool, _ error) {
	var said bytes.Buffer
	only := envOnly + "=" + strconv.FormatInt(runID, 10)
	state, suspects, err := s.child(ctx, io.Discard, &said, only)
	if err != nil || len(suspects) == 0 || ctx.Err() != nil {
		return false, errors.Join(err, context.Cause(ctx))
	}
	cause := crashLine().Find(said.Bytes())
	if cause == nil { // the last words, as of log.Fatal
		lines := bytes.Split(bytes.TrimSpace(said.Bytes()), []byte("\n"))
		cause = lines[len(lines)-1]
	}
	message := strings.ReplaceAll(fmt.Sprintf("the run ended the program (%v) %.500s", state, cause), "\x00", "")
	said.Reset()
	if state, _, err = s.child(ctx, io.Discard, &said, only, envFail+"="+strings.TrimSpace(message)); err == nil && !state.Success() {
		err = fmt.Errorf("cannot record that run %d failed: %s", runID, bytes.TrimSpace(said.Bytes()))
	}
	return true, err
}

// child runs this same command, and returns the runs that it did not see through.
func (s supervisor) child(ctx context.Context, stdout, stderr io.Writer, env ...string) (state *os.ProcessState, underWay []int64, err error) {
	self, err := sweep.Executable()
	if err = errors.Join(err, os.Truncate(s.watch, 0)); err != nil {
		return nil, nil, err
	}
	child := exec.CommandContext(ctx, self, s.args...)
	child.Args[0], child.Env = os.Args[0], slices.Concat(os.Environ(), s.served, env, []string{envWatch + "=" + s.watch, envParent + "=" + strconv.Itoa(os.Getpid())})
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, stdout, stderr
	child.Cancel = func() error {
		stop, _ := errors.AsType[interruption](context.Cause(ctx))
		return child.Process.Signal(syscall.Signal(stop))
	}
	if err := child.Run(); child.ProcessState == nil {
		return nil, nil, errors.Join(context.Cause(ctx), err)
	}
	slots, err := os.ReadFile(s.watch)
	for slot := range slices.Chunk(slots, 8) {
		if id := int64(binary.LittleEndian.Uint64(slot)) - 1; id != sweep.Idle {
			underWay = append(underWay, id)
		}
	}
	return child.ProcessState, underWay, err
}

// orders are what a supervisor has asked of this process, if there is one.
type orders struct {
	again, onlyOne bool
	runID          int64
	cause          string
}

func takeOrders(source *scenario.Source, options *sweep.Options) (o orders, err error) {
	if os.Getenv(envWatch) == "" {
		return o, nil
	}
	file, err := os.OpenFile(os.Getenv(envWatch), os.O_WRONLY, 0)
	if err != nil {
		return o, err
	}
	options.StopOnRunaway = true
	if os.Getenv(envSerial) != "" {
		options.Jobs = 1
	}
	options.Watch = func(worker int, runID int64) { // a lost note only makes a crash end the sweep
		_, _ = file.WriteAt(binary.LittleEndian.AppendUint64(nil, uint64(runID+1)), 8*int64(worker))
	}
	debug.SetMaxStack(256 << 20) // endless recursion fails sooner
	go exitWithParent(file.Name())
	if o.onlyOne = os.Getenv(envOnly) != ""; o.onlyOne {
		o.runID, err = strconv.ParseInt(os.Getenv(envOnly), 10, 64)
	}
	o.cause = os.Getenv(envFail)
	if o.again = o.onlyOne || os.Getenv(envAgain) != ""; o.again { // whatever has become of the user's files
		*source, options.Overwrite, options.RetryFailed = scenario.Source{File: options.Out}, false, false
	}
	return o, err
}

func (o orders) carryOut(ctx context.Context, job *sweep.Job) error {
	if o.cause != "" {
		return job.Fail(o.runID, errors.New(o.cause))
	}
	return job.RunOne(ctx, o.runID)
}

// exitWithParent lets kill -9 of the supervisor stop the sweep.
func exitWithParent(watch string) {
	for strconv.Itoa(os.Getppid()) == os.Getenv(envParent) {
		time.Sleep(50 * time.Millisecond)
	}
	_ = os.Remove(watch) // nobody is left to read it
	os.Exit(1)
}
