package batch

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// search is the state of [cluster.find], which keeps its slices.
type search struct {
	best       booking
	bestSpeed  float64 // of its slowest pool
	bestTime   float64 // until its files are home
	candidates []candidate
	parts      []part
}

// A candidate is a pool that suits a job.
type candidate struct {
	pool     *pool
	estimate float64
	stageOut float64 // if it leads
	named    int     // counts down to 1 from the job's lead; 0 if the job does not name it

	offer      int // for a run from asOf; a later one gets no more until rise
	asOf, rise float64
}

// find returns the earliest booking for a job that starts no later than the given time. Its
// parts are valid until the next call. Its start is never if there is none.
func (c *cluster) find(j *job, latest float64) booking { return c.findAmong(c.sites, j, latest) }

// findAmong is find on some of the pools, by site.
func (c *cluster) findAmong(sites [][]*pool, j *job, latest float64) booking {
	c.best = booking{start: never, parts: c.best.parts[:0]}
	for _, site := range sites {
		if len(j.named) > 0 && site[0].site != j.named[0].SiteIndex() || !c.gather(j, site, latest) {
			continue
		}
		// A job runs at the pace of its slowest host. So try the quickest pools alone, and
		// then with each slower sort.
		for i, slowest := range c.candidates {
			switch {
			case j.narrow() && (len(j.named) == 0 || slowest.named > 0):
				c.try(j, c.candidates[i:i+1], min(latest, c.best.start))
			case !j.narrow() && (i+1 == len(c.candidates) || c.candidates[i+1].estimate > slowest.estimate):
				c.try(j, c.candidates[:i+1], min(latest, c.best.start))
			}
		}
	}
	return c.best
}

// findOn is find for a start now, with a node as the job's only or lead host.
func (c *cluster) findOn(j *job, n *node) booking {
	if n.free() < j.unit() || j.named != nil && j.named[0] != n.host {
		return booking{start: never}
	} else if j.narrow() {
		return c.findAmong([][]*pool{{n.pool}}, j, c.now)
	}
	if j.named == nil { // a pool whose sample is named leads
		j.named = []brokers.Host{n.pool.sample}
		defer func() { j.named = nil }()
	}
	return c.find(j, c.now)
}

// gather lists a site's candidates in the order in which the job takes them, and reports
// whether they could be enough. Among equals, those that have least free now come first,
// which leaves whole hosts to others.
func (c *cluster) gather(j *job, site []*pool, latest float64) bool {
	if latest == c.now && freeCores(site) < j.cores {
		return false
	}
	c.candidates = c.candidates[:0]
	total, named, least := 0, 0, 0.0
	for _, p := range site {
		var used resource.Amounts
		if latest == c.now {
			used = p.profile().Present()
		}
		offer := p.offer(j, used)
		if offer == 0 {
			continue
		}
		next := candidate{pool: p, estimate: j.task.Estimate(p.sample)}
		if next.estimate == never {
			continue
		}
		next.stageOut = j.stageOut(p.sample)
		if i := slices.Index(j.named, p.sample); i >= 0 {
			next.named, named, least = len(j.named)-i, named+1, max(least, next.estimate)
		}
		c.candidates, total = append(c.candidates, next), total+offer
	}
	if total < j.cores || named < len(j.named) {
		return false
	}
	for i := range c.candidates {
		c.candidates[i].estimate = max(c.candidates[i].estimate, least)
	}
	if len(c.candidates) == 1 {
		return true
	}
	slices.SortStableFunc(c.candidates, func(a, b candidate) int {
		if a.named == b.named && a.estimate == b.estimate && a.stageOut == b.stageOut && a.pool.speed == b.pool.speed { // as most are
			return a.pool.free() - b.pool.free()
		}
		return cmp.Or(b.named-a.named, cmp.Compare(a.estimate, b.estimate), cmp.Compare(a.stageOut, b.stageOut), cmp.Compare(b.pool.speed, a.pool.speed))
	})
	return true
}

func freeCores(site []*pool) (cores int) {
	for _, p := range site {
		cores += p.free()
	}
	return cores
}

// try keeps the earliest booking on some candidates, if it is the best so far.
func (c *cluster) try(j *job, group []candidate, latest float64) {
	length := group[len(group)-1].estimate
	if c.best.start == c.now && length > c.bestTime {
		return
	}
	var start float64
	if len(group) == 1 {
		start, group[0].offer = group[0].pool.firstFor(j, j.cores, c.now, latest, length), j.cores
	} else {
		start = c.firstTogether(j, group, latest, length)
	}
	if start == never {
		return
	}
	c.parts = c.parts[:0]
	speed, time := never, length
	for i, missing := 0, j.cores; missing > 0; i++ {
		if cores := min(missing, group[i].offer); cores > 0 {
			if len(c.parts) == 0 {
				time += group[i].stageOut
			}
			c.parts, missing, speed = append(c.parts, part{group[i].pool, cores}), missing-cores, min(speed, group[i].pool.speed)
		}
	}
	if cmp.Or(cmp.Compare(start, c.best.start), cmp.Compare(time, c.bestTime), cmp.Compare(c.bestSpeed, speed)) < 0 {
		c.best, c.parts, c.bestSpeed = booking{start, resource.EndOf(start, length), length, c.parts}, c.best.parts, speed
		c.bestTime = time
	}
}

// firstTogether returns the first start at which the offers of a group are enough, and leaves
// them as they are then. It leaps from one time at which some offer rises to the next, and
// brings the others up to date only when they seem to be enough.
func (c *cluster) firstTogether(j *job, group []candidate, latest, length float64) float64 {
	most := 0
	for i := range group {
		most += group[i].pool.offer(j, resource.Amounts{})
		group[i].rise = c.now
	}
	for start := c.now; start <= latest && start < never && most >= j.cores; {
		for i := range group {
			if group[i].rise <= start {
				group[i].ask(j, start, length)
			}
		}
		if enough(j, group) {
			for i := range group {
				if group[i].asOf < start && group[i].offer > 0 {
					group[i].ask(j, start, length)
				}
			}
			if enough(j, group) {
				return start
			}
		}
		if start == latest {
			break
		}
		next := never
		for i := range group {
			g := &group[i]
			if g.asOf == start {
				g.rise = g.pool.firstFor(j, g.offer+j.unit(), start, latest, length)
			}
			next = min(next, g.rise)
		}
		start = next
	}
	return never
}

func (g *candidate) ask(j *job, start, length float64) {
	g.offer, g.asOf = g.pool.offerFor(j, start, length), start
}

func enough(j *job, group []candidate) bool {
	total := 0
	for i := range group {
		if group[i].named > 0 && group[i].offer == 0 {
			return false
		}
		total += group[i].offer
	}
	return total >= j.cores
}

// book has a job hold a booking that find has returned.
func (j *job) book(found booking) {
	found.parts = append(j.parts[:0], found.parts...)
	j.booking = found
	j.hold()
}

// unbook takes that back.
func (j *job) unbook() {
	j.release()
	j.parts = j.parts[:0]
}
