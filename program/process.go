package program

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// A process is one child, with its pipes. Reads and writes simply block; whoever loses patience stops the process, which ends them.
type process struct {
	command *exec.Cmd
	in, out *os.File
	replies *bufio.Reader
	line    []byte // the last reply
	said    *tail
	gone    chan struct{} // closed once its family is dead, and its standard error has been read

	timeout time.Duration
	alarm   *time.Timer
	runs    int // that it has ended

	mu    sync.Mutex
	cause error // why it was stopped, or nil
}

const (
	// exitGrace is how long a process has to exit once one of its pipes is closed.
	exitGrace = 2 * time.Second
	// pipeGrace is how long the pipes of a dead process are read, if something that has left its family holds them open.
	pipeGrace = 200 * time.Millisecond
	// terminationGrace is how long after a process we may get the same signal.
	terminationGrace = 200 * time.Millisecond
)

func startProcess(words []string, timeout time.Duration, stderr io.Writer) (*process, error) {
	theirIn, in, errIn := os.Pipe()
	out, theirOut, errOut := os.Pipe()
	errs, theirErrs, errErrs := os.Pipe()
	defer closeAll(theirIn, theirOut, theirErrs)
	command := exec.Command(words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = theirIn, theirOut, theirErrs
	var killFamily func()
	err := errors.Join(errIn, errOut, errErrs)
	if err == nil {
		killFamily, err = startFamily(command)
	}
	if err != nil {
		closeAll(in, out, errs)
		return nil, err
	}
	p := &process{command: command, in: in, out: out, replies: bufio.NewReaderSize(out, 64<<10), said: &tail{also: stderr}, gone: make(chan struct{}), timeout: timeout}
	p.alarm = time.AfterFunc(time.Hour, func() { p.stop(errTimeout) })
	p.alarm.Stop()
	go p.await(errs, killFamily)
	return p, nil
}

// closeAll closes pipes, which may be nil or closed already.
func closeAll(pipes ...*os.File) {
	for _, pipe := range pipes {
		_ = pipe.Close() // nothing is buffered
	}
}

// await reads the standard error, and tidies up when the process exits.
func (p *process) await(errs *os.File, killFamily func()) {
	drained := make(chan struct{})
	go func() {
		_, _ = io.Copy(p.said, errs) // it ends when the pipe is closed
		close(drained)
	}()
	_ = p.command.Wait() // its ProcessState tells
	killFamily()
	select {
	case <-drained:
	case <-time.After(pipeGrace):
	}
	closeAll(errs, p.in)
	close(p.gone)
	time.AfterFunc(exitGrace, func() { closeAll(p.out) }) // a last reply may be unread
}

// stop kills the process, and does not wait. The first cause is kept.
func (p *process) stop(cause error) {
	p.mu.Lock()
	if p.cause == nil {
		p.cause = cause
	}
	p.mu.Unlock()
	_ = p.command.Process.Kill() // it may be dead
	closeAll(p.in, p.out)
}

func (p *process) stoppedFor() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.cause
}

// kill is stop, and waits.
func (p *process) kill(cause error) {
	p.stop(cause)
	<-p.gone
}

// stopWith has the process stopped if the context ends. The function ends that, and reports whether it came in time.
func (p *process) stopWith(ctx context.Context) (detach func() bool) {
	return context.AfterFunc(ctx, func() { p.stop(context.Cause(ctx)) })
}

// exitsSoon closes the input, and reports whether the process then exits by itself.
func (p *process) exitsSoon() bool {
	closeAll(p.in)
	select {
	case <-p.gone:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// wasTerminated is for a process that is gone.
func (p *process) wasTerminated() bool {
	status, _ := p.command.ProcessState.Sys().(syscall.WaitStatus)
	return status.Signal() == syscall.SIGTERM || status.ExitStatus() == 128+int(syscall.SIGTERM)
}

func (p *process) dismiss() {
	p.exitsSoon()
	p.kill(errClosed)
}
