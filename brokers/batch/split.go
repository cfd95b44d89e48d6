package batch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/power"
)

// groupBy sorts items into groups of equal key, and keeps their order.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	numbers := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, known := numbers[k]; !known {
			numbers[k], groups = len(groups), append(groups, nil)
		}
		groups[numbers[k]] = append(groups[numbers[k]], item)
	}
	return groups
}

// open makes the first pools: one for each site, speed, background load and set of advance reservations.
func (c *cluster) open(view *brokers.View) {
	for host := range view.Hosts() {
		c.nodes = append(c.nodes, node{host: host, cores: host.Cores(), up: true})
		c.uneven = c.uneven || host.BackgroundLoad() != nil
	}
	all := make([]*node, len(c.nodes))
	for i := range all {
		all[i] = &c.nodes[i]
	}
	type sort struct {
		site    int
		speed   float64
		load    *power.Series
		windows string
	}
	for _, group := range groupBy(all, func(n *node) sort {
		s := sort{site: n.host.SiteIndex(), speed: n.host.RestingSpeed(), load: n.host.BackgroundLoad()}
		for window := range n.host.Reservations() {
			s.windows += fmt.Sprint(window)
		}
		return s
	}) {
		c.pools = append(c.pools, newPool(group, anyGrain, &c.now))
	}
	c.sortPools()
	c.stale = true
}

func (c *cluster) sortPools() {
	slices.SortFunc(c.pools, func(a, b *pool) int {
		return cmp.Or(a.site-b.site, cmp.Compare(b.speed, a.speed), a.nodes[0].host.Index()-b.nodes[0].host.Index())
	})
	c.sites, c.isIndexed = appendSites(c.sites[:0], c.pools), false
	c.joint = slices.DeleteFunc(slices.Clone(c.pools), func(p *pool) bool { return len(p.nodes) == 1 })
}

// appendSites appends the parts of some pools, which are in order, that are of one site each.
func appendSites(sites [][]*pool, pools []*pool) [][]*pool {
	for from, i := 0, 1; i <= len(pools); i++ {
		if i == len(pools) || pools[i].site != pools[from].site {
			sites, from = append(sites, pools[from:i]), i
		}
	}
	return sites
}

// An aspect is how a host looks to a job.
type aspect struct {
	estimate, stageOut float64
	grain              grain // of its pool, with the job
	alone              *node // if it is like no other
}

// A viewpoint is jobs to which the same hosts look alike.
type viewpoint struct {
	brokers.Criteria
	shape
}

// distinguish splits the pools whose hosts are not all alike to a job. They are never
// joined again. If the job is plain, only their cores and failures can tell a pool's hosts apart. The same holds
// once they have looked alike from its viewpoint, as they share their background load.
func (c *cluster) distinguish(j *job, plain bool) {
	from, isShared := viewpoint{shape: j.shape}, false
	if !plain && !j.stagesOut {
		from.Criteria, isShared = j.task.Criteria()
	}
	look := func(n *node) aspect {
		a := aspect{estimate: j.task.Estimate(n.host), grain: n.pool.grain}
		if a.estimate < never {
			a.grain, a.stageOut = a.grain.and(j.grainOn(n)), j.stageOut(n.host)
		}
		if a.grain == mixedGrain || !n.up || slices.Contains(j.named, n.host) { // one that is down does not show what suits it
			a.alone = n
		}
		return a
	}
	for _, p := range c.joint {
		if plain && (j.perHost == 0 || j.cores == 1) && p.grain != byHost {
			p.grain = byCore
			continue
		}
		first := look(p.nodes[0])
		surelyAlike := p.even && first.alone == nil && (plain || isShared && p.alikeTo[from])
		if !surelyAlike && slices.ContainsFunc(p.nodes[1:], func(n *node) bool { return look(n) != first }) {
			c.split(p, look)
			continue
		}
		p.grain = first.grain
		if isShared && !surelyAlike && first.estimate > j.task.ResumeCost() { // no work is alike anywhere
			p.noteAlike(from)
		}
	}
}

func (p *pool) noteAlike(from viewpoint) {
	const fewestNodes, mostKept = 8, 1024
	// Hosts that rest at one speed may differ in their top one, and then in what it costs to resume on them.
	hasOtherTop := func(n *node) bool { return n.host.PState(0).Speed != p.nodes[0].host.PState(0).Speed }
	if len(p.nodes) < fewestNodes || slices.ContainsFunc(p.nodes, hasOtherTop) {
		return
	} else if p.alikeTo == nil || len(p.alikeTo) == mostKept {
		p.alikeTo = map[viewpoint]bool{}
	}
	p.alikeTo[from] = true
}

// split replaces a pool by one for each aspect of its nodes. Bookings of jobs that are not
// placed still name the old one, and are no longer in force there. It leaves the slices that
// were c.pools and c.joint as they were.
func (c *cluster) split(old *pool, look func(*node) aspect) {
	c.pools = slices.DeleteFunc(slices.Clone(c.pools), func(p *pool) bool { return p == old })
	for _, group := range groupBy(old.nodes, look) {
		c.pools = append(c.pools, newPool(group, look(group[0]).grain, &c.now))
	}
	c.sortPools()
	c.splits++
	var moved []*job
	for _, j := range c.jobs {
		if slices.ContainsFunc(j.parts, func(p part) bool { return p.pool == old }) && j.due.Queued() && j.shares != nil {
			moved = append(moved, j)
		}
	}
	slices.SortFunc(moved, func(a, b *job) int { return a.serial - b.serial })
	for _, j := range moved {
		j.release()
		j.parts = partsOf(j.shares)
		j.hold()
	}
}

func partsOf(shares []share) (parts []part) {
	for _, s := range shares {
		if i := slices.IndexFunc(parts, func(p part) bool { return p.pool == s.node.pool }); i >= 0 {
			parts[i].cores += s.cores
		} else {
			parts = append(parts, part{s.node.pool, s.cores})
		}
	}
	return parts
}
