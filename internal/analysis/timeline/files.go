package timeline

import (
	"slices"

	"github.com/gridloom/gridloom/entities"
)

// passesFile reports whether e wrote or brought a shared file that a waited for. They need not be of one job.
func (w *walk) passesFile(e, a *Activity) bool {
	switch {
	case a.kind == Transfer && a.move.isShared && e.kind == Transfer && e.name == a.name && e.move.dst == a.move.src:
		return e.move.isShared || e.move.producer != 0
	case w.reader == nil:
		return false
	case e.kind == Transfer && e.move.isShared:
		return a.kind != Transfer && w.needs.reads(w.text(e.name)) && w.arrivesAt(e, a)
	case e.job == w.reader.job || e.Finish != w.reader.Ready || e.kind.leavesWork():
		return false
	case e.kind == Transfer: // the whole job has waited for a file to be written
		return slices.Contains(w.needsOf(TaskKey{e.job, e.move.producer}).terms().Writes, w.text(e.name)) && w.needs.awaits(w.text(e.name))
	default:
		return slices.ContainsFunc(w.needsOf(e.key()).terms().Writes, w.needs.awaits)
	}
}

// arrivesAt reports whether a transfer ends at an attempt's lead, or at a host that has carried that VM.
func (l *Log) arrivesAt(transfer, a *Activity) bool {
	lead := l.lead(a)
	return transfer.move.dst == lead || a.Lead() >= 0 && l.Hosts[a.Lead()].vm && slices.ContainsFunc(l.Stays, func(stay *Activity) bool {
		return stay.name == lead && l.lead(stay) == transfer.move.dst
	})
}

// askerOf returns the first attempt that can have asked for the transfer of a shared file, or nil.
func (w *walk) askerOf(transfer *Activity) *Activity {
	if w.byJob == nil {
		w.byJob = map[Name][]*Activity{}
		for _, a := range w.attempts {
			w.byJob[a.job] = append(w.byJob[a.job], a)
		}
	}
	for _, a := range w.byJob[transfer.job] {
		if a.submit <= transfer.Start && transfer.Start <= a.Start && w.needsOf(a.key()).reads(w.text(transfer.name)) {
			return a
		}
	}
	return nil
}

// terms returns the task's, as far as they concern files.
func (n needs) terms() *entities.Terms {
	if n.job == nil {
		return new(entities.Terms)
	}
	return n.job.Tasks()[n.task].TermsOrNone()
}

func (n needs) reads(file string) bool { return !n.known || slices.Contains(n.terms().Reads, file) }

// awaits reports whether any task of the job reads a file.
func (n needs) awaits(file string) bool {
	return n.job != nil && slices.ContainsFunc(n.job.Tasks(), func(t entities.Task) bool { return slices.Contains(t.TermsOrNone().Reads, file) })
}
