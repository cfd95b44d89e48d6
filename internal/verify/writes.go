package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// stagedOut returns the files that a task sends home: its own, and each that it writes once for each master copy.
func (a *audit) stagedOut(t *task) []entities.File {
	files := slices.Clip(t.TermsOrNone().StageOut)
	for _, f := range a.filesNamed(t.TermsOrNone().Writes) {
		for _, home := range f.At {
			files = append(files, entities.File{Name: f.Name, Bytes: f.Bytes, Home: home})
		}
	}
	return files
}

// firstWhole returns when the file's first master copy is whole, or +Inf.
func (f *sharedFile) firstWhole() float64 {
	first := math.Inf(1)
	for _, p := range f.places {
		if master := f.masterOn(p.device); master != nil {
			first = min(first, master.ready)
		}
	}
	return first
}

// awaitedUntil returns when it is known whether a file will be written, or +Inf.
func (f *sharedFile) awaitedUntil() (time float64) {
	if f.hasExisted() {
		return f.firstWhole()
	}
	for _, p := range f.places {
		if master := f.masterOn(p.device); master != nil {
			time = max(time, master.until())
		}
	}
	return time
}

// findArrivals finds until when each job waits for files to be written.
func (a *audit) findArrivals() {
	awaited := map[*sharedFile]float64{}
	for i := range a.files {
		if f := &a.files[i]; f.Written {
			awaited[f] = f.awaitedUntil()
		}
	}
	if len(awaited) == 0 {
		return
	}
	for t := range a.allTasks {
		for _, f := range a.filesNamed(t.TermsOrNone().Reads) {
			t.job.heldUntil = max(t.job.heldUntil, awaited[f])
		}
	}
}

// checkMastersWritten checks that a written file's master copies are whole just when it arrives.
func (a *audit) checkMastersWritten() {
	writers, arrivals := map[*sharedFile]*task{}, map[*place][]float64{}
	for t := range a.allTasks {
		for _, f := range a.filesNamed(t.TermsOrNone().Writes) {
			writers[f] = t
		}
	}
	for _, t := range a.transfers {
		if f := a.fileNamed[t.Transfer.Transfer]; t.goesHome && !t.isCancelled() && writers[f] == a.taskNamed[taskName{*t.Job, *t.Producer}] {
			arrivals[f.at[t.dst]] = append(arrivals[f.at[t.dst]], t.Finish)
		}
	}
	for _, c := range a.replicas {
		if c.isMaster() && c.file.Written {
			a.checkMasterWritten(c, writers[c.file], arrivals[c.place])
		}
	}
}

func (a *audit) checkMasterWritten(c *fileCopy, writer *task, arrivals []float64) {
	isDone := writer != nil && writer.isDone()
	isMadeThere := isDone && slices.ContainsFunc(writer.attempts, func(at *attempt) bool {
		return at.row.Status == done && &at.lead().device == c.device && at.lead().freeInside &&
			(at.finish == c.ready || at.finish < c.ready && a.mayBeCutOff(&writer.settled.lead().device, writer.settled.finish, c.ready))
	})
	switch {
	case isAmount(c.ready) && !isMadeThere && !slices.Contains(arrivals, c.ready):
		a.report(Replicas, "%v is whole at %v, but its writer has not brought it there then", c, c.ready)
	case isAmount(c.ready):
	case len(arrivals) > 0:
		a.report(Replicas, "%v is never whole, but its writer brings it there at %v", c, arrivals[0])
	case isDone && a.isLostOnItsWay(writer, c.File, c.At):
	case c.Status == traces.ReplicaCancelled && (writer == nil || writer.isLeft() || isDone && !a.mayHaveLostOutputs(writer)):
		a.report(Replicas, "%v is cancelled at %v, but its writer has not failed", c, c.Finish)
	}
}

// isLostOnItsWay reports whether a master copy is cancelled just as the last of its file goes: the
// writer's own, or a whole copy that others could read.
func (a *audit) isLostOnItsWay(writer *task, name, home string) bool {
	if !slices.Contains(writer.TermsOrNone().Writes, name) {
		return false
	}
	f := a.fileNamed[name]
	master := f.masterOn(a.deviceNamed[home])
	if master == nil || master.Status != traces.ReplicaCancelled || f.firstWhole() > master.Finish {
		return false
	}
	isLast := false
	for _, at := range writer.attempts {
		if d := &at.lead().device; at.row.Status == done && at.finish <= master.Finish {
			if at.finish < master.Finish && a.mayBeLostAt(d, at.finish) > master.Finish {
				return false
			}
			isLast = isLast || a.mayBeLostAt(d, master.Finish) == master.Finish
		}
	}
	for _, p := range f.places {
		if c := p.lastCopy(); c != nil && isAmount(c.ready) && !a.isRented(p.device) {
			if c.until() > master.Finish {
				return false
			}
			isLast = isLast || c.Status == traces.ReplicaLost && c.Finish == master.Finish
		}
	}
	return isLast
}

// extendSpanToLosses has the run last until a file is lost for whose other master copies its writer's job has waited.
func (a *audit) extendSpanToLosses(rows []traces.Replica) {
	existed := map[string]bool{}
	for i := range rows {
		if rows[i].Ready != nil {
			existed[rows[i].File] = true
		}
	}
	for i := range rows {
		if row := &rows[i]; row.Origin == traces.OriginMaster && row.Status == traces.ReplicaCancelled && existed[row.File] {
			a.end = max(a.end, row.Finish)
		}
	}
}
