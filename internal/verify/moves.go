package verify

import (
	"slices"
)

// checkMoves checks the transfers of the memory of tasks that a broker has moved while they ran.
func (a *audit) checkMoves() {
	arrived := map[*task][]*transfer{}
	for _, t := range a.transfers {
		if t.Task == nil || t.Job == nil {
			continue
		}
		moved := a.taskNamed[taskName{*t.Job, *t.Task}]
		if moved == nil || t.Producer != nil {
			a.report(Accounting, "%v is the memory of task %q, but has a producer or the job has no such task", t, *t.Task)
			continue
		}
		a.checkMemoryMoved(t, moved)
		if !t.isCancelled() {
			arrived[moved] = append(arrived[moved], t)
		}
	}
	for _, at := range a.attempts {
		if at.movedFrom != nil && at.task.TermsOrNone().Memory > 0 && !a.hasMemory(at, arrived[at.task]) {
			a.report(Preemption, "%v starts with progress that only a move keeps, but its memory has not come from each old host to the new one of that rank", at)
		}
	}
}

func (a *audit) checkMemoryMoved(t *transfer, moved *task) {
	if memory := moved.TermsOrNone().Memory; !t.carries(memory, 0) {
		a.report(Preemption, "%v moves %v bytes, but the memory of %v has %v", t, t.Bytes, moved, memory)
	}
	isSource := func(at *attempt) bool {
		hasResumed := func(next *attempt) bool { return next.finish > at.finish && next.start < t.Start }
		mayBeMovedAgain := t.Start > at.finish && !slices.ContainsFunc(moved.attempts, hasResumed)
		return at.row.Status == preempted && (a.startsWhenDue(t, at.finish) || mayBeMovedAgain) &&
			slices.ContainsFunc(at.shares, func(s share) bool { return &s.host.device == t.src })
	}
	isIntact := func(at *attempt) bool { return isSource(at) && a.hosts[t.src.index].keepsMemory(at.finish, t.Finish) }
	switch {
	case t.src == t.dst || t.dst.isStore || !slices.ContainsFunc(moved.attempts, isSource):
		a.report(Preemption, "%v starts at %v, but %v is not stopped there, to go to another host", t, t.Start, moved)
	case !slices.ContainsFunc(moved.attempts, isIntact):
		a.report(Cutoff, "%v runs until %v, but %v has gone down since the task ran there, and lost its memory", t, t.Finish, t.src)
	case !a.mayBeUp(t.dst, t):
		a.report(Cutoff, "%v runs from %v to %v, but %v is down in that time, and has no memory", t, t.Start, t.Finish, t.dst)
	}
	for _, at := range moved.attempts {
		if at.start < t.Finish && t.Start < at.finish {
			a.report(Preemption, "%v starts at %v, but its memory moves until %v", at, at.start, t.Finish)
		}
	}
}

// keepsMemory reports whether a host is up, or a VM runs, from one time to another. No storage stands in for that.
func (h *host) keepsMemory(from, to float64) bool {
	if h.vm == nil {
		return !h.isDownWithin(from, to)
	}
	return slices.ContainsFunc(h.vm.lives(), func(life interval) bool { return life.start <= from && to <= life.finish })
}

// hasMemory reports whether a task's memory has come to all hosts of an attempt, from one of the copies that were stopped for it.
func (a *audit) hasMemory(at *attempt, arrived []*transfer) bool {
	return slices.ContainsFunc(at.task.attempts, func(old *attempt) bool {
		for rank := range max(len(old.shares), len(at.shares)) {
			src, s := old.shares[rank%len(old.shares)].host, at.shares[rank%len(at.shares)]
			brings := func(t *transfer) bool {
				return t.src == &src.device && t.dst == &s.host.device && t.Start >= old.finish
			}
			if src != s.host && !slices.ContainsFunc(arrived, brings) {
				return false
			}
		}
		return old.row.Status == preempted && old.finish == at.movedFrom.finish
	})
}
