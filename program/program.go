// Package program lets another program be a broker. That speaks the protocol of docs/reference/protocol.md on its standard input and output.
//
//	p, err := program.Start(ctx, []string{"python3", "mine.py"}, program.Options{})
//	if err != nil {
//		return err
//	}
//	defer p.Close()
//	result, err := experiment.Run(ctx, scenario, experiment.Options{Brokers: p.Brokers()})
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gridloom/gridloom/brokers"
)

const defaultTimeout = time.Minute

// Options are the choices of [Start]. The zero value is the defaults.
type Options struct {
	// Timeout is how long one reply may take: a minute if zero, and for ever if negative.
	// Replies that ask a question, and place nothing, count as one.
	Timeout time.Duration
	// Stderr gets what the processes write to their standard error, one write at a time. By default it is ours.
	Stderr io.Writer
}

// A Program has a process for each run that is under way, and keeps them for later runs. It is safe for concurrent use.
type Program struct {
	command []string
	timeout time.Duration
	stderr  *lockedWriter
	digest  string
	brokers []brokers.Definition

	mu   sync.Mutex
	idle []*process
	busy map[*process]bool // nil once it is closed
}

// Start starts a command, which no shell sees, and asks for its brokers. The context bounds only that. The caller must close the program.
func Start(ctx context.Context, command []string, options Options) (*Program, error) {
	if len(command) == 0 {
		return nil, errors.New("a program needs a command")
	}
	p := &Program{
		command: slices.Clone(command), timeout: cmp.Or(options.Timeout, defaultTimeout),
		stderr: &lockedWriter{to: cmp.Or[io.Writer](options.Stderr, os.Stderr)}, busy: map[*process]bool{},
	}
	first, greeting, err := p.launch(ctx)
	if err != nil {
		return nil, err
	}
	p.digest = greeting.digestWith(command)
	if p.brokers, err = p.define(greeting.Brokers); err != nil {
		p.discard(first)
		return nil, fmt.Errorf("the program's reply to hello: %w", err)
	}
	p.release(first)
	return p, nil
}

// Brokers returns those that the program has declared.
func (p *Program) Brokers() []brokers.Definition { return slices.Clone(p.brokers) }

// Close ends all processes, and all that they have started. An idle one first has two seconds to exit by itself.
func (p *Program) Close() {
	p.mu.Lock()
	idle, busy := p.idle, slices.Collect(maps.Keys(p.busy))
	p.idle, p.busy = nil, nil
	p.mu.Unlock()
	var all sync.WaitGroup
	for _, process := range idle {
		all.Go(process.dismiss)
	}
	for _, process := range busy {
		all.Go(func() { process.kill(errClosed) })
	}
	all.Wait()
}

var errClosed = errors.New("the program has been closed")

// launch starts a process, and greets it.
func (p *Program) launch(ctx context.Context) (*process, *helloReply, error) {
	process, err := p.spawn()
	if err != nil {
		return nil, nil, err
	}
	defer process.stopWith(ctx)()
	greeting, err := greet(process)
	if err != nil {
		p.discard(process)
		return nil, nil, err
	}
	return process, greeting, nil
}

func (p *Program) spawn() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy == nil {
		return nil, errClosed
	}
	process, err := startProcess(p.command, p.timeout, p.stderr)
	if err != nil {
		return nil, fmt.Errorf("the program cannot be started: %w", err)
	}
	p.busy[process] = true
	return process, nil
}

// fresh returns a new process for one run.
func (p *Program) fresh(ctx context.Context) (*process, error) {
	process, greeting, err := p.launch(ctx)
	if err == nil && greeting.digestWith(p.command) != p.digest {
		p.discard(process)
		return nil, errors.New("the program has changed since it was first started: its digest differs, or if it gives none, a file that its command names")
	}
	return process, err
}

// takeIdle returns a process for one run, or nil.
func (p *Program) takeIdle() *process {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.idle) == 0 {
		return nil
	}
	process := p.idle[len(p.idle)-1]
	p.idle, p.busy[process] = p.idle[:len(p.idle)-1], true
	return process
}

// release keeps a process for another run.
func (p *Program) release(process *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.busy[process] { // or Close has killed it
		delete(p.busy, process)
		p.idle = append(p.idle, process)
	}
}

func (p *Program) discard(process *process) {
	process.kill(errClosed)
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.busy, process)
}
