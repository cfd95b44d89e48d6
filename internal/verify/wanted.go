package verify

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/traces"
)

// A readerSummary is what the rows say of the tasks that read a datum or a file.
type readerSummary struct {
	lastStart map[*device]float64 // of an attempt that the host leads
	anyStart  float64             // the last of those; negative if there is none
	lastEnd   float64             // by when all that never ran to an end had failed or been rejected; negative if there is none
	anyRan    bool                // one has a last row that is an attempt
	anyWide   bool
	anyServed bool // one has had the datum from a store, as of the transfer that is being checked
}

func (a *audit) summariseReaders(readers []*task) *readerSummary {
	all := &readerSummary{lastStart: map[*device]float64{}, anyStart: -1, lastEnd: -1}
	for _, t := range readers {
		for _, at := range t.attempts {
			all.lastStart[&at.lead().device], all.anyStart = max(all.lastStart[&at.lead().device], at.start), max(all.anyStart, at.start)
		}
		if t.unstarted != nil {
			all.lastEnd = max(all.lastEnd, a.endedBy(t))
		} else {
			all.anyRan = true
		}
		all.anyWide = all.anyWide || t.Nodes > 1 || t.TermsOrNone().Spread
	}
	return all
}

// endedBy returns a time by which a task that is not done had ended. That is +Inf if no row says.
func (a *audit) endedBy(t *task) float64 {
	if t.endedBy != nil {
		return *t.endedBy
	}
	time := math.Inf(1)
	switch {
	case t.isDone():
	case t.unstarted == nil && t.settled != nil:
		time = t.settled.finish
	case t.unstarted != nil && orEmpty(t.unstarted.Cause) == traces.CauseParent:
		for _, d := range t.job.Inputs(t.index) {
			time = min(time, a.endedBy(&t.job.tasks[d.Parent]))
		}
	}
	t.endedBy = &time
	return time
}

// checkDataWanted checks each transfer of a datum against its readers. One that is passed on is wanted as long as that is.
func (a *audit) checkDataWanted(inOrder []*delivery) {
	readers, passedOn := map[datum][]*task{}, map[replica]float64{}
	for _, d := range inOrder {
		source := replica{d.datum, d.src}
		readers[d.datum], passedOn[source] = nil, max(passedOn[source], d.Start)
	}
	for t := range a.allTasks {
		for _, input := range t.job.Inputs(t.index) {
			key := datum{&t.job.tasks[input.Parent], input.Datum}
			if others, moves := readers[key]; moves && input.Datum != entities.NoDatum {
				readers[key] = append(others, t)
			}
		}
	}
	summaries := make(map[datum]*readerSummary, len(readers))
	for _, d := range inOrder {
		if summaries[d.datum] == nil {
			summaries[d.datum] = a.summariseReaders(readers[d.datum])
		}
		if last, isPassedOn := passedOn[replica{d.datum, d.dst}]; d.isCancelled() || !isPassedOn || last < d.Finish {
			a.checkWanted(d.transfer, summaries[d.datum])
		}
		if d.src.isStore && !d.isCancelled() {
			summaries[d.datum].anyServed = true
		}
	}
}

// checkWanted checks that a transfer runs only while a reader may be waiting for it, and is cancelled only for cause.
func (a *audit) checkWanted(t *transfer, readers *readerSummary) {
	start, isRead := readers.lastStart[t.dst]
	if t.dst.isStore {
		start, isRead = readers.anyStart, true
	}
	switch {
	case isRead && start >= t.Finish, readers.lastEnd >= t.Finish:
	case a.stopped && a.copies: // it may be for one that had not started
	case !readers.anyRan && readers.anyStart < t.Finish:
		a.reportSince(unwantedTransfers, Wanted, "%v runs until %v, but all its readers have ended by %v", t, t.Finish, readers.lastEnd)
	case !a.isUpsetWithin(t.Finish, a.end):
		a.reportSince(unwantedTransfers, Wanted, "%v runs until %v, but no reader starts there after that, or can have lost its place", t, t.Finish)
	}
	if t.isCancelled() && !t.isUnfinished() && !a.endsAtFailure(t) && readers.lastEnd < t.Finish && !a.mayLosePlace(t, readers) {
		a.report(Wanted, "%v is cancelled at %v, but neither end fails then, and no reader can have lost its place", t, t.Finish)
	}
}

// mayLosePlace reports whether the readers of a transfer may have lost their places just as it ends. A failure
// elsewhere takes the place only of a task that is on that host too, or has lost an input there.
func (a *audit) mayLosePlace(t *transfer, readers *readerSummary) bool {
	now, rules := t.Finish, &a.setup.Disruptions
	switch {
	case t.dst.isStore && readers.anyServed: // they may have gone back to a host that has it
		return true
	case !a.isUpsetWithin(now, now):
		return false
	case len(a.vms) > 0 || a.mayTakeBack() || readers.anyWide || rules.Recovery.ReplanOnRepair || firstFrom(a.losses, now) == now:
		return true
	case slices.ContainsFunc(rules.Reservations, func(r entities.Reservation) bool { return r.Start == now || r.Finish == now }):
		return true
	case t.dst.isStore:
		return false
	}
	h := &a.hosts[t.dst.index]
	return h.failsAt(now) || h.isDownWithin(math.Nextafter(now, 0), now) // a task that waits for it may be placed anew at any repair
}
