package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/network"
)

// A fetch is the transfers, one from each source, that together bring a shared file to a place.
type fetch struct {
	*transfer // its first part
	*place
	parts []*transfer
	moved float64 // by all of them
}

func (f *fetch) String() string {
	return fmt.Sprintf("the transfer of %v to %v from %v to %v", f.file, f.device, f.Start, f.Finish)
}

func (f *fetch) isDelivered() bool { return !f.isCancelled() }

// fetchesEndingFrom returns those to a place that end at a time, or later.
func (p *place) fetchesEndingFrom(time float64) []*fetch {
	return p.fetches[sort.Search(len(p.fetches), func(i int) bool { return p.fetches[i].Finish >= time }):]
}

func (p *place) fetchesEndingAt(time float64) []*fetch {
	later := p.fetchesEndingFrom(time)
	return later[:sort.Search(len(later), func(i int) bool { return later[i].Finish > time })]
}

// mostSources returns how many copies a transfer draws on, if there are as many.
func (a *audit) mostSources() int {
	if a.setup.Network == "exclusive" {
		return 1
	}
	return a.setup.Replication.Sources
}

// readFetches joins the rows that start and end together. Only fetches that take no time can share both with another.
func (a *audit) readFetches() {
	type key struct {
		*place
		interval
		status, job string
	}
	latest := map[key]*fetch{}
	for _, t := range a.transfers {
		if t.File == nil {
			continue
		}
		file := a.fileNamed[*t.File]
		if file == nil || t.Transfer.Transfer != file.Name || t.Producer != nil || t.Task != nil || t.VM != nil || t.Job != nil && t.job == nil {
			a.report(Accounting, "%v has the file %q, but brings no shared file of the workload", t, *t.File)
			continue
		}
		k := key{file.placeOn(t.dst), interval{t.Start, t.Finish}, orEmpty(t.Status), orEmpty(t.Job)}
		f := latest[k]
		if f == nil || t.Start == t.Finish && (f.drawsOn(t.src) || len(f.parts) == a.mostSources() || t.Bytes > relativeSlack*file.Bytes && !differs(f.moved, file.Bytes, 0)) {
			f = &fetch{transfer: t, place: k.place}
			latest[k], a.fetches = f, append(a.fetches, f)
		}
		f.parts, f.moved, t.size = append(f.parts, t), f.moved+t.Bytes, file.Bytes
		source := file.placeOn(t.src)
		source.used = append(source.used, k.interval)
	}
	slices.SortStableFunc(a.fetches, func(x, y *fetch) int { return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.Finish, y.Finish)) })
	for _, f := range a.fetches {
		for _, part := range f.parts {
			part.isPart = len(f.parts) > 1
		}
		if n := len(f.fetches); n > 0 && f.fetches[n-1].Finish > f.Start {
			a.report(Fetch, "%v runs beside another, until %v: either the file is sent twice, or its parts do not start and end together", f, f.fetches[n-1].Finish)
		} else {
			f.fetches = append(f.fetches, f)
		}
	}
}

func (f *fetch) drawsOn(source *device) bool {
	return slices.ContainsFunc(f.parts, func(t *transfer) bool { return t.src == source })
}

func (a *audit) checkFetches() {
	if len(a.fetches) == 0 {
		return
	}
	changes := make([]change, 0, 2*len(a.transfers))
	for _, t := range a.transfers {
		changes = append(changes, change{t.Start, 1}, change{math.Nextafter(t.Finish, math.Inf(1)), -1})
	}
	underWay := newProfile(changes)
	for _, f := range a.fetches {
		a.checkParts(f)
		a.checkSources(f, a.setup.Network == "ideal" || underWay.levelAt(f.Start) == float64(len(f.parts)))
	}
	for i := range a.files {
		for _, p := range a.files[i].places {
			a.checkFetchesWanted(p)
		}
	}
}

func (p profile) levelAt(time float64) float64 { return p.during(time, time)[0].level }

func (a *audit) checkParts(f *fetch) {
	if f.isDelivered() && differs(f.moved, f.file.Bytes, 0) || exceeds(f.moved, f.file.Bytes, 0) {
		a.report(Fetch, "%v moves %v bytes in %d parts, but the file has %v", f, f.moved, len(f.parts), f.file.Bytes)
	}
	if len(f.parts) > a.mostSources() {
		a.report(Fetch, "%v has %d parts, but may draw on %d sources", f, len(f.parts), a.mostSources())
	}
	for i, t := range f.parts {
		switch {
		case slices.ContainsFunc(f.parts[:i], func(other *transfer) bool { return other.src == t.src }):
			a.report(Fetch, "%v draws on %v twice", f, t.src)
		case t.src == t.dst || a.isRented(t.src):
			a.report(Fetch, "%v draws on %v, which is rented or its own end", f, t.src)
		case !f.file.at[t.src].mayBeWhole(f.Start, f.Finish):
			a.report(Fetch, "%v draws on %v, which has no whole copy for all that time", f, t.src)
		}
	}
	if f.copyThrough(f.Start).isWholeThrough(f.Start) {
		a.report(Fetch, "%v is needless, as the file is there", f)
	}
	if c := f.copyThrough(f.Finish); f.isDelivered() && c != nil && !c.isMaster() && c.ready > f.Finish {
		a.report(Replicas, "%v is not whole when %v ends", c, f)
	}
}

// checkSources checks the choice of copies. Which are the best is known only if no other transfer can have swayed that.
func (a *audit) checkSources(f *fetch, isUndisturbed bool) {
	if store := a.storeOf(f.device); store != nil {
		staged := f.file.at[store]
		if len(f.parts) == 1 && f.src == store {
			return
		} else if c := staged.copyThrough(f.Start); c != nil && (!c.isMaster() || c.isWholeThrough(f.Start)) && (c.ready > f.Start || !a.mayBeatStore(f, store)) {
			a.report(Source, "%v draws on %v, but the file is on its way to %v of that site, or would come from there as soon", f, f.src, store)
		}
	}
	slowest := 0.0
	for _, t := range f.parts {
		slowest, isUndisturbed = max(slowest, t.time(f.file.Bytes)), isUndisturbed && !a.links.anyChanges(t.route)
	}
	if !isUndisturbed && len(f.parts) >= a.mostSources() {
		return
	}
	for _, p := range f.file.places {
		if p == f.place || f.drawsOn(p.device) || !p.copyThrough(f.Start).isWholeThrough(f.Start) || a.isRented(p.device) || a.mayBeCutOff(p.device, f.Start, f.Start) {
			continue
		}
		switch other := a.passageBetween(p.device, f.device); {
		case other == nil || a.links.anyChanges(other.route):
		case len(f.parts) < a.mostSources():
			a.report(Source, "%v draws on %d of %d sources, and not on %v", f, len(f.parts), a.mostSources(), p.device)
			return
		case exceeds(slowest, other.time(f.file.Bytes), 0):
			a.report(Source, "%v draws on a copy that alone takes %v s, but that at %v takes %v s", f, slowest, p.device, other.time(f.file.Bytes))
			return
		}
	}
}

// mayBeatStore reports whether some copy may have been quicker to read than that in the store of the site.
func (a *audit) mayBeatStore(f *fetch, store *device) bool {
	own := a.passageBetween(store, f.device)
	return own == nil || a.links.anyChanges(own.route) || slices.ContainsFunc(f.file.places, func(p *place) bool {
		other := a.passageBetween(p.device, f.device)
		return p != f.place && p.mayBeWhole(f.Start, f.Start) && other != nil && other.time(f.file.Bytes) < own.time(f.file.Bytes)
	})
}

// storeOf returns the store through which a device reads, or nil.
func (a *audit) storeOf(d *device) *device {
	if d.isStore || a.hosts[d.index].Cache > 0 {
		return nil
	}
	return a.cacheOf(&a.hosts[d.index])
}

// checkFetchesWanted checks that a file moves to a place just as long as a task or a copy in the background waits for it, and who pays.
func (a *audit) checkFetchesWanted(p *place) {
	if len(p.fetches) == 0 || a.mayReroute {
		return
	}
	var wanted spans
	firstAsked, givenUp := map[*job]float64{}, map[float64]bool{}
	for _, r := range slices.Backward(p.reads) {
		until := r.Released
		if !p.device.isStore {
			until = min(until, r.arrived)
		}
		wanted, firstAsked[r.task.job], givenUp[r.Released] = append(wanted, interval{r.Asked, until}), r.Asked, true
	}
	for _, c := range p.copies {
		if c.isBackground() {
			wanted = append(wanted, interval{c.Start, min(c.ready, c.until(), a.lastTaskEnd.most)})
		}
	}
	wanted = wanted.merged()
	for _, f := range p.fetches {
		asked, hasAsked := firstAsked[f.job]
		switch {
		case !wanted.cover(f.Start, f.Finish):
			a.report(Wanted, "%v runs while no task waits for it, and no copy in the background does", f)
		case f.job != nil && (!hasAsked || asked > f.Start):
			a.report(Fetch, "%v is charged to job %q, which has not asked for it", f, *f.Job)
		case f.job == nil && !p.hasBackgroundCopyAt(f.Start):
			a.report(Fetch, "%v is charged to no job, but is no copy in the background", f)
		}
		if f.isCancelled() && !f.isUnfinished() && !a.mayBeCutShort(f) && (!givenUp[f.Finish] || p.isAwaitedThrough(f.Finish)) && !a.mayEndBackground(f) {
			a.report(Wanted, "%v is cancelled, but no end fails then, and it has not lost its last reader", f)
		}
	}
}

func (p *place) hasBackgroundCopyAt(time float64) bool {
	return slices.ContainsFunc(p.copiesAt(time), (*fileCopy).isBackground)
}

// isAwaitedThrough reports whether a task on that host waits for the file for all of an instant.
func (p *place) isAwaitedThrough(time float64) bool {
	return !p.device.isStore && slices.ContainsFunc(p.reads, func(r *fileRead) bool { return r.Asked < time && time < min(r.arrived, r.Released) })
}

func (a *audit) mayBeCutShort(f *fetch) bool {
	return slices.ContainsFunc(f.parts, a.endsAtFailure) || a.endsLease(f.device, f.Finish) || a.isSevered(f)
}

// isSevered reports whether the route of each part has a link that has failed for good by the end.
func (a *audit) isSevered(f *fetch) bool {
	isGone := func(hop network.Hop) bool {
		return slices.ContainsFunc(a.links.outages[hop.Link], func(o interval) bool { return o.start <= f.Finish && math.IsInf(o.finish, 1) })
	}
	return !slices.ContainsFunc(f.parts, func(t *transfer) bool { return !slices.ContainsFunc(t.route, isGone) })
}

func (a *audit) mayEndBackground(f *fetch) bool {
	return f.hasBackgroundCopyAt(f.Finish) && f.Finish >= a.lastTaskEnd.least
}
