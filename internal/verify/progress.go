package verify

import (
	"math"
	"slices"
	"sort"
)

// A progress is what the attempts of a task so far have left for the next.
type progress struct {
	saved doubt // the share of its work
	used  doubt // of its walltime
	cost  doubt // of resuming, in seconds at full speed
}

// A progressAfter is the progress after an attempt. No row says whether one that is preempted was moved,
// which keeps all progress, so both readings stand until the next attempt's row decides.
type progressAfter struct {
	stayed, moved progress
	stop          *attempt // the last so far that was preempted, unless the task has been done since
}

// checkProgress checks that each attempt starts from what the earlier ones left, and lasts as long as that makes it.
func (a *audit) checkProgress(t *task) {
	var buffer [2]progressAfter
	after := buffer[:1] // the first so many attempts
	mayStartOver := false
	for i, at := range t.attempts {
		earlier := sort.Search(i, func(k int) bool { return t.attempts[k].finish > at.start })
		// One that is stopped as it starts may be a copy that went with the others of that instant.
		isInstant := at.row.Status == preempted && at.start == at.finish && a.mayBeCopy(at)
		for isInstant && earlier > 0 && t.attempts[earlier-1].finish == at.finish && !after[earlier].admits(at.row.Saved) {
			earlier--
		}
		a.resume(at, after[earlier], mayStartOver)
		kept, worked := a.checkDuration(at)
		now := after[i]
		if earlier == i && !isInstant {
			now.stayed, now.moved = at.resumes, at.resumes
		}
		switch at.row.Status {
		case failed:
			now.stayed.saved, now.moved.saved = now.stayed.saved.atLeast(kept), now.moved.saved.atLeast(kept)
		case preempted:
			now = a.preempt(at, now, kept, worked)
		case done: // a copy goes on from what was saved, and a remake from the beginning
			if mayStartOver = i+1 < len(t.attempts) && a.mayBeCopy(at); !mayStartOver {
				now = progressAfter{}
			}
		}
		after = append(after, now)
	}
}

func (l *progressAfter) admits(saved float64) bool {
	return l.stayed.saved.admits(saved, relativeSlack) || l.moved.saved.admits(saved, relativeSlack)
}

// resume settles what an attempt starts with.
func (a *audit) resume(at *attempt, left progressAfter, mayStartOver bool) {
	if mayStartOver {
		left.stayed.saved.least, left.stayed.used.least = 0, 0
	}
	hasStayed, hasMoved := left.stayed.saved.admits(at.row.Saved, relativeSlack), left.moved.saved.admits(at.row.Saved, relativeSlack)
	switch at.resumes = left.stayed; {
	case hasStayed && hasMoved:
		at.resumes.used = left.stayed.used.or(left.moved.used)
	case hasMoved:
		at.resumes, at.movedFrom = left.moved, left.stop
	case hasStayed:
	case left.stop != nil:
		a.report(Preemption, "%v starts with %v of its work saved, but its preemption at %v had left %v", at, at.row.Saved, left.stop.finish, left.stayed.saved)
	default:
		a.report(Checkpoints, "%v starts with %v of its work saved, but checkpoints had kept %v", at, at.row.Saved, left.stayed.saved.least)
	}
	at.resumes.cost = (doubt{})
	if left.stop != nil {
		at.resumes.cost = a.resumeCost(at, left.stop, mayStartOver)
	}
}

// resumeCost returns what an attempt takes before it works. Only the first to start after a preemption pays.
func (a *audit) resumeCost(at, stop *attempt, mayStartOver bool) doubt {
	cost := doubt{1, 1}.times(a.setup.Disruptions.Preemption.Cost)
	if cost.most == 0 {
		return cost
	}
	if at.row.Status == preempted && at.finish == stop.finish { // it may be a copy that was stopped with that one
		cost.least = 0
	}
	nextStop := math.Inf(1) // a copy that started with this attempt may end after later ones, but not after a preemption
	for _, other := range at.task.attempts[stop.index+1:] {
		switch {
		case other.finish > nextStop:
			return cost
		case other.start < at.start:
			return doubt{}
		case other.start >= at.finish && other.start > at.start:
			if other.row.Status == preempted {
				nextStop = other.finish
			}
		case other != at && other.start == at.start || mayStartOver:
			cost.least = 0
		}
	}
	return cost
}

// preempt returns what is left after an attempt that a broker has stopped, with so much of the work saved and done.
func (a *audit) preempt(at *attempt, before progressAfter, kept, worked doubt) progressAfter {
	ran := doubt{at.finish - at.start, at.finish - at.start}
	for _, other := range slices.Backward(at.task.attempts[:at.index]) { // the task has run for as long as any copy has
		if other.finish < at.finish-ran.most || other.row.Status == preempted && other.finish < at.finish || !a.mayBeCopy(other) {
			break
		}
		ran.most = max(ran.most, at.finish-other.start)
	}
	rounding := clockSlack(at.finish, 0)
	all := progress{saved: before.moved.saved.atLeast(worked), used: before.moved.used.atLeast(at.resumes.used.plus(ran).plus(doubt{-rounding, rounding}))}
	if a.setup.Disruptions.Preemption.LosesProgress {
		return progressAfter{progress{saved: before.stayed.saved.atLeast(kept)}, all, at}
	}
	return progressAfter{all, all, at}
}
