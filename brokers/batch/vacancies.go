package batch

import "github.com/gridloom/gridloom/internal/resource"

// vacancies are the pools that have a core free now. No other can take part in a job that
// starts now, and where there is a queue they are few.
type vacancies struct {
	sites [][]*pool // parts of pools; none is empty
	pools []*pool

	mostCores int           // free at one site
	room      resource.Room // no less than is left in any of those pools
}

func (v *vacancies) survey(sites [][]*pool) {
	*v = vacancies{sites: v.sites[:0], pools: v.pools[:0]}
	for _, site := range sites {
		first, cores := len(v.pools), 0
		for _, p := range site {
			if free := p.free(); free > 0 {
				v.pools, cores = append(v.pools, p), cores+free
				v.room.Widen(p.room.Less(p.Present()))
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
