package verify

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gridloom/gridloom/traces"
)

// A cache is the copies of one host or store, and the room that they take with any data between tasks.
type cache struct {
	*audit
	*device
	capacity float64
	most     profile // of the bytes that are there for any part of an instant
	window   float64 // for which the policy counts a read; 0 for ever
	effort   *int    // that is left for comparing copies, in all caches
}

// mostHeld returns the bytes that may be on a device for any part of an instant.
func (a *audit) mostHeld(d *device) profile {
	var changes []change
	add := func(from, to, bytes float64) {
		changes = append(changes, change{from, bytes})
		if !math.IsInf(to, 1) {
			changes = append(changes, change{math.Nextafter(to, math.Inf(1)), -bytes})
		}
	}
	for _, c := range d.held {
		add(c.Start, c.until(), c.Bytes)
	}
	for i := 0; d.isStore && i < len(a.storeAt(d).stored); i++ {
		l := a.storeAt(d).stored[i]
		add(l.Start, l.until.most, l.size)
	}
	return newProfile(changes)
}

// checkCaches checks the room in hosts' caches, and what is kept and evicted there and in stores.
func (a *audit) checkCaches() {
	misses := map[*device][]*fileRead{}
	for _, r := range a.reads {
		if p := a.inCache(r); p != nil && !r.Hit && len(p.copiesAt(r.Asked)) == 0 {
			misses[p.device] = append(misses[p.device], r)
		}
	}
	window, effort := a.setup.ReadWindow(), a.effort/10 // a comparison of two copies costs ten visits to a link
	for d := range a.devices {
		if a.capacityOf(d) == 0 || len(d.held)+len(misses[d]) == 0 {
			continue
		}
		c := cache{audit: a, device: d, capacity: a.capacityOf(d), most: a.mostHeld(d), window: window, effort: &effort}
		if !d.isStore {
			c.checkRoom()
		}
		c.checkEvictions()
		if a.policyIs("lru", "lfu", "popular") && !a.mayReroute {
			c.checkUnkept(misses[d])
		}
	}
}

func (c *cache) checkRoom() {
	var changes []change
	for _, held := range c.held {
		changes = append(changes, change{held.Start, held.Bytes}, change{held.until(), -held.Bytes})
		if exceeds(held.Bytes, c.capacity, 0) {
			c.report(Storage, "%v does not fit a cache of %v bytes", held, c.capacity)
		}
	}
	for _, s := range newProfile(changes) {
		if exceeds(s.level, c.capacity, 0) {
			c.report(Storage, "the cache of %v has room for %v bytes, but holds %v at %v", c.device, c.capacity, s.level, s.from)
			return
		}
	}
}

// residents goes through the copies of a device by rising times.
type residents struct{ coming, present []*fileCopy }

// at returns those that are there for any part of an instant.
func (r *residents) at(time float64) []*fileCopy {
	begun := sort.Search(len(r.coming), func(i int) bool { return r.coming[i].Start > time })
	r.present, r.coming = append(r.present, r.coming[:begun]...), r.coming[begun:]
	r.present = slices.DeleteFunc(r.present, func(c *fileCopy) bool { return c.until() < time })
	return r.present
}

func (c *cache) checkEvictions() {
	victims := slices.DeleteFunc(slices.Clone(c.held), func(v *fileCopy) bool { return v.Status != traces.ReplicaEvicted || v.isMaster() })
	slices.SortStableFunc(victims, func(x, y *fileCopy) int { return cmp.Compare(x.Finish, y.Finish) })
	all := residents{coming: c.held}
	for len(victims) > 0 {
		now := victims[0].Finish
		count := sort.Search(len(victims), func(i int) bool { return victims[i].Finish > now })
		var sum, largest float64
		for _, v := range victims[:count] {
			sum, largest = sum+v.Bytes, max(largest, v.Bytes)
			if c.isInUse(v, now) {
				c.report(Eviction, "%v is evicted at %v, while it is in use", v, now)
			}
			c.checkSpare(v)
		}
		if needed := c.most.levelAt(now) - sum + largest; needed <= c.capacity {
			c.report(Eviction, "%v is evicted at %v, but at most %v of %v bytes are needed with it", victims[count-1], now, needed, c.capacity)
		}
		if *c.effort > 0 && c.policyIs("lru", "popular", "lfu", "economic") && !c.mayReroute {
			c.checkChoice(victims[:count], all.at(now))
		}
		victims = victims[count:]
	}
}

// isInUse reports whether a task that found a copy, or for which it was made, holds it through an instant. The
// check of its transfers shows whether any reads from it.
func (a *audit) isInUse(c *fileCopy, time float64) bool {
	if a.mayReroute {
		return false
	}
	holds := func(r *fileRead) bool {
		return r.Released > time && (!c.device.isStore || !r.onHost.mayBeWhole(r.Asked, r.Asked))
	}
	first := c.readsAskedAt(c.Start)
	if c.Origin == traces.OriginRead && c.Start < time && len(first) > 0 && !slices.ContainsFunc(first, func(r *fileRead) bool { return !holds(r) }) {
		return true
	}
	before := c.readsBefore(time)
	return slices.ContainsFunc(before[min(len(before), len(c.readsBefore(c.Start))+len(first)):], holds)
}

// mayBePinned reports whether a copy may be one that cannot be evicted, in some part of an instant.
func (c *cache) mayBePinned(held *fileCopy, time float64) bool {
	return held.isMaster() || held.ready >= time || held.used.include(time) ||
		!c.isRented(c.device) && c.mayLackMasters(held.file, time)
}

// mostPinned returns the bytes that may be there in an instant and cannot be evicted, given the copies that are present.
func (c *cache) mostPinned(present []*fileCopy, time float64) float64 {
	*c.effort -= len(present)
	bytes := c.most.levelAt(time)
	for _, held := range present {
		if !c.mayBePinned(held, time) {
			bytes -= held.Bytes
		}
	}
	return bytes
}

// A standing is the range of what decides which copy goes first: the one with fewer reads, and then the one that was read longer ago.
type standing struct{ reads, lastRead doubt }

// standingOf counts the reads of a window only for a policy that counts them. A policy forgets old reads as it is told of a new one.
func (c *cache) standingOf(held *fileCopy, now float64, isForRead bool) (s standing) {
	before := held.readsBefore(now)
	s.lastRead = doubt{held.Start, held.Start}
	for _, r := range slices.Backward(before) {
		s.lastRead.most = max(s.lastRead.most, r.Asked)
		if r.Asked <= held.Start {
			break
		} else if !c.isStore || !r.onHost.mayBeWhole(r.Asked, r.Asked) {
			s.lastRead.least = r.Asked
			break
		}
	}
	if !c.policyIs("lfu", "economic") {
		return s
	}
	s.reads = doubt{1, 1}.times(float64(len(before)))
	if c.window > 0 {
		s.reads.least -= float64(sort.Search(len(before), func(i int) bool { return before[i].Asked+c.window > now }))
		if isForRead {
			s.reads.most = s.reads.least
		}
	}
	if held.isBackground() && (len(before) == 0 || before[len(before)-1].Asked <= held.Start) { // no policy has been told of it
		s.reads.least = 0
	}
	return s
}

func (s standing) isBelow(other standing) bool {
	return s.reads.most < other.reads.least || s.reads.most <= other.reads.least && s.lastRead.most < other.lastRead.least
}

// checkChoice checks that no copy stays which should have gone before one of the victims of an instant.
func (c *cache) checkChoice(victims, present []*fileCopy) {
	now := victims[0].Finish
	*c.effort -= len(present) * len(victims)
	isForRead := !c.isStore && !slices.ContainsFunc(present, func(held *fileCopy) bool { return held.Start == now && held.isBackground() })
	for _, v := range victims {
		gone := c.standingOf(v, now, isForRead)
		for _, held := range present {
			if held.until() > now && c.standingOf(held, now, isForRead).isBelow(gone) && !c.mayBePinned(held, now) {
				c.report(Eviction, "%v is evicted at %v, but under %s %v goes first", v, now, c.setup.PolicyName(), held.file)
				break
			}
		}
	}
}

// checkUnkept checks that the files which are read without being kept cannot have had room.
func (c *cache) checkUnkept(misses []*fileRead) {
	all := residents{coming: c.held}
	for i := 0; i < len(misses) && *c.effort > 0; i++ {
		r, f := misses[i], misses[i].onHost.file
		needed := c.mostPinned(all.at(r.Asked), r.Asked) + f.Bytes
		isSource := func(p *place) bool {
			return p.copyThrough(r.Asked).isWholeThrough(r.Asked) && !c.isRented(p.device) && c.passageBetween(p.device, c.device) != nil
		}
		if needed <= c.capacity && slices.ContainsFunc(f.places, isSource) {
			c.report(Replicas, "%v leaves no copy at %v, but room can be made, and %s keeps every file", r, c.device, c.setup.PolicyName())
		}
	}
}
