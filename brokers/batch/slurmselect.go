package batch

import (
	"cmp"
	"slices"
)

// selection is the scratch of [slurm.selectNodes].
type selection struct {
	offers []slurmOffer
	chosen []slurmShare
}

// A slurmOffer is the cores that a job can have on a node at some time, and all that are free there.
type slurmOffer struct {
	slurmShare
	free int
}

// selectNodes returns the shares with which a job could start now, or at the time that [slurm.earliest] has just found; or nil.
// The lead is first. They are valid until the next call.
//
// The books know of cores, memory and resources. Tags, rights and the like seldom rule a node out, and are dear to ask for, so
// only the chosen nodes are asked. If one does not suit, all are.
func (s *slurm) selectNodes(j *slurmJob, time float64) []slurmShare {
	for _, site := range j.sites {
		nodes := site.soonest
		if time == s.now {
			nodes = site.withRoom(s.round)
		}
		if !s.gather(j, nodes, time) {
			continue
		}
		if s.choose(j) && !slices.ContainsFunc(s.chosen, func(share slurmShare) bool { return !s.suits(j, share.node, share.cores, time) }) {
			return s.chosen
		}
		s.gather(j, nodes, time)
		s.offers = slices.DeleteFunc(s.offers, func(o slurmOffer) bool { return !s.suits(j, o.node, j.unit(), time) })
		for i := 0; time == s.now && i < len(s.offers); i++ {
			if o := &s.offers[i]; !s.suits(j, o.node, o.cores, time) {
				o.cores = o.node.host.FreeCores()
			}
		}
		if s.choose(j) {
			return s.chosen
		}
	}
	return nil
}

func (s *slurm) suits(j *slurmJob, n *slurmNode, cores int, time float64) bool {
	if !j.joins(n) {
		return false
	} else if time > s.now || n.host.HasRoom(j.task, cores) {
		return true
	}
	s.metForeign = s.metForeign || n.host.Load() != n.used.Cores
	return false
}

func (j *slurmJob) joins(n *slurmNode) bool {
	return j.task.Estimate(n.host) < never && (!j.narrow() || j.task.CanRun(n.host))
}

// gather lists some nodes' offers at a time, and reports whether they could be enough.
func (s *slurm) gather(j *slurmJob, nodes []*slurmNode, time float64) bool {
	s.offers = s.offers[:0]
	total := 0
	for _, n := range nodes {
		v := &n.slurmVacancy
		if !n.up || n.closedIn == s.round || len(n.windows) > 0 && n.clearFrom(time, j.limit) > time {
			continue
		} else if time > s.now {
			for i, future := 0, n.future(); i < len(future) && future[i].from <= time; i++ {
				v = &future[i]
			}
		}
		if cores := v.offer(j); cores > 0 {
			s.offers, total = append(s.offers, slurmOffer{slurmShare{n, cores}, v.room.Cores}), total+cores
		}
	}
	return total >= j.cores
}

// choose takes shares from the offers, which it uses up, as cons_tres does without a topology. The nodes of the lowest weight go first. Among them it takes
// the row of neighbours that is enough with the fewest free cores, or else the largest row, and then looks again. Within a row it takes
// the fullest node that is enough by itself, or else goes in order. With LLN it takes the nodes with most free cores instead.
func (s *slurm) choose(j *slurmJob) bool {
	s.chosen = s.chosen[:0]
	missing := j.cores
	take := func(o *slurmOffer) {
		cores := min(missing, o.cores)
		s.chosen, missing, o.cores = append(s.chosen, slurmShare{o.node, cores}), missing-cores, 0
	}
	for _, host := range j.named {
		i := slices.IndexFunc(s.offers, func(o slurmOffer) bool { return o.node.host == host })
		if i < 0 {
			return false
		}
		take(&s.offers[i])
	}
	if j.named == nil && !j.narrow() && slices.ContainsFunc(s.offers, func(o slurmOffer) bool { return !j.task.Reaches(o.node.host) }) {
		i := slices.IndexFunc(s.offers, func(o slurmOffer) bool { return j.task.CanRun(o.node.host) })
		if i < 0 {
			return false
		}
		take(&s.offers[i])
	}
	leastLoaded := s.settings.LeastLoaded || j.partition.LeastLoaded
	if leastLoaded {
		slices.SortStableFunc(s.offers, func(a, b slurmOffer) int { return cmp.Or(a.node.weight-b.node.weight, b.free-a.free) })
	}
	for missing > 0 {
		row := s.offers
		if !leastLoaded {
			row = bestRow(s.offers, missing)
			if i := fullest(row, missing); i >= 0 {
				row = row[i:]
			}
		}
		before := missing
		for i := 0; i < len(row) && missing > 0; i++ {
			if row[i].cores > 0 {
				take(&row[i])
			}
		}
		if missing == before {
			return false
		}
	}
	return j.task.CanRun(s.chosen[0].node.host)
}

// bestRow returns offers of neighbours, none of which is used up; or nil.
func bestRow(offers []slurmOffer, missing int) (best []slurmOffer) {
	bestFree, isEnough := 0, false
	for from := 0; from < len(offers); {
		i, cores, free, first := from, 0, 0, offers[from].node
		if best != nil && first.weight > best[0].node.weight {
			break
		}
		for ; i < len(offers) && offers[i].cores > 0 && offers[i].node.index == first.index+i-from && offers[i].node.weight == first.weight; i++ {
			cores, free = cores+offers[i].cores, free+offers[i].free
		}
		if enough := cores >= missing; enough && (!isEnough || free < bestFree) || !enough && !isEnough && free > bestFree {
			best, bestFree, isEnough = offers[from:i], free, enough
		}
		from = max(i, from+1)
	}
	return best
}

// fullest returns the place of the first offer with the fewest free cores among those that are enough; or -1.
func fullest(offers []slurmOffer, missing int) int {
	best := -1
	for i, o := range offers {
		if o.cores >= missing && (best < 0 || o.free < offers[best].free) {
			best = i
		}
	}
	return best
}
