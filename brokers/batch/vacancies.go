package batch

import (
	"slices"

	"github.com/gridloom/gridloom/internal/resource"
)

// vacancies are the pools that have a core free now. No other can take part in a job that
// starts now, and where there is a queue they are few.
type vacancies struct {
	sites [][]*pool // parts of pools; none is empty
	pools []*pool
	free  []int // scratch, by site

	areListed bool // in sites and pools

	mostCores int           // free at one site
	room      resource.Room // no less than is left in any of those pools
}

// survey puts off the list if an index has the sums.
func (v *vacancies) survey(c *cluster) {
	x := c.index()
	if x == nil {
		v.list(c.sites)
		return
	}
	v.areListed, v.room, v.free = false, resource.Room{}, append(v.free[:0], x.free...)
	for _, f := range x.families {
		f.widen(&v.room)
	}
	for _, p := range x.others {
		if free := p.free(); free > 0 {
			v.free[p.site] += free
			v.room.Widen(p.room.Less(p.profile().Present()))
		}
	}
	v.mostCores = slices.Max(v.free)
}

// amongVacant is a [scope], as of the last survey.
func (q *queue) amongVacant(j *job) [][]*pool {
	if x := q.indexFor(j); x != nil && j.narrow() {
		return x.shortlist(j, q.now)
	} else if !q.vacant.areListed {
		q.vacant.list(q.sites)
	}
	return q.vacant.sites
}

func (v *vacancies) list(sites [][]*pool) {
	*v = vacancies{sites: v.sites[:0], pools: v.pools[:0], free: v.free, areListed: true}
	for _, site := range sites {
		first, cores := len(v.pools), 0
		for _, p := range site {
			if free := p.free(); free > 0 {
				v.pools, cores = append(v.pools, p), cores+free
				v.room.Widen(p.room.Less(p.profile().Present()))
			}
		}
		if cores > 0 {
			v.sites, v.mostCores = append(v.sites, v.pools[first:]), max(v.mostCores, cores)
		}
	}
}

// mayHold reports false only if a job of the shape cannot start now.
func (v *vacancies) mayHold(s shape) bool {
	return s.cores <= v.mostCores && v.room.Holds(s.rest)
}
