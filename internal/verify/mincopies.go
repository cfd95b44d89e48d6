package verify

import (
	"math"
	"slices"
)

// mastersUp returns how many master copies of a file are whole and up for all of an instant.
func (a *audit) mastersUp(f *sharedFile, time float64) (count int) {
	for _, name := range f.At {
		if d := a.deviceNamed[name]; f.masterOn(d).isWholeThrough(time) && !a.mayBeCutOff(d, time, time) {
			count++
		}
	}
	return count
}

// mayLackMasters reports whether other copies of a file may stand in for those, in some part of an instant.
func (a *audit) mayLackMasters(f *sharedFile, time float64) bool {
	return a.mastersUp(f, time) < a.setup.Replication.MinCopies
}

// checkSpare checks that an evicted copy did not have to stand in for a master.
func (a *audit) checkSpare(victim *fileCopy) {
	now, others := victim.Finish, 0
	if a.isRented(victim.device) || victim.ready == now || !a.mayLackMasters(victim.file, now) {
		return
	}
	for _, p := range victim.file.places {
		if p != victim.place && !a.isRented(p.device) && p.mayBeWhole(now, now) && !a.isDownThrough(p.device, now) {
			others++
		}
	}
	if others < a.setup.Replication.MinCopies {
		a.report(MinCopies, "%v is evicted at %v, which leaves %d whole copies up, but min_copies is %d", victim, now, others, a.setup.Replication.MinCopies)
	}
}

func (a *audit) isDownThrough(d *device, time float64) bool {
	return a.isDownAfter(d, time) && a.isDownAfter(d, math.Nextafter(time, math.Inf(-1)))
}

// isDownAfter reports whether a device can neither send nor receive once an instant is over.
func (a *audit) isDownAfter(d *device, time float64) bool {
	if !a.isFragile(d) {
		return false
	}
	o, found := a.hosts[d.index].outageFrom(time)
	return found && o.start <= time
}

// checkMinCopies checks that no file is short of copies while a cache or store has room for one, or can make it. It
// looks after each instant at which the file's copies, or the room anywhere, may have changed, until its effort is spent.
func (a *audit) checkMinCopies() {
	if a.setup.Replication.MinCopies < 2 {
		return
	}
	var targets []*target
	effort := a.effort / 10
	times := append([]float64{a.begin}, a.upsets...)
	for d := range a.devices {
		if a.capacityOf(d) > 0 && !a.isRented(d) {
			c := cache{audit: a, device: d, capacity: a.capacityOf(d), most: a.mostHeld(d), effort: &effort}
			targets = append(targets, &target{cache: c, residents: residents{coming: d.held}, asOf: -1})
			for _, s := range c.most {
				times = append(times, s.from)
			}
		}
	}
	leaving := map[float64][]*sharedFile{}
	for _, c := range a.replicas {
		times, leaving[c.Finish] = append(times, c.ready, c.Finish), append(leaving[c.Finish], c.file)
	}
	for _, r := range a.reads {
		times = append(times, r.Released)
	}
	for _, f := range a.fetches {
		times = append(times, f.Finish)
	}
	slices.Sort(times)
	var suspects []*sharedFile // that may be short of copies
	for _, now := range slices.Compact(times) {
		if now < a.begin {
			continue
		} else if now >= a.lastTaskEnd.least || effort <= 0 {
			return
		}
		suspects = append(suspects, leaving[now]...)
		if now == a.begin || firstFrom(a.upsets, now) == now {
			suspects = suspects[:0]
			for i := range a.files {
				suspects = append(suspects, &a.files[i])
			}
		}
		suspects = slices.DeleteFunc(suspects, func(f *sharedFile) bool { return !a.checkShortage(f, targets, now, &effort) })
	}
}

// checkShortage reports whether a file is short of copies once an instant is over, and must be so.
func (a *audit) checkShortage(f *sharedFile, targets []*target, now float64, effort *int) bool {
	sources, count := a.copiesUpAfter(f, now)
	*effort -= len(f.places)
	if count >= a.setup.Replication.MinCopies {
		return false
	}
	*effort -= len(targets)
	d := a.targetFor(f, sources, targets, now)
	if d != nil {
		a.report(MinCopies, "%v has %d of %d copies up or on their way after %v, but %v has room for another", f, count, a.setup.Replication.MinCopies, now, d)
	}
	return d == nil
}

// copiesUpAfter returns where a file is whole once an instant is over, and how many copies there are with those on their way.
func (a *audit) copiesUpAfter(f *sharedFile, time float64) (whole []*device, count int) {
	for _, p := range f.places {
		if c := p.copyAfter(time); c != nil && !a.isRented(p.device) && !a.isDownAfter(p.device, time) {
			count++
			if c.ready <= time {
				whole = append(whole, p.device)
			}
		}
	}
	return whole, count
}

func (p *place) copyAfter(time float64) *fileCopy {
	if copies := p.copiesAt(time); len(copies) > 0 && copies[len(copies)-1].until() > time {
		return copies[len(copies)-1]
	}
	return nil
}

// A target is a cache that is asked, at rising times, whether it could take a copy.
type target struct {
	cache
	residents
	asOf, pinned float64
}

// pinnedAfter returns the most bytes that may be there once an instant is over, and cannot be evicted.
func (c *target) pinnedAfter(time float64) float64 {
	if c.asOf != time {
		after := math.Nextafter(time, math.Inf(1))
		c.asOf, c.pinned = time, c.mostPinned(c.at(after), after)
	}
	return c.pinned
}

func (a *audit) targetFor(f *sharedFile, sources []*device, targets []*target, time float64) *device {
	for _, c := range targets {
		reaches := func(source *device) bool { return a.passageBetween(source, c.device) != nil }
		if f.at[c.device].copyAfter(time) == nil && !a.isDownAfter(c.device, time) && c.pinnedAfter(time)+f.Bytes <= c.capacity && slices.ContainsFunc(sources, reaches) {
			return c.device
		}
	}
	return nil
}
