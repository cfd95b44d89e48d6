package sweep

import (
	"context"

	"github.com/gridloom/gridloom/internal/scenario"
)

// A worker makes one run after another. Its goroutine changes when a broker ends or keeps it.
type worker struct {
	*pass
	index int
	batch *batch
	done  chan error
}

// work returns when no run is left to take. Its error is the sweep's, never a run's own.
func (p *pass) work(ctx context.Context, index int, b *batch) error {
	w := &worker{pass: p, index: index, batch: b, done: make(chan error, 1)}
	defer w.watch(Idle)
	go w.serve(ctx, nil)
	return <-w.done
}

func (w *worker) watch(runID int64) {
	if w.options.Watch != nil {
		w.options.Watch(w.index, runID)
	}
}

// serve makes runs until there is an error, which may be the given one.
func (w *worker) serve(ctx context.Context, err error) {
	for err == nil && ctx.Err() == nil && !w.runaway.Load() {
		id := w.first + w.stride*(w.taken.Add(1)-1)
		if id >= w.end {
			break
		} else if w.inTurns {
			id = w.plan.InTurns(id)
		}
		if w.Has(id) {
			continue
		}
		w.watch(id)
		var point scenario.Point
		if point, err = w.plan.Point(id); err != nil {
			break
		}
		o, replaced := w.attempt(ctx, point, func(o outcome) { w.serve(ctx, w.record(ctx, point, o)) })
		if replaced {
			return
		}
		err = w.record(ctx, point, o)
	}
	w.done <- err
}

func (w *worker) record(ctx context.Context, point scenario.Point, o outcome) error {
	if o.detail != nil {
		defer o.detail.discard()
		if o.detail.err != nil {
			return o.detail.err
		}
	}
	if o.err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if o.runaway && w.options.StopOnRunaway {
			w.runaway.Store(true)
		}
		o = outcome{row: w.failed(point, o.err)}
	}
	err := w.batch.add(o)
	if err == nil {
		w.made.Add(1)
	}
	return err
}
