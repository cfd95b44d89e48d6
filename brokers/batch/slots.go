package batch

import (
	"cmp"
	"slices"
)

// A slot can serve one request of a job: it is a host's share of the job, or one core if that is
// spread. Cores are numbered over all nodes.
type slot struct {
	node     *node
	core     int // the first
	claim    int // no two of a job's slots have the same
	estimate float64
	stageOut float64 // if it leads
}

// A climb is a job's choice of slots.
type climb struct {
	*job
	fixed  []*node  // those of its first requests, which it names
	groups [][]slot // it takes all its slots from one
	group  []slot
	slots  []slot    // by request
	after  []float64 // the tails of its cores after it, slot by slot
	start  float64
}

// add takes in a job, unless it needs hosts that are down.
func (c *climber) add(j *job) {
	next := climb{job: j, slots: make([]slot, j.cores/j.unit()), after: make([]float64, j.cores)}
	for _, host := range j.named {
		next.fixed = append(next.fixed, &c.nodes[slices.IndexFunc(c.nodes, func(n node) bool { return n.host == host })])
	}
	soonest := never
	for _, site := range c.sites {
		group, claims := c.slotsAt(site, j)
		absent := func(n *node) bool { return !slices.ContainsFunc(group, func(s slot) bool { return s.node == n }) }
		switch {
		case claims < len(next.slots) || slices.ContainsFunc(next.fixed, absent):
			continue
		case j.narrow() && len(next.groups) > 0:
			next.groups[0] = append(next.groups[0], group...)
		default:
			next.groups = append(next.groups, group)
		}
		for _, s := range group {
			soonest = min(soonest, latest(c.free, s.core, j.unit())+s.estimate)
		}
	}
	if len(next.groups) > 0 {
		c.climbs, c.bound = append(c.climbs, next), max(c.bound, soonest)
	}
}

// slotsAt returns a site's slots, and how many of them the job could have at once.
func (c *climber) slotsAt(site []*pool, j *job) (slots []slot, claims int) {
	for _, p := range site {
		for _, n := range p.nodes {
			estimate, stageOut, first := j.task.Estimate(n.host), j.stageOut(n.host), c.firstCore[n]
			for core := first; core+j.unit() <= first+n.cores && n.up && estimate < never; core += j.unit() {
				s := slot{n, core, first, estimate, stageOut}
				if j.perHost == 0 || core == first {
					s.claim, claims = core, claims+1
				}
				slots = append(slots, s)
			}
		}
	}
	return slots, claims
}

// latest returns the greatest of so many times from the first on.
func latest(times []float64, first, count int) float64 {
	most := times[first]
	for _, time := range times[first+1 : first+count] {
		most = max(most, time)
	}
	return most
}

// placeAnywhere gives a job random slots.
func (c *climber) placeAnywhere(j *climb) {
	group := j.groups[c.random.IntN(len(j.groups))]
	c.random.Shuffle(len(group), func(a, b int) { group[a], group[b] = group[b], group[a] })
	c.placeFirst(j, group)
}

// placeEarliest gives a job the slots on which it would end first, each taken alone.
func (c *climber) placeEarliest(j *climb) {
	best, soonest := j.groups[0], never
	for _, group := range j.groups {
		slices.SortFunc(group, func(a, b slot) int {
			return cmp.Or(cmp.Compare(latest(c.head, a.core, j.unit())+a.estimate+a.stageOut, latest(c.head, b.core, j.unit())+b.estimate+b.stageOut), a.core-b.core)
		})
		c.placeFirst(j, group)
		if span := c.spanOf(j, -1); span.head+span.length+j.slots[0].stageOut < soonest {
			best, soonest = group, span.head+span.length+j.slots[0].stageOut
		}
	}
	if len(j.groups) > 1 {
		c.placeFirst(j, best)
	}
}

// placeFirst gives a job the first slots of a group that it may have.
func (c *climber) placeFirst(j *climb, group []slot) {
	j.group, c.moves = group, c.moves-len(group)
	at := 0
	for request := range j.slots {
		if request <= len(j.fixed) {
			at = 0
		}
		for !c.allows(j, request, &group[at]) {
			at++
		}
		j.slots[request], c.claimed[group[at].claim] = group[at], true
	}
	c.claim(j, false)
}

func (c *climber) allows(j *climb, request int, s *slot) bool {
	return !c.claimed[s.claim] && (request >= len(j.fixed) || s.node == j.fixed[request])
}

func (c *climber) claim(j *climb, claimed bool) {
	for _, s := range j.slots {
		c.claimed[s.claim] = claimed
	}
}

func (j *climb) planned() planned {
	p := planned{job: j.job, start: j.start}
	for _, s := range j.slots {
		if i := slices.IndexFunc(p.shares, func(other share) bool { return other.node == s.node }); i >= 0 {
			p.shares[i].cores += j.unit()
		} else {
			p.shares = append(p.shares, share{s.node, j.unit()})
		}
	}
	return p
}
