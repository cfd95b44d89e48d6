package verify

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// A fileName is how rows refer to a file that a job stages in.
type fileName struct {
	job  *job
	name string
}

// A stagingTrip is the trip of a file: in to a host for all of a job, or out from a task.
type stagingTrip struct {
	fileName
	to   *device
	from *task
}

// A staging matches transfers with the files that tasks stage.
type staging struct {
	*audit
	inputs  map[fileName][]entities.File
	readers map[fileName]*readerSummary
	outputs map[stagingTrip][]entities.File // that have not been seen to leave
	brought map[stagingTrip][]*transfer
}

// checkStaging checks the transfers of staged files, and returns those of jobs that are left.
func (a *audit) checkStaging() (others []*transfer) {
	s := staging{a, map[fileName][]entities.File{}, map[fileName]*readerSummary{}, map[stagingTrip][]entities.File{}, map[stagingTrip][]*transfer{}}
	readers := map[fileName][]*task{}
	for t := range a.allTasks {
		for _, file := range t.TermsOrNone().StageIn {
			key := fileName{t.job, file.Name}
			readers[key] = append(readers[key], t)
			if !slices.Contains(s.inputs[key], file) {
				s.inputs[key] = append(s.inputs[key], file)
			}
		}
		for _, file := range a.stagedOut(t) {
			key := s.departure(t, file.Name, file.Home)
			s.outputs[key] = append(s.outputs[key], file)
		}
	}
	for key, tasks := range readers {
		s.readers[key] = a.summariseReaders(tasks)
	}
	for _, t := range a.transfers {
		switch {
		case t.Job == nil || t.Task != nil || t.File != nil:
		case t.Producer == nil:
			s.checkIn(t)
		case !s.checkOut(t):
			others = append(others, t)
		}
	}
	for t := range a.allTasks {
		s.checkArrived(t)
		s.checkLeft(t)
	}
	return others
}

func (s staging) departure(t *task, name, home string) stagingTrip {
	return stagingTrip{fileName{t.job, name}, s.deviceNamed[home], t}
}

func (s staging) hasSize(t *transfer, file entities.File) bool {
	return t.carries(file.Bytes*s.setup.Noise.OfFile(*t.Job, file.Name), 0)
}

func (s staging) checkIn(t *transfer) {
	key := stagingTrip{fileName: fileName{t.job, t.Transfer.Transfer}, to: t.dst}
	isFile := func(file entities.File) bool { return file.Home == t.Src && s.hasSize(t, file) }
	switch earlier := s.brought[key]; {
	case !slices.ContainsFunc(s.inputs[key.fileName], isFile) || t.dst.isStore:
		s.report(Staging, "%v moves %v bytes, but the job stages no such file in", t, t.Bytes)
		return
	case earlier != nil && s.mayBeLostAt(t.dst, earlier[len(earlier)-1].Finish) > t.Start:
		s.report(Staging, "%v at %v is not the only one to bring that file there", t, t.Start)
	case t.Start < t.job.arrival():
		s.report(Staging, "%v starts at %v, before its job arrives at %v", t, t.Start, t.job.arrival())
	}
	s.checkWanted(t, s.readers[key.fileName])
	if !t.isCancelled() {
		s.brought[key] = append(s.brought[key], t)
	}
}

// checkOut reports whether the transfer takes a file to its home.
func (s staging) checkOut(t *transfer) bool {
	producer := s.taskNamed[taskName{*t.Job, *t.Producer}]
	if producer == nil {
		return false
	}
	key := s.departure(producer, t.Transfer.Transfer, t.Dst)
	i := slices.IndexFunc(s.outputs[key], func(file entities.File) bool {
		if slices.Contains(producer.TermsOrNone().StageOut, file) {
			return s.hasSize(t, file)
		}
		return t.carries(file.Bytes, 0) // a shared file has no noise
	})
	if i < 0 {
		return false
	}
	t.goesHome = true
	if !t.isCancelled() || t.isUnfinished() {
		s.outputs[key] = slices.Delete(s.outputs[key], i, i+1)
	} else {
		s.checkCutByFailure(t)
	}
	isPrompt := producer.isFirstDone(func(at *attempt) bool { return at.finish == t.Start && &at.lead().device == t.src })
	if !isPrompt && (!s.holdsOutputs(t.src, producer, t.Start) || !s.mayBeHeldUp(producer, t.dst, t.Start)) {
		s.report(Staging, "%v starts at %v, which is not when and where %v is first done", t, t.Start, producer)
	}
	if lease := leaseLeftBehind(t, producer); lease != nil && isPrompt {
		s.checkOutlasts(lease, t)
	}
	return true
}

// mayBeHeldUp reports whether a failure may have kept a file from going home, between its task's end and a time.
func (s staging) mayBeHeldUp(t *task, home *device, time float64) bool {
	return s.mayBeCutOff(&t.settled.lead().device, t.settled.finish, time) || s.mayBeCutOff(home, t.settled.finish, time)
}

// isFirstDone reports whether a copy that is done no later than any other passes the test.
func (t *task) isFirstDone(test func(*attempt) bool) bool {
	return slices.ContainsFunc(t.attempts, func(at *attempt) bool {
		return at.row.Status == done && at.finish == t.settled.finish && test(at)
	})
}

func (at *attempt) isAtHome(file entities.File) bool {
	return at.lead().Name == file.Home && at.lead().freeInside
}

func (s staging) checkArrived(t *task) {
	for _, file := range t.TermsOrNone().StageIn {
		for _, at := range t.attempts {
			var arrivals []float64
			for _, brought := range s.brought[stagingTrip{fileName: fileName{t.job, file.Name}, to: &at.lead().device}] {
				arrivals = append(arrivals, brought.Finish)
			}
			if !at.isAtHome(file) {
				s.checkArrival(Staging, at, arrivals, func() string { return fmt.Sprintf("file %q", file.Name) })
			}
		}
	}
}

func (s staging) checkLeft(t *task) {
	for _, file := range s.stagedOut(t) {
		key := s.departure(t, file.Name, file.Home)
		isHome := func(at *attempt) bool { return at.row.Status == done && at.isAtHome(file) }
		if !slices.Contains(s.outputs[key], file) || !t.isDone() || t.isFirstDone(isHome) || s.isGivenUp(t) || s.isLostOnItsWay(t, file.Name, file.Home) {
			continue
		}
		if !s.stopped && !slices.ContainsFunc(t.attempts, isHome) || !s.mayBeHeldUp(t, key.to, s.end) {
			s.report(Staging, "%v is done, but its file %q never leaves for %q", t, file.Name, file.Home)
		}
	}
}
