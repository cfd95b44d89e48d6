package record

import (
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/traces"
)

// taskSums are the sums behind the figures of tasks.
type taskSums struct {
	run    *state.Run
	jobs   *jobSums
	bounds bounds

	tasks, done, preemptions, attemptsFailed int64
	deadlines, deadlinesMissed               int64

	started                               int
	waits, maxWait, turnarounds, slowdown float64
	cut                                   map[int]decisions.Span // by slot: the last attempt of a task that has not ended, if that was cut short

	plannedFinish      float64
	planned, unplanned bool // there are placements with, and without, expected times

	losses   map[string]tally // by cause
	rejected rejections
}

// slowdownFloor is the run time, in seconds, below which a task's slowdown is
// taken as if it had run that long (Feitelson and Rudolph, 1998).
const slowdownFloor = 10

func newTaskSums(run *state.Run, jobs *jobSums) taskSums {
	return taskSums{run: run, jobs: jobs, bounds: newBounds(run), cut: map[int]decisions.Span{}, losses: map[string]tally{}}
}

func (s *taskSums) observer() events.Observer {
	return events.Observer{TaskPlaced: s.placed, AttemptEnded: s.attemptEnded, TaskEnded: s.taskEnded}
}

func (s *taskSums) stateOf(t events.Task) *state.Task { return s.run.TaskAt(t.Job.Slot, t.Index) }

// jobArrived returns the least time that a job of the workload needs.
func (s *taskSums) jobArrived(e *events.JobArrived) (least float64) {
	s.tasks += int64(len(e.Factors))
	if !e.OfBroker {
		return s.bounds.add(e)
	} else if e.Replaces != nil {
		s.tasks--
	}
	return 0
}

func (s *taskSums) placed(e events.TaskPlaced) {
	if e.Planned == nil {
		s.unplanned = true
		return
	}
	stageOut := s.run.StageOutTime(s.stateOf(e.Task), e.Shares[0].Host)
	s.planned, s.plannedFinish = true, max(s.plannedFinish, e.Planned.Finish+stageOut)
	s.unplanned = s.unplanned || math.IsInf(stageOut, 1) // its outputs have no route home from there
}

func (s *taskSums) attemptEnded(e events.AttemptEnded) {
	ran, wasCut := decisions.Span{Start: e.Start, Finish: e.Finish}, e.State == entities.Failed
	if e.Ran > 0 { // that was no wait
		ran.Start = max(e.Ready, ran.Start-e.Ran)
	}
	if e.Preempted {
		s.preemptions++
	} else if wasCut {
		s.attemptsFailed++
	}
	switch {
	case e.Again: // it has been counted
	case e.State == entities.Unfinished || !s.jobs.isWarm(e.Job):
	case e.Last:
		s.addToMeans(e.Submit, e.Ready, ran)
	case wasCut && !s.stateOf(e.Task).State().Ended():
		s.cut[e.Slot] = ran
	}
}

func (s *taskSums) addToMeans(submit, ready float64, ran decisions.Span) {
	wait := ran.Start - ready
	s.started++
	s.waits, s.maxWait = s.waits+wait, max(s.maxWait, wait)
	s.turnarounds += ran.Finish - submit
	s.slowdown += max(1, (ran.Finish-ready)/max(ran.Finish-ran.Start, slowdownFloor))
}

func (s *taskSums) taskEnded(e events.TaskEnded) {
	if e.Again {
		return
	}
	if len(s.cut) > 0 {
		if ran, wasCut := s.cut[e.Slot]; wasCut && !e.ByAttempt && e.State != entities.Unfinished {
			s.addToMeans(e.Spec().Submit, s.stateOf(e.Task).ReadyAt(), ran)
		}
		delete(s.cut, e.Slot)
	}
	switch e.Cause {
	case "":
		s.done++
	case traces.CauseUntil:
	case traces.CauseNoFit:
		s.rejected.add(e.Spec().Name, "", s.run.WhyUnfit(s.stateOf(e.Task)))
	case traces.CauseBroker:
		s.rejected.add(e.Spec().Name, ", declined by the broker", s.stateOf(e.Task).Declined())
	default:
		lost := s.losses[e.Cause]
		lost.add(e.Spec().Name)
		s.losses[e.Cause] = lost
	}
	if e.Deadline > 0 {
		s.deadlines++
		mayYetBeMet := e.State == entities.Unfinished && e.Deadline > e.Time
		if e.Cause != "" && !mayYetBeMet || isLate(e.Time, e.Deadline) {
			s.deadlinesMissed++
		}
	}
}

func isLate(time, deadline float64) bool {
	const rounding = 1 + 1e-12
	return time > deadline*rounding
}

func (s *taskSums) close(m *traces.Metrics, run events.RunEnded) {
	m.Tasks, m.TasksDone, m.AttemptsFailed, m.Preemptions = s.tasks, s.done, s.attemptsFailed, new(s.preemptions)
	if s.planned && !s.unplanned && !s.run.AnyTakenBack() && !s.run.AnyPassing() { // or the planned times were not to hold
		m.PlannedMakespan = new(s.plannedFinish - run.Start)
	}
	if s.tasks > 0 && s.done == s.tasks && !run.Stopped {
		serial := s.bounds.serial()
		m.LowerBound, m.SLR = new(s.bounds.lowest(run.Start)), ratio(m.Makespan, s.bounds.path)
		m.Speedup, m.Efficiency = ratio(serial, m.Makespan), ratio(serial, float64(s.bounds.allCores)*m.Makespan)
	}
	if n := float64(s.started); n > 0 {
		m.MeanWait, m.MaxWait = new(s.waits/n), new(s.maxWait)
		m.MeanTurnaround, m.MeanBoundedSlowdown = new(s.turnarounds/n), new(s.slowdown/n)
	}
	if s.deadlines > 0 {
		m.DeadlinesMissed = new(s.deadlinesMissed)
	}
}

func (s *taskSums) warn(w *warnings) {
	w.ofRejections(traces.WarningRejected, s.rejected, s.tasks, "tasks")
	for _, loss := range [...]struct {
		cause string
		kind  traces.WarningKind
		what  string
	}{
		{traces.CauseWalltime, traces.WarningKilled, "killed, over the walltime"},
		{traces.CauseFailure, traces.WarningFailed, "failed, out of retries"},
		{traces.CauseFile, traces.WarningFailed, "failed, as a file that they read is lost or was never written"},
		{traces.CauseParent, traces.WarningFailed, "failed, after a parent that was not done"},
	} {
		if lost := s.losses[loss.cause]; lost.count > 0 {
			w.add(loss.kind, "%d of %d tasks %s; the first is %q", lost.count, s.tasks, loss.what, lost.first)
		}
	}
}
