package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/traces"
)

// A fileRead is a row of the reads table, with sound times and known names.
type fileRead struct {
	*traces.Read
	task         *task
	onHost       *place
	inStore      *place  // through which its host reads, or nil
	arrived      float64 // +Inf if it never does
	hasAnAttempt bool
}

func (r *fileRead) String() string {
	return fmt.Sprintf("the read of %v by %v at %v", r.onHost, r.task, r.Asked)
}

// inCache returns where the file would be kept for the read, or nil.
func (a *audit) inCache(r *fileRead) *place {
	if a.capacityOf(r.onHost.device) > 0 {
		return r.onHost
	}
	return r.inStore
}

// readsBefore returns those that were asked for before a time.
func (p *place) readsBefore(time float64) []*fileRead {
	return p.reads[:sort.Search(len(p.reads), func(i int) bool { return p.reads[i].Asked >= time })]
}

func (p *place) readsAskedAt(time float64) []*fileRead {
	return p.readsBefore(math.Nextafter(time, math.Inf(1)))[len(p.readsBefore(time)):]
}

func (a *audit) readReads(rows []traces.Read) {
	outrun := a.failuresOutrun()
	for i := range rows {
		row := &rows[i]
		t, f, h := a.taskNamed[taskName{row.Job, row.Task}], a.fileNamed[row.File], a.hostNamed(row.Host)
		arrived := *cmp.Or(row.Arrived, new(math.Inf(1)))
		switch {
		case t == nil || f == nil || h == nil || h.VM != nil || !slices.Contains(t.TermsOrNone().Reads, row.File):
			a.report(Accounting, "task %q of job %q reads file %q on host %q, but the scenario has no such read", row.Task, row.Job, row.File, row.Host)
		case !isSpan(row.Asked, row.Released) || row.Arrived != nil && !(row.Asked <= arrived && arrived <= row.Released):
			a.report(Accounting, "%v asks for %v at %v, has it at %s and releases it at %v", t, f, row.Asked, figure(row.Arrived), row.Released)
		default:
			r := &fileRead{Read: row, task: t, onHost: f.placeOn(&h.device), arrived: arrived}
			if store := a.storeOf(&h.device); store != nil {
				r.inStore = f.placeOn(store)
			}
			isWaitedThrough := func(i interval) bool { return row.Asked <= i.start && i.finish <= min(arrived, row.Released) }
			a.reads, a.mayReroute = append(a.reads, r), a.mayReroute || h.CarriesVMs && slices.ContainsFunc(outrun, isWaitedThrough)
		}
	}
	slices.SortStableFunc(a.reads, func(x, y *fileRead) int { return cmp.Compare(x.Asked, y.Asked) })
	for _, r := range a.reads {
		for _, p := range [...]*place{r.onHost, r.inStore} {
			if p != nil {
				p.reads, p.used = append(p.reads, r), append(p.used, interval{r.Asked, r.Released})
			}
		}
	}
}

// failuresOutrun returns, for each migration, the time from then until the host that the VM has left next fails.
func (a *audit) failuresOutrun() (found []interval) {
	for i := range a.vms {
		for _, s := range a.vms[i].vmStays {
			if failure := firstFrom(s.on.failures, s.finish); s.row.Status == traces.StayMigrated && a.isFragile(&s.on.device) && isAmount(failure) {
				found = append(found, interval{s.finish, failure})
			}
		}
	}
	return found
}

func (a *audit) checkReads() {
	type key struct {
		task     *task
		file     *sharedFile
		released float64
	}
	ending := make(map[key][]*fileRead, len(a.reads))
	for _, r := range a.reads {
		k := key{r.task, r.onHost.file, r.Released}
		ending[k] = append(ending[k], r)
	}
	for _, at := range a.attempts {
		for _, f := range a.filesNamed(at.task.TermsOrNone().Reads) {
			a.checkHasFile(at, f, ending[key{at.task, f, at.finish}])
		}
	}
	anyFailed := slices.ContainsFunc(a.reads, func(r *fileRead) bool { return r.task.unstarted != nil })
	for _, r := range a.reads {
		if r.Asked < r.task.job.arrival() {
			a.report(Reads, "%v comes before its job does", r)
		}
		if !r.hasAnAttempt && r.task.unstarted == nil && !a.isUpsetWithin(r.Released, r.Released) && !a.copies && !anyFailed {
			a.report(Reads, "%v is released at %v, but no attempt ends then, or can have lost its place", r, r.Released)
		}
		if !a.mayReroute {
			a.checkHit(r)
			a.checkFileArrival(r)
		}
	}
}

// checkHasFile finds an attempt's read, among those of its task that end with it.
func (a *audit) checkHasFile(at *attempt, f *sharedFile, reads []*fileRead) {
	lead := at.lead()
	var found *fileRead
	for _, r := range reads {
		isThere := r.onHost.device == &lead.device
		if lead.vm != nil {
			isThere = a.hosts[r.onHost.device.index].CarriesVMs && (a.mayReroute || slices.Contains(a.placesOf(&lead.device, r.Asked), r.onHost.device.index))
		}
		if isThere && !r.hasAnAttempt && (found == nil || found.arrived > at.start || r.arrived <= at.start && r.arrived > found.arrived) {
			found = r
		}
	}
	switch {
	case found == nil:
		a.report(Reads, "%v runs on host %q until %v, but no read keeps %v there until then", at, lead.Name, at.finish, f)
		return
	case found.arrived > at.start:
		a.report(Reads, "%v starts at %v, but %v reaches host %q at %s", at, at.start, f, lead.Name, figure(found.Arrived))
	case lead.vm == nil && !a.lasts(&lead.device, found.arrived, at.start):
		a.report(Reads, "%v starts at %v, but host %q has lost %v in a failure", at, at.start, lead.Name, f)
	}
	found.hasAnAttempt = true
}

func (a *audit) checkHit(r *fileRead) {
	isWhole := func(p *place) bool { return p.copyThrough(r.Asked).isWholeThrough(r.Asked) }
	if r.Hit && !r.onHost.mayBeWhole(r.Asked, r.Asked) && !r.inStore.mayBeWhole(r.Asked, r.Asked) {
		a.report(Reads, "%v is a hit, but the file is not whole there, nor in a store of that site", r)
	} else if !r.Hit && (isWhole(r.onHost) || isWhole(r.inStore)) {
		a.report(Reads, "%v is a miss, but the file is whole there, or in the store of that site", r)
	}
	if isWhole(r.onHost) && r.arrived != r.Asked {
		a.report(Reads, "%v arrives at %s, but the file is there from the first", r, figure(r.Arrived))
	}
}

// checkFileArrival checks that a read ends with the first transfer that brings its file, and that this is not put off.
func (a *audit) checkFileArrival(r *fileRead) {
	p := r.onHost
	if r.arrived == r.Asked && p.mayBeWhole(r.Asked, r.Asked) {
		return
	}
	var brings *fetch
	for _, f := range p.fetchesEndingFrom(r.Asked) {
		if f.Finish > min(r.arrived, r.Released) {
			break
		}
		if f.isDelivered() && f.Finish == r.arrived {
			brings = cmp.Or(brings, f)
		} else if f.isDelivered() && r.Asked < f.Finish && f.Finish < r.Released {
			a.report(Reads, "%v arrives at %s, but the file is there at %v", r, figure(r.Arrived), f.Finish)
			return
		}
	}
	switch master := p.file.masterOn(p.device); {
	case r.Arrived == nil:
	case brings == nil && (master == nil || !master.isWholeBy(r.arrived)):
		a.report(Reads, "%v arrives at %v, but no transfer brings the file then", r, r.arrived)
	case brings != nil && brings.Start > r.Asked && !a.mayHoldUp(r, brings.Start):
		a.report(Reads, "%v waits until %v for its transfer to start", r, brings.Start)
	}
}

func (c *fileCopy) isWholeBy(time float64) bool { return c.ready <= time && time <= c.until() }

// mayHoldUp reports whether a read's transfer can start as late as that: after a failure, or once the file is in the store, or written.
func (a *audit) mayHoldUp(r *fileRead, start float64) bool {
	endsWait := func(c *fileCopy) bool { return c.ready == start || c.Finish == start }
	return len(a.setup.Disruptions.Failures)+len(a.links.failures) > 0 || slices.ContainsFunc(r.inStore.copiesAt(start), endsWait) ||
		a.endsLease(r.onHost.device, start) || r.onHost.file.Written && a.hasMasterFrom(r.onHost.file, start)
}

func (a *audit) hasMasterFrom(f *sharedFile, time float64) bool {
	return slices.ContainsFunc(f.At, func(name string) bool {
		master := f.masterOn(a.deviceNamed[name])
		return master != nil && master.ready == time
	})
}
