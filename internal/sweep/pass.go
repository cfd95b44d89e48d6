package sweep

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridloom/gridloom/internal/input"
)

// Run makes the shard's unfinished runs. Whatever it returns, the runs that
// finished are kept, as far as the disk allows. Failed runs are no error.
func (j *Job) Run(ctx context.Context) error {
	err := j.makeAll(ctx)
	if !errors.Is(err, ErrRunaway) { // then the process that takes over tells of all runs
		j.ReportWarnings()
	}
	return err
}

// ReportWarnings sums up the warnings of the shard's finished runs, whichever process made them.
func (j *Job) ReportWarnings() {
	for _, count := range j.Tally().Warnings {
		j.options.Warn(count.String())
	}
}

func (j *Job) makeAll(ctx context.Context) error {
	began := time.Now()
	// A pass falls short only if another process beat it to some of a part's runs,
	// so together they always advance.
	for j.Tally().Finished < j.Total() {
		shard := j.options.Shard
		p := &pass{Job: j, began: began, first: shard.Index, stride: max(1, shard.Count), end: j.plan.Runs}
		p.inTurns = j.options.Watched && p.stride == 1 && (!j.options.Trace || p.end <= mostTracedInTurns)
		if err := p.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

// mostTracedInTurns bounds the files of detail whose runs overlap, as a reader has all those open at once.
const mostTracedInTurns = 1000

// RunOne is Run for a single run.
func (j *Job) RunOne(ctx context.Context, runID int64) error {
	return (&pass{Job: j, began: time.Now(), first: runID, stride: 1, end: runID + 1}).run(ctx)
}

// Fail records that a run could not be made, unless it is finished.
func (j *Job) Fail(runID int64, cause error) error {
	point, err := j.plan.Point(runID)
	if err != nil {
		return err
	}
	b := batch{job: j}
	return errors.Join(b.add(outcome{row: j.failed(point, cause)}), b.commit())
}

// A pass goes once through the runs from first to end.
type pass struct {
	*Job
	began              time.Time
	first, stride, end int64
	inTurns            bool // of the brokers, and so not in order of run_id

	taken, made atomic.Int64
	runaway     atomic.Bool
}

func (p *pass) run(parent context.Context) error {
	if p.options.Jobs < 0 || p.options.Timeout < 0 {
		return input.Position{}.Errorf("jobs and timeout must not be negative")
	}
	ctx, stop := context.WithCancelCause(parent)
	defer stop(nil)
	finished := p.Tally().Finished
	jobs := int(min(int64(cmp.Or(p.options.Jobs, runtime.GOMAXPROCS(0))), max(1, p.Total()-finished)))
	// Detail must be in order of run_id within a file, so then each worker has its own.
	var batches []*batch
	for len(batches) == 0 || p.options.Trace && len(batches) < jobs {
		batches = append(batches, &batch{job: p.Job, sorts: p.inTurns})
	}
	var workers sync.WaitGroup
	for i := range jobs {
		workers.Go(func() {
			if err := p.work(ctx, i, batches[i%len(batches)]); err != nil {
				stop(err)
			}
		})
	}
	idle := make(chan struct{})
	go func() { workers.Wait(); close(idle) }()
	if err := p.attend(idle, batches, finished); err != nil {
		stop(err)
		<-idle
	}
	var unsaved error
	for _, b := range batches {
		unsaved = cmp.Or(unsaved, b.commit())
	}
	if err := cmp.Or(unsaved, context.Cause(ctx)); err != nil {
		return err
	} else if p.runaway.Load() {
		return ErrRunaway
	}
	return nil
}

// attend shows progress and commits, until the workers are idle. Commits are
// frequent at first and then rarer, so that a kill -9 loses about a fifth of the
// time spent at most, and a long sweep still has few files.
func (p *pass) attend(idle <-chan struct{}, batches []*batch, finished int64) error {
	tick := time.NewTicker(100 * time.Millisecond)
	defer tick.Stop()
	lastCommit, share := time.Now(), time.Duration(5)
	if p.options.Watched {
		share = 20
	}
	for over := false; ; {
		if p.options.Progress != nil {
			p.options.Progress(min(finished+p.made.Load(), p.Total()), p.Total())
		}
		if over {
			return nil
		}
		if time.Since(lastCommit) > min(max(time.Since(p.began)/share, time.Second), 5*time.Minute) {
			for _, b := range batches {
				if err := b.commit(); err != nil {
					return err
				}
			}
			lastCommit = time.Now()
		}
		select {
		case <-idle:
			over = true
		case <-tick.C:
		}
	}
}
