package batch

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// openings are the times at which a pool has got more room. A waiting job had the earliest start
// when it was last tried, in the previous compression or since, so an earlier run must meet one.
type openings struct {
	recent spans     // since the last compression began
	all    spans     // since the one before it did
	first  []float64 // by a number of cores: so many are not free before then; 0 if that is not known
	least  []int     // for the first of those: no fewer cores are booked at any time in it
}

func (o *openings) add(from, until float64) {
	o.recent, o.all, o.least = o.recent.with(from, until), o.all.with(from, until), o.least[:0]
	clear(o.first)
}

// age is for the beginning of a compression.
func (o *openings) age(now float64) {
	o.all, o.recent = slices.DeleteFunc(o.recent, func(s brokers.Span) bool { return s.Finish <= now }), o.all[:0]
	o.least = o.least[:0]
	clear(o.first)
}

// spans are in order, and apart. They may cover more than was added, so as to stay few.
type spans []brokers.Span

func (s spans) with(from, until float64) spans {
	const most = 12
	first, end := 0, len(s)
	for first < end && s[first].Finish < from {
		first++
	}
	for first < end && s[end-1].Start > until {
		end--
	}
	if first < end {
		from, until = min(from, s[first].Start), max(until, s[end-1].Finish)
	}
	if s = slices.Replace(s, first, end, brokers.Span{Start: from, Finish: until}); len(s) <= most {
		return s
	}
	closest := 1
	for i := 2; i < len(s); i++ {
		if s[i].Start-s[i-1].Finish < s[closest].Start-s[closest-1].Finish {
			closest = i
		}
	}
	s[closest-1].Finish = s[closest].Finish
	return slices.Delete(s, closest, closest+1)
}

// leaveOpen notes that a job has given up its booking from some time on.
func (j *job) leaveOpen(from float64) {
	for i := 0; i < len(j.parts) && from < j.end; i++ {
		j.parts[i].pool.opened.add(from, j.end)
	}
}

// withRoomBefore returns the sites that have cores for a job at any instant before its start. In a long queue few have.
func (c *conservative) withRoomBefore(j *job) [][]*pool {
	c.chosen = c.chosen[:0]
	for _, site := range c.sites {
		least := j.unit()
		if len(site) == 1 {
			least = j.cores
		}
		if slices.ContainsFunc(site, func(p *pool) bool { return p.firstFree(least) < j.start }) {
			c.chosen = append(c.chosen, site)
		}
	}
	return c.chosen
}

// firstFree returns a time before which the pool never has so many cores free.
func (p *pool) firstFree(cores int) float64 {
	if cores > p.capacity.Cores {
		return never
	}
	o := &p.opened
	for len(o.first) <= cores {
		o.first = append(o.first, 0)
	}
	if o.first[cores] == 0 {
		o.first[cores] = p.profile().Earliest(p.profile().Now(), never, 0, p.room.Less(resource.Amounts{Cores: cores}))
	}
	return o.first[cores]
}

// promising returns sites that include all at which a job could start sooner. The job holds its booking,
// and its estimates must not have changed since it was last tried.
//
// That booking is in the way only of a run that is under way just before it. Any other run that
// has become possible gets more than before from some pool, so it meets one of that pool's openings.
func (c *conservative) promising(j *job) [][]*pool {
	c.chosen = c.chosen[:0]
	for _, site := range c.sites {
		if site[0].site == j.parts[0].pool.site && hasRoomJustBefore(j, site) || hasOpeningFor(j, site) {
			c.chosen = append(c.chosen, site)
		}
	}
	return c.chosen
}

func hasRoomJustBefore(j *job, site []*pool) bool {
	// On a single pool it would have taken that room, had it been there.
	if len(site) == 1 && !slices.ContainsFunc(site[0].opened.all, func(s brokers.Span) bool { return s.Start < j.start && j.start <= s.Finish }) {
		return false
	}
	offered, instant := 0, math.Nextafter(j.start, 0)
	for _, p := range site {
		offered += p.offer(j, p.profile().At(instant))
	}
	return offered >= j.cores
}

func hasOpeningFor(j *job, site []*pool) bool {
	least := j.unit()
	if len(site) == 1 {
		least = j.cores
	}
	for _, p := range site {
		if len(p.opened.all) > 0 && p.fitsAcrossOpenings(j.start, j.length, p.roomBeside(j, least)) {
			return true
		}
	}
	return false
}

// fitsAcrossOpenings reports whether the room holds the use for so long a run that starts before
// the latest time. It may overlook runs that meet no opening.
func (p *pool) fitsAcrossOpenings(latest, length float64, room resource.Room) bool {
	o, end := &p.opened, resource.EndOf(latest, length)
	for i := 0; i < len(o.all) && o.all[i].Start < end; i++ {
		span := o.all[i]
		if i == len(o.least) {
			o.least = append(o.least, p.profile().FewestCores(span.Start, span.Finish))
		}
		if o.least[i] <= room.Cores && p.profile().EarliestAround(span.Start, min(span.Finish, latest), length, room) < latest {
			return true
		}
	}
	return false
}
