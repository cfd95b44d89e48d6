package record

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/base/pool"
	"github.com/gridloom/gridloom/traces"
)

// jobRows writes the jobs table. Where hosts have prices, a row waits in its job's account until nothing more can be charged.
type jobRows struct {
	runID  int64
	sums   *jobSums
	costs  *costs
	write  func(traces.Job)
	starts pool.Table[float64] // by slot; negative until there is one
}

func (t *jobRows) observer() events.Observer {
	return events.Observer{JobArrived: t.arrived, AttemptStarted: t.started, JobEnded: t.ended}
}

func (t *jobRows) arrived(e events.JobArrived) { *t.starts.Grow(e.Slot) = -1 }

func (t *jobRows) started(e events.Attempt) {
	if start := t.starts.At(e.Job.Slot); *start < 0 {
		*start = e.Start
	}
}

func (t *jobRows) ended(e events.JobEnded) {
	book := t.sums.books.At(e.Slot)
	if book.ofBroker {
		return
	}
	user, _ := termsOf(e.Spec)
	row := traces.Job{
		RunID: t.runID, Job: e.Spec.Name(), Kind: orNull(e.Spec.Kind()), User: orNull(user), Submit: book.submit, Status: e.State.String(),
		Deadline: orNull(book.deadline), Warmup: !t.sums.isWarm(e.Job),
	}
	slowdown, hasSlowdown := book.slowdown(e.Time)
	figures := &[...]float64{*t.starts.At(e.Slot), e.Time, e.Time - book.submit, slowdown}
	if figures[0] >= 0 {
		row.Start = &figures[0]
	}
	if e.State != entities.Unfinished {
		row.Finish = &figures[1]
	}
	if e.State == entities.Done {
		row.ResponseTime = &figures[2]
		if hasSlowdown {
			row.Slowdown = &figures[3]
		}
	}
	if wait, known := e.Spec.RecordedWait(); known {
		row.RecordedWait = new(wait)
	}
	if met, known := book.meetsDeadline(&e); known {
		row.DeadlineMet = new(met)
	}
	if account := t.costs.accountAt(e.Slot); account != nil {
		account.settle = t.writeAt(row)
	} else {
		t.write(row)
	}
}

func (t *jobRows) writeAt(row traces.Job) func(cost float64) {
	return func(cost float64) {
		row.Cost = &cost
		t.write(row)
	}
}
