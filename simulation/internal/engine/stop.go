package engine

import (
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/traces"
)

// isToBeStopped reports whether the run has a time limit, and anything has yet to arrive or to end that would make it longer.
func (e *Engine) isToBeStopped() bool {
	return !math.IsInf(e.until, 1) && (e.anyLeft() || e.graph.Open() > 0 || e.traffic.AnyLeft() || e.vms.AnyUnderWay())
}

// stop cuts the run off at its time limit. Nothing happens after that, so the parts only tell what they have left.
// It returns why that would never have ended, if the run is at a halt.
func (e *Engine) stop() (stuck error) {
	e.kernel.RunUntil(e.until)
	if !e.meter.Begun() {
		return nil
	}
	if e.kernel.Pending() == 0 && !e.calendar.AnyHope() && (e.lifecycle.anyOpen() || e.catalog.AnyHeld() || e.graph.Open() > 0 || e.watchdog.transfers.AnyStuck()) {
		stuck = e.watchdog.stuck()
	}
	e.meter.Reach(e.until)
	e.traffic.Stop()
	e.lifecycle.attempts.stopAll()
	for _, job := range e.catalog.TakeHeld() { // they have been submitted, and must not go uncounted
		if err := e.lifecycle.admit(&job, nil); err != nil {
			e.Fail(err)
		}
	}
	e.lifecycle.stopAll()
	e.vms.Stop()
	return stuck
}

func (s *attempts) stopAll() {
	hosts := make([]int, s.run.NumHosts())
	for i := range hosts {
		hosts[i] = i
	}
	for _, a := range s.on(hosts) {
		if a.isRunning() {
			s.tell(a, s.machines.Abort(a.execution), entities.Unfinished, traces.CauseUntil, false)
		}
		if reads := a.takeReads(); reads != nil {
			reads.Release()
		}
	}
}

// stopAll follows that of the attempts, which still look as if they ran.
func (l *lifecycle) stopAll() {
	now := l.run.Now()
	for _, j := range l.run.Jobs() {
		for i := range j.NumTasks() {
			if t := l.tasks.of(j.Task(i)); !t.State().Ended() && l.observer.TaskEnded != nil {
				l.observer.TaskEnded(events.TaskEnded{
					Task: t.Event(), Time: now, Deadline: t.Terms().Deadline, State: entities.Unfinished, Cause: traces.CauseUntil,
					Again: t.WasDone(), ByAttempt: t.hasRunningAttempt(), Saved: t.Saved(),
				})
			}
		}
		if !j.Ended() && l.observer.JobEnded != nil {
			l.observer.JobEnded(events.JobEnded{Job: j.Event(), Time: now, State: entities.Unfinished})
		}
	}
}

func (t *task) hasRunningAttempt() bool {
	for a := t.attempts; a != nil; a = a.next {
		if a.isRunning() {
			return true
		}
	}
	return false
}
