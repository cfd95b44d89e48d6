package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gridloom/gridloom/internal/base/text"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/groups"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/traces"
)

// An outcome is how one run went.
type outcome struct {
	row    traces.Run
	groups []traces.Group
	detail *recording // nil if none is kept
	err    error
}

// grace is how long a run that was told to stop has to do so.
const grace = 250 * time.Millisecond

// makeRun runs and records a run. Its error is the sweep's, never the run's own.
func (p *pass) makeRun(ctx context.Context, id int64, b *batch, a *assistant) error {
	point, err := p.plan.Point(id)
	if err != nil {
		return err
	}
	o, returned := p.attempt(ctx, point, a)
	if o.detail != nil {
		defer o.detail.discard()
		if o.detail.err != nil {
			return o.detail.err
		}
	}
	switch {
	case o.err == nil:
		return b.add(o)
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !returned && p.options.StopOnRunaway:
		p.runaway.Store(true)
	}
	return b.add(outcome{row: p.failed(point, o.err)})
}

// An assistant is a goroutine that simulates for a worker. It serves run after run, and so
// keeps the stack that it has grown. The zero value has not started.
type assistant struct{ orders chan func() }

func (a *assistant) give(order func()) {
	if a.orders == nil {
		a.orders = make(chan func())
		go func(orders <-chan func()) {
			for order := range orders {
				order()
			}
		}(a.orders)
	}
	a.orders <- order
}

// dismiss has another goroutine take the next order.
func (a *assistant) dismiss() {
	if a.orders != nil {
		close(a.orders)
		a.orders = nil
	}
}

// attempt has the assistant simulate, and leaves it behind if a broker does not return: Go
// cannot stop a goroutine.
func (p *pass) attempt(ctx context.Context, point scenario.Point, a *assistant) (o outcome, returned bool) {
	if timeout := p.options.Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, timeoutError(timeout))
		defer cancel()
	}
	done := make(chan outcome, 1)
	defer func() {
		if o.err != nil { // it may be stuck, or have ended
			a.dismiss()
		}
	}()
	a.give(func() {
		o := outcome{err: errors.New("the broker ended its goroutine")}
		defer func() {
			if cause := recover(); cause != nil {
				o.err = fmt.Errorf("the simulator panicked: %v", cause)
			}
			done <- o
		}()
		p.simulate(ctx, point, &o)
	})
	select {
	case o = <-done:
		return o, true
	case <-ctx.Done():
	}
	select {
	case o = <-done:
		return o, true
	case <-time.After(grace):
		return outcome{err: context.Cause(ctx)}, false
	}
}

type timeoutError time.Duration

func (t timeoutError) Error() string {
	return fmt.Sprint("timed out: the run passed its timeout of ", time.Duration(t))
}

func (p *pass) simulate(ctx context.Context, point scenario.Point, o *outcome) {
	t, err := trial.New(p.plan.resolver, point)
	if err != nil {
		o.err = err
		return
	}
	var rows *traces.Sink
	if p.options.Trace {
		o.detail = &recording{job: p.Job}
		rows = o.detail.sink()
	}
	var jobs groups.Tally
	o.row, o.err = t.Run(ctx, jobs.Before(rows))
	o.groups = jobs.Rows(point.Row.RunID)
}

func (j *Job) failed(point scenario.Point, cause error) traces.Run {
	row := point.Row
	command := text.ShellWords(slices.Concat(j.Manifest.Command, j.plan.resolver.Flags(j.plan.Sweep, point))...)
	row.Status, row.Error, row.Command = traces.StatusError, new(strings.ToValidUTF8(cause.Error(), "?")), &command
	return row
}
