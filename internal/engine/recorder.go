package engine

import (
	"errors"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/internal/compute"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/traces"
)

// recorder keeps the sums behind a run's metrics, and has its rows written.
type recorder struct {
	*world
	rows                   *rows // nil without a sink
	bounds                 bounds
	metered, priced, rated int            // devices with power, and of those with a price, and with a carbon intensity
	tabs                   map[*run][]tab // by share, if its job has a budget or any host is leased
	cut                    map[*task]span // the last attempt of tasks that have not ended, if that was cut short
	cloud                  cloudBooks
	metrics                traces.Metrics
	ended                  int // tasks and traffic

	begun              bool
	firstSubmit        float64
	plannedFinish      float64
	planned, unplanned bool // there are placements with, and without, expected times

	started                               int
	waits, maxWait, turnarounds, slowdown float64
	deadlines, deadlinesMissed            int64
	losses                                map[string]loss // by cause
	misfits                               []misfit
	unmetered                             []string // hosts that have worked
	budgets, budgetsExceeded              int64
}

// slowdownFloor is the run time, in seconds, below which a task's slowdown is
// taken as if it had run that long (Feitelson and Rudolph, 1998).
const slowdownFloor = 10

func (r *recorder) init(w *world, config Config) {
	r.world, r.losses, r.tabs, r.cut = w, map[string]loss{}, map[*run][]tab{}, map[*task]span{}
	r.bounds.init(w.board)
	r.cloud.init(w)
	if config.Sink != nil {
		r.rows = &rows{world: w, sink: config.Sink, runID: config.RunID}
		w.ledger.OnSpan, w.machines.OnStay = r.rows.power, r.rows.pstate
	}
}

func (r *recorder) arrival() {
	if !r.begun {
		r.begun, r.firstSubmit = true, r.kernel.Now()
		r.ledger.Begin(r.firstSubmit)
		r.switches.begin()
	}
}

func (r *recorder) job(j *job) {
	if r.metrics.Tasks += int64(len(j.tasks)); !j.ofBroker {
		r.bounds.add(j)
	}
}

func (r *recorder) submitted(s board.Submission) {
	if s.Replaces != nil {
		r.metrics.Tasks--
	}
	if r.rows != nil {
		r.rows.submitted(s)
	}
}

func (r *recorder) placed(p *board.Placement) {
	if p.Booking != nil && p.Booking.Timed {
		_, stageOut := r.board.StagingTimes(p.Task, p.Lead())
		r.planned, r.plannedFinish = true, max(r.plannedFinish, p.Booking.Finish+stageOut)
		r.unplanned = r.unplanned || math.IsInf(stageOut, 1) // its outputs have no route home from there
	} else {
		r.unplanned = true
	}
}

func (r *recorder) attempt(run *run, outcome compute.Outcome, settles bool) {
	t, start, now := run.task, outcome.Start, r.kernel.Now()
	state, cause := entities.Done, ""
	if outcome.Killed {
		state, cause = entities.Killed, traces.CauseWalltime
	} else if outcome.Aborted {
		state, cause = entities.Failed, r.recovery.cause
		r.metrics.AttemptsFailed++
	}
	if r.rows != nil {
		r.rows.attempt(run, state, cause, outcome)
	}
	if len(r.tabs) > 0 {
		r.charge(run)
	}
	if settles {
		r.addToMeans(t, span{start, now})
		r.count(t, cause)
	} else if outcome.Aborted && !t.State.Ended() {
		r.cut[t] = span{start, now}
	}
}

type span struct{ start, finish float64 }

func (r *recorder) addToMeans(t *task, attempt span) {
	start, now := attempt.start, attempt.finish
	wait := start - t.ReadyAt
	r.started++
	r.waits, r.maxWait = r.waits+wait, max(r.maxWait, wait)
	r.turnarounds += now - t.Spec.Submit
	r.slowdown += max(1, (now-t.ReadyAt)/max(now-start, slowdownFloor))
}

func (r *recorder) unstarted(t *task, cause string) {
	if r.rows != nil {
		r.rows.unstarted(t, cause)
	}
	if cause == traces.CauseNoFit {
		r.misfit(t)
	}
	if cut, was := r.cut[t]; was {
		r.addToMeans(t, cut)
	}
	r.count(t, cause)
}

// count notes the end of a task, which is done if there is no cause.
func (r *recorder) count(t *task, cause string) {
	r.ended++
	if len(r.cut) > 0 {
		delete(r.cut, t)
	}
	if cause == "" {
		r.metrics.TasksDone++
	} else {
		lost := r.losses[cause]
		lost.add(t.Spec.Name)
		r.losses[cause] = lost
	}
	if deadline := t.Spec.TermsOrNone().Deadline; deadline > 0 {
		const rounding = 1 + 1e-12
		if r.deadlines++; cause != "" || r.kernel.Now() > deadline*rounding {
			r.deadlinesMissed++
		}
	}
}

func (r *recorder) traffic(t *traffic, route []network.Hop) {
	r.ended++
	if r.rows != nil {
		r.rows.traffic(t, route)
	}
}

func (r *recorder) transfer(bytes, start float64) {
	r.metrics.BytesMoved += bytes
	r.metrics.TransferTime += r.kernel.Now() - start
}

func (r *recorder) close() Result {
	m := &r.metrics
	r.vms.close()
	if m.Events = int64(r.kernel.Events()); r.begun {
		m.Makespan = r.ledger.Horizon() - r.firstSubmit
	}
	if r.planned && !r.unplanned {
		m.PlannedMakespan = new(r.plannedFinish - r.firstSubmit)
	}
	if m.Tasks > 0 && m.TasksDone == m.Tasks {
		m.LowerBound = new(r.bounds.lowest(r.firstSubmit))
		m.SLR, m.Speedup = ratio(m.Makespan, r.bounds.path), ratio(r.bounds.serial(), m.Makespan)
		m.Efficiency = ratio(r.bounds.serial(), float64(r.bounds.allCores)*m.Makespan)
	}
	if n := float64(r.started); n > 0 {
		m.MeanWait, m.MaxWait = new(r.waits/n), new(r.maxWait)
		m.MeanTurnaround, m.MeanBoundedSlowdown = new(r.turnarounds/n), new(r.slowdown/n)
	}
	if r.deadlines > 0 {
		m.DeadlinesMissed = new(r.deadlinesMissed)
	}
	r.failures.close()
	r.closeHosts()
	if r.budgets > 0 {
		m.BudgetsExceeded = new(r.budgetsExceeded)
	}
	r.closeStores()
	r.cloud.close(m)
	for _, sum := range []*float64{&m.BytesMoved, &m.TransferTime, m.Cost, m.Energy, m.EnergyCost, m.Carbon, m.MeanTurnaround, m.LowerBound} {
		if sum != nil && math.IsInf(*sum, 0) {
			r.fail(errors.New("a total of the run is beyond the largest number there is"))
		}
	}
	return Result{Metrics: *m, Warnings: r.warnings()}
}
