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

// checkMinCopies checks that no file is short of copies while a cache or store could take one without evicting any. It
// looks after each instant at which the file's copies, or the room anywhere, may have changed, until its effort is spent.
func (a *audit) checkMinCopies() {
	if a.setup.Replication.MinCopies < 2 {
		return
	}
	var targets []cache
	times := append([]float64{a.begin}, a.upsets...)
	for d := range a.devices {
		if a.capacityOf(d) > 0 && !a.isRented(d) {
			targets = append(targets, cache{device: d, capacity: a.capacityOf(d), most: a.mostHeld(d)})
			for _, s := range targets[len(targets)-1].most {
				times = append(times, s.from)
			}
		}
	}
	for _, c := range a.replicas {
		times = append(times, c.ready)
	}
	slices.Sort(times)
	effort := a.effort / 10
	for _, now := range slices.Compact(times) {
		for i := 0; i < len(a.files) && effort > 0 && a.begin <= now && now < a.lastTaskEnd.least; i++ {
			f := &a.files[i]
			effort -= len(f.places)
			if sources, count := a.copiesUpAfter(f, now); count < a.setup.Replication.MinCopies {
				effort -= len(targets)
				if target := a.targetFor(f, sources, targets, now); target != nil {
					a.report(MinCopies, "%v has %d of %d copies up or on their way after %v, but %v has room for another", f, count, a.setup.Replication.MinCopies, now, target)
					return
				}
			}
		}
	}
}

// copiesUpAfter returns where a file is whole once an instant is over, and how many copies there are with those on their way.
func (a *audit) copiesUpAfter(f *sharedFile, time float64) (whole []*device, count int) {
	for _, p := range f.places {
		if c := p.copyAfter(time); c != nil && !a.isRented(p.device) && !a.isDownAfter(p.device, time) {
			if count++; c.ready <= time {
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

func (a *audit) targetFor(f *sharedFile, sources []*device, targets []cache, time float64) *device {
	for _, c := range targets {
		reaches := func(source *device) bool { return a.passageBetween(source, c.device) != nil }
		if f.at[c.device].copyAfter(time) == nil && !a.isDownAfter(c.device, time) && c.most.levelAt(time)+f.Bytes <= c.capacity && slices.ContainsFunc(sources, reaches) {
			return c.device
		}
	}
	return nil
}
