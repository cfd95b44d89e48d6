package batch

import (
	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/resource"
)

// earliestScratch is what [slurm.earliest] keeps.
type earliestScratch struct {
	rises    []rise
	openings map[shape][]opening // by the shape on one node, and by node
}

// A rise is cores that a job could have on a node from some time on.
type rise struct {
	time  float64
	cores int
	node  *slurmNode
}

// An opening is when a node's tenants leave room for a shape, as of some version of the node.
type opening struct {
	time    float64
	version int
}

// earliest returns the first start after now, up to the latest, at which a site has enough for a job; or never. It leaves at least the nodes
// on offer then as the site's soonest. A tenant that is past its limit is expected to end at any moment.
//
// No start can be before enough offers have risen. So it goes on from there, where some may have met a window.
func (s *slurm) earliest(j *slurmJob, site *slurmSite, latest float64) float64 {
	start := resource.EndOf(s.now, 0)
	if j.narrow() && j.named == nil {
		return s.earliestAlone(j, site, start, latest)
	}
	s.listRises(j, site, start, latest)
	for {
		next := whenEnough(s.rises, j.cores)
		for _, host := range j.named {
			next = max(next, firstOn(s.rises, host))
		}
		if next > latest {
			return never
		} else if next == start {
			return start
		}
		start = next
		for i := range s.rises {
			if r := &s.rises[i]; r.time < start {
				r.time = r.node.clearFrom(start, j.limit)
			}
		}
	}
}

// earliestAlone is earliest for a job that takes any one node.
func (s *slurm) earliestAlone(j *slurmJob, site *slurmSite, from, latest float64) float64 {
	openings, soonest := s.openingsFor(j), site.soonest[:0]
	for _, n := range site.nodes {
		time := openings[n.index].on(n, j)
		if time > latest || !n.up {
			continue
		} else if time < from {
			time = from
		}
		if time = n.clearFrom(time, j.limit); time < latest {
			latest, soonest = time, soonest[:0]
		}
		if time == latest {
			soonest = append(soonest, n)
		}
	}
	site.soonest = soonest
	if len(soonest) == 0 {
		return never
	}
	return latest
}

// listRises finds when, from a time up to the latest, each node first has an offer for a job's whole run, and when that grows.
func (s *slurm) listRises(j *slurmJob, site *slurmSite, from, latest float64) {
	s.rises, site.soonest = s.rises[:0], site.soonest[:0]
	openings := s.openingsFor(j)
	for _, n := range site.nodes {
		first := openings[n.index].on(n, j)
		if first > latest || !n.up {
			continue
		}
		site.soonest = append(site.soonest, n)
		if j.perHost > 0 {
			s.rises = append(s.rises, rise{n.clearFrom(max(from, first), j.limit), j.perHost, n})
			continue
		}
		offered := 0
		for v := range n.vacancies {
			if cores := v.offer(j); cores > offered {
				s.rises, offered = append(s.rises, rise{n.clearFrom(max(from, v.from), j.limit), cores - offered, n}), cores
			}
		}
	}
}

// vacancies yields the present one, and then those to come.
func (n *slurmNode) vacancies(yield func(*slurmVacancy) bool) {
	more := yield(&n.slurmVacancy)
	for i := 0; more && i < len(n.future()); i++ {
		more = yield(&n.outlook[i])
	}
}

func (s *slurm) openingsFor(j *slurmJob) []opening {
	const mostKept = 1 << 20
	key := j.shape
	key.cores = 0
	if s.openings[key] == nil {
		if s.openings == nil || len(s.openings)*len(s.nodes) > mostKept {
			s.openings = map[shape][]opening{}
		}
		s.openings[key] = make([]opening, len(s.nodes))
	}
	return s.openings[key]
}

func (o *opening) on(n *slurmNode, j *slurmJob) float64 {
	if o.version != n.version {
		o.find(n, j)
	}
	return o.time
}

func (o *opening) find(n *slurmNode, j *slurmJob) {
	*o = opening{never, n.version}
	for v := range n.vacancies {
		if v.offer(j) > 0 {
			o.time = v.from
			break
		}
	}
}

func firstOn(rises []rise, host brokers.Host) float64 {
	first := never
	for _, r := range rises {
		if r.node.host == host {
			first = min(first, r.time)
		}
	}
	return first
}

// whenEnough returns the first time by which the rises, which it reorders, add up to so many cores; or never. It is quickselect with weights.
func whenEnough(rises []rise, cores int) float64 {
	for len(rises) > 0 {
		pivot, before, at := rises[len(rises)/2].time, 0, 0
		low, high := 0, len(rises)
		for i := 0; i < high; {
			switch r := rises[i]; {
			case r.time < pivot:
				rises[i], rises[low] = rises[low], r
				before, low, i = before+r.cores, low+1, i+1
			case r.time > pivot:
				high--
				rises[i], rises[high] = rises[high], r
			default:
				at, i = at+r.cores, i+1
			}
		}
		switch {
		case before >= cores:
			rises = rises[:low]
		case before+at >= cores:
			return pivot
		default:
			rises, cores = rises[high:], cores-before-at
		}
	}
	return never
}
