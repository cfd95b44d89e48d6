package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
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

	runaway bool // its broker has not returned
}

// grace is how long a run that was told to stop has to do so.
const grace = 250 * time.Millisecond

var errGoroutineEnded = errors.New("the broker ended its goroutine")

// attempt simulates on the caller's goroutine, as waking another one would cost a small run a tenth of its time.
//
// A broker may end that goroutine, or go on when told to stop, and Go cannot stop it. Then takeOver gets the
// outcome on a new goroutine. If the old one ever returns, it is told that it has been replaced.
func (p *pass) attempt(ctx context.Context, point scenario.Point, takeOver func(outcome)) (o outcome, replaced bool) {
	if timeout := p.options.Timeout; timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, timeoutError(timeout))
		defer cancel()
	}
	var over atomic.Bool // whoever sets it has the outcome
	stopWatching := context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		if !over.Swap(true) {
			takeOver(outcome{err: context.Cause(ctx), runaway: true})
		}
	})
	exiting := true
	defer func() {
		stopWatching()
		if cause := recover(); cause != nil {
			o.err, exiting = fmt.Errorf("the simulator panicked: %v", cause), false
		}
		if replaced = over.Swap(true); exiting && !replaced {
			go takeOver(outcome{detail: o.detail, err: errGoroutineEnded})
		}
	}()
	p.simulate(ctx, point, &o)
	exiting = false
	return o, false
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
