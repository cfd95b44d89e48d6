package engine

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/simulation/internal/catalog"
	"github.com/gridloom/gridloom/traces"
)

// reads returns the attempt's shared files, or nil.
func (a *attempt) reads() *catalog.Reads {
	if a.extras == nil {
		return nil
	}
	return a.extras.reads
}

func (a *attempt) takeReads() (reads *catalog.Reads) {
	if a.extras != nil {
		reads, a.extras.reads = a.extras.reads, nil
	}
	return reads
}

// awaitFiles has an attempt wait for its shared files.
func (s *attempts) awaitFiles(a *attempt) {
	if reads := a.reads(); reads != nil {
		s.graph.Wait(&a.Step, &reads.Step)
	}
}

// arrival estimates when a ready attempt will be dispatched, and have all its data.
func (s *attempts) arrival(a *attempt) float64 {
	at := max(s.mover.Arrival(a.task.Task, a.Lead()), s.dispatcher.releaseTime(a))
	if reads := a.reads(); reads != nil && !reads.Ended() {
		at = max(at, s.run.Now()+s.catalog.ReadTime(a.task.Task, a.Lead()))
	}
	return at
}

// missing names something that has not reached an attempt's host, if there is any.
func (s *attempts) missing(a *attempt) (what string, found bool) {
	if what, found = s.mover.Missing(a.task.Task, a.Lead()); !found && a.reads() != nil {
		return a.reads().Missing()
	}
	return what, found
}

// admitLate takes in the jobs that have waited for their files to be written.
func (l *lifecycle) admitLate(jobs []entities.Job) error {
	for i := range jobs {
		if err := l.admit(&jobs[i], nil); err != nil {
			return err
		}
	}
	l.announce()
	return nil
}

// failForFile ends a task without attempts that reads a file which is lost.
func (l *lifecycle) failForFile(t *task) {
	if !t.State().Ended() {
		l.endUnstarted(t, entities.Failed, traces.CauseFile)
		l.failDescendants(t)
	}
}

// failReaders takes back the attempts that wait for a file which is lost, and fails the tasks that have no other. It
// takes time linear in the tasks in flight.
func (v *recovery) failReaders() {
	for _, j := range v.run.Jobs() {
		for i := range j.NumTasks() {
			if t := v.tasks.of(j.Task(i)); v.lifecycle.catalog.NeedsLostFile(t.Task, nil) {
				v.failReader(t)
			}
		}
	}
}

func (v *recovery) failReader(t *task) {
	var inVain []*attempt
	for a := t.attempts; a != nil; a = a.next {
		if !a.Ended() && !a.cancelled && v.lifecycle.catalog.NeedsLostFile(t.Task, a.reads()) {
			inVain = append(inVain, a)
		}
	}
	slices.SortFunc(inVain, bySerial)
	v.takeBack(inVain, traces.CauseFailure)
	if t.NeedsPlace() {
		v.lifecycle.failForFile(t)
	}
}
