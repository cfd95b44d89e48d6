package sweep

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gridloom/gridloom/internal/sweep/store"
	"github.com/gridloom/gridloom/traces"
)

// Limits on what waits in memory.
const (
	mostRunsInBatch = 10_000
	mostRowsHeld    = 100_000
)

// A batch gathers finished runs into a part.
type batch struct {
	job   *Job
	sorts bool // its runs come in any order, so their detail waits until it is committed

	mu          sync.Mutex
	part        *store.Part // or nil
	waiting     []outcome
	rowsWaiting int
}

func (b *batch) add(o outcome) error {
	if o.detail != nil && o.detail.part != nil {
		o.detail.part.Add(o.row, o.groups)
		return b.job.Commit(o.detail.part)
	}
	full, err := b.append(o)
	if full {
		return b.commit()
	}
	return err
}

func (b *batch) append(o outcome) (full bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.sorts && o.detail != nil {
		b.waiting, b.rowsWaiting = append(b.waiting, o), b.rowsWaiting+o.detail.rows
		return b.rowsWaiting >= mostRowsHeld, nil
	}
	return b.write(o)
}

func (b *batch) write(o outcome) (full bool, err error) {
	if b.part == nil {
		if b.part, err = b.job.NewPart(); err != nil {
			return false, err
		}
	}
	if o.detail != nil {
		if err := o.detail.held.CopyTo(b.part.Sink()); err != nil {
			b.part.Discard() // it has half a run
			b.part = nil
			return false, err
		}
	}
	b.part.Add(o.row, o.groups)
	return len(b.part.Runs()) >= mostRunsInBatch || len(b.part.Groups()) >= mostRowsHeld, nil
}

func (b *batch) commit() error {
	part, err := b.take()
	if part == nil {
		return err
	}
	return b.job.Commit(part)
}

// take empties the batch. Without runs, it has no part.
func (b *batch) take() (*store.Part, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	waiting := b.waiting
	b.waiting, b.rowsWaiting = nil, 0
	slices.SortFunc(waiting, func(x, y outcome) int { return cmp.Compare(x.row.RunID, y.row.RunID) })
	for _, o := range waiting {
		if _, err := b.write(o); err != nil {
			return nil, err
		}
	}
	part := b.part
	b.part = nil
	return part, nil
}

// A recording keeps one run's detail apart until the run has ended, since rows
// cannot be taken back out of a file. A small run's stays in memory, and a large
// one's streams into a part of its own.
type recording struct {
	job  *Job
	held traces.Detail
	rows int
	part *store.Part
	err  error // the disk's, which is not the run's fault
}

func (r *recording) sink() *traces.Sink {
	memory := r.held.SinkWithDecisions()
	target := func() *traces.Sink {
		if r.rows++; r.rows == mostRowsHeld {
			if r.part, r.err = r.job.NewPart(); r.err == nil {
				r.err = r.held.CopyTo(r.part.Sink())
			}
			r.held = traces.Detail{}
		}
		if r.part != nil {
			return r.part.Sink()
		}
		return memory
	}
	note := func(err error) error {
		r.err = cmp.Or(r.err, err)
		return r.err
	}
	sink := &traces.Sink{
		Job:       func(row traces.Job) error { return note(target().Job(row)) },
		Task:      func(row traces.Task) error { return note(target().Task(row)) },
		Transfer:  func(row traces.Transfer) error { return note(target().Transfer(row)) },
		Power:     func(row traces.Power) error { return note(target().Power(row)) },
		PState:    func(row traces.PState) error { return note(target().PState(row)) },
		Outage:    func(row traces.Outage) error { return note(target().Outage(row)) },
		Store:     func(row traces.Store) error { return note(target().Store(row)) },
		Submitted: func(row traces.Submitted) error { return note(target().Submitted(row)) },
		VM:        func(row traces.VM) error { return note(target().VM(row)) },
		Replica:   func(row traces.Replica) error { return note(target().Replica(row)) },
		Read:      func(row traces.Read) error { return note(target().Read(row)) },
		Sale:      func(row traces.Sale) error { return note(target().Sale(row)) },
		Site:      func(row traces.Site) error { return note(target().Site(row)) },
		Host:      func(row traces.Host) error { return note(target().Host(row)) },
	}
	if r.job.options.Decisions {
		sink.Decision = func(row traces.Decision) error { return note(target().Decision(row)) }
	}
	return sink
}

func (r *recording) discard() {
	if r.part != nil {
		r.part.Discard()
	}
}
