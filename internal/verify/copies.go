package verify

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/traces"
)

// A fileCopy is a row of the replicas table, with sound times and known names.
type fileCopy struct {
	*traces.Replica
	*place
	ready float64 // +Inf if it is never whole
}

func (c *fileCopy) String() string { return fmt.Sprintf("the copy of %v from %v", c.place, c.Start) }

func (c *fileCopy) isMaster() bool { return c.Origin == traces.OriginMaster }

// isInitial reports whether the copy is whole before anything happens.
func (c *fileCopy) isInitial() bool { return c.isMaster() && !c.file.Written }

func (c *fileCopy) isBackground() bool { return !c.isMaster() && c.Origin != traces.OriginRead }

// until returns its finish, or +Inf if it outlasts the run.
func (c *fileCopy) until() float64 {
	if c.Status == traces.ReplicaKept {
		return math.Inf(1)
	}
	return c.Finish
}

// isWholeThrough reports whether the copy is whole for all of an instant.
func (c *fileCopy) isWholeThrough(time float64) bool {
	return c != nil && (c.ready < time || c.isInitial()) && time < c.until()
}

func (p *place) lastCopy() *fileCopy {
	if len(p.copies) == 0 {
		return nil
	}
	return p.copies[len(p.copies)-1]
}

// copiesAt returns those that are at a place for any part of an instant. The place may be nil.
func (p *place) copiesAt(time float64) []*fileCopy {
	if p == nil {
		return nil
	}
	begun := p.copies[:sort.Search(len(p.copies), func(i int) bool { return p.copies[i].Start > time })]
	return begun[sort.Search(len(begun), func(i int) bool { return begun[i].until() >= time }):]
}

// copyThrough returns the one that is there for all of an instant, or nil.
func (p *place) copyThrough(time float64) *fileCopy {
	for _, c := range p.copiesAt(time) {
		if (c.Start < time || c.isMaster()) && time < c.until() {
			return c
		}
	}
	return nil
}

// mayBeWhole reports whether one copy is whole there from some part of one instant to some part of another.
func (p *place) mayBeWhole(from, to float64) bool {
	return slices.ContainsFunc(p.copiesAt(from), func(c *fileCopy) bool { return c.ready <= from && to <= c.until() })
}

func (a *audit) readCopies(rows []traces.Replica) {
	origins := []string{traces.OriginMaster, traces.OriginRead, traces.OriginPolicy, traces.OriginBroker, traces.OriginRepair}
	statuses := []string{traces.ReplicaKept, traces.ReplicaEvicted, traces.ReplicaLost, traces.ReplicaCancelled}
	for i := range rows {
		row := &rows[i]
		f, d, ready := a.fileNamed[row.File], a.deviceNamed[row.At], *cmp.Or(row.Ready, new(math.Inf(1)))
		switch {
		case f == nil || d == nil:
			a.report(Accounting, "file %q has a copy at %q, but the scenario lacks one of those", row.File, row.At)
		case !slices.Contains(origins, row.Origin) || !slices.Contains(statuses, row.Status):
			a.report(Accounting, "a copy of %v has the origin %q and the status %q, of which one is unknown", f, row.Origin, row.Status)
		case row.Bytes != f.Bytes:
			a.report(Replicas, "a copy of %v has %v bytes, but the file has %v", f, row.Bytes, f.Bytes)
		case !isSpan(row.Start, row.Finish) || row.Ready != nil && !(row.Start <= ready && ready <= row.Finish):
			a.report(Accounting, "a copy of %v stays from %v to %v, and is whole at %s", f, row.Start, row.Finish, figure(row.Ready))
		default:
			a.replicas = append(a.replicas, &fileCopy{row, f.placeOn(d), ready})
		}
	}
	slices.SortStableFunc(a.replicas, func(x, y *fileCopy) int {
		return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(x.until(), y.until()))
	})
	for _, c := range a.replicas {
		if last := c.lastCopy(); last != nil && last.until() > c.Start {
			a.report(Replicas, "%v is the second there, as another stays until %v", c, last.Finish)
		} else {
			c.copies, c.device.held = append(c.copies, c), append(c.device.held, c)
		}
	}
	for i := range a.files {
		for _, name := range a.files[i].At {
			if a.files[i].masterOn(a.deviceNamed[name]) == nil {
				a.report(Replicas, "%v has no row for its master copy at %q", &a.files[i], name)
			}
		}
	}
}

func (f *sharedFile) masterOn(d *device) *fileCopy {
	for _, c := range f.at[d].copiesAt(0) {
		if c.isMaster() {
			return c
		}
	}
	return nil
}

func (a *audit) checkCopy(c *fileCopy) {
	if c.isMaster() {
		if !slices.Contains(c.file.At, c.At) || c.file.masterOn(c.device) != c || c.isInitial() && c.ready != 0 {
			a.report(Replicas, "%v, whole at %s, is no master copy of the workload", c, figure(c.Ready))
		}
	} else {
		a.checkCopyOrigin(c)
	}
	a.checkCopyEnd(c)
	if isAmount(c.ready) && !a.lasts(c.device, c.ready, c.Finish) {
		a.report(Replicas, "%v stays until %v, but that host has lost its data before", c, c.Finish)
	}
	if a.isRented(c.device) {
		a.checkRentedCopy(c)
	}
}

// policyIs reports whether the run has one of some built-in replication policies.
func (a *audit) policyIs(names ...string) bool { return slices.Contains(names, a.setup.PolicyName()) }

func (a *audit) checkCopyOrigin(c *fileCopy) {
	isMiss := func(r *fileRead) bool { return !r.Hit }
	switch {
	case a.capacityOf(c.device) == 0:
		a.report(Replicas, "%v is on a host without a cache", c)
	case c.Start < a.begin && c.isBackground():
		a.report(Replicas, "%v is made before the first submit", c)
	case c.Origin == traces.OriginRead && a.policyIs("none"), c.Origin == traces.OriginPolicy && a.policyIs("none", "lru", "lfu", "economic"):
		a.report(Replicas, "%v has the origin %s, but the policy %s makes no such copy", c, c.Origin, a.setup.PolicyName())
	case c.Origin == traces.OriginRead && !slices.ContainsFunc(c.readsAskedAt(c.Start), isMiss) && !a.mayReroute:
		a.report(Replicas, "%v is made for a read, but no task misses the file there then", c)
	case c.Origin == traces.OriginRepair && (a.isRented(c.device) || a.setup.Replication.MinCopies <= max(1, a.mastersUp(c.file, c.Start))):
		a.report(MinCopies, "%v is made as a repair, but its host is rented or enough master copies are up", c)
	}
	if isAmount(c.ready) && !slices.ContainsFunc(c.fetchesEndingAt(c.ready), (*fetch).isDelivered) {
		a.report(Replicas, "%v is whole at %v, but no transfer has brought it then", c, c.ready)
	}
}

func (a *audit) checkCopyEnd(c *fileCopy) {
	switch isWhole := isAmount(c.ready); {
	case c.Status == traces.ReplicaKept && c.Finish != a.end:
		a.report(Replicas, "%v is kept until %v, but the run ends at %v", c, c.Finish, a.end)
	case c.Status == traces.ReplicaKept:
	case isWhole == (c.Status == traces.ReplicaCancelled):
		a.report(Replicas, "%v is %s, but is whole at %s", c, c.Status, figure(c.Ready))
	case c.Status == traces.ReplicaEvicted && c.isMaster():
		a.report(Eviction, "%v is evicted, but is a master copy", c)
	case c.Status == traces.ReplicaLost && a.mayBeLostAt(c.device, c.Finish) != c.Finish && !a.endsLease(c.device, c.Finish):
		a.report(Replicas, "%v is lost at %v, but its host loses no data then, and ends no lease", c, c.Finish)
	}
}

// leasesEndingFrom returns those of a device that end at a time, or later.
func (a *audit) leasesEndingFrom(d *device, time float64) []*traces.VM {
	if d.isStore {
		return nil
	}
	leases := a.hosts[d.index].leases
	return leases[sort.Search(len(leases), func(i int) bool { return *leases[i].Finish >= time }):]
}

func (a *audit) endsLease(d *device, time float64) bool {
	leases := a.leasesEndingFrom(d, time)
	return len(leases) > 0 && *leases[0].Finish == time
}

func (a *audit) checkRentedCopy(c *fileCopy) {
	for _, lease := range a.leasesEndingFrom(c.device, math.Nextafter(c.Start, math.Inf(1))) {
		if end := *lease.Finish; end >= c.Finish {
			break
		} else if !c.used.include(end) {
			a.report(Replicas, "%v outlasts a lease that ends at %v, but is not in use then", c, end)
		}
	}
	if c.Status == traces.ReplicaLost && a.mayBeLostAt(c.device, c.Finish) != c.Finish && a.isInUse(c, c.Finish) {
		a.report(Replicas, "%v is lost with a lease at %v, but is in use then", c, c.Finish)
	}
}
