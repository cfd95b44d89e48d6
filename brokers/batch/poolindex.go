package batch

import (
	"cmp"
	"slices"

	"github.com/gridloom/gridloom/internal/base/pq"
)

// A poolIndex spares a turn a look at every pool, where memory or failures have made each host a pool of its own.
// It is made on first use after a split, and brought up to date at each use.
type poolIndex struct {
	families []*family
	others   []*pool // in no family
	free     []int   // by site: the cores of its families

	changed []*pool
	changes pq.Queue[*pool] // by when the use that is booked next changes

	chosen []*pool   // scratch
	sites  [][]*pool // scratch
}

// usualFamily is the fewest pools that are worth a family.
const usualFamily = 8

// index returns the index as of now, or nil if there is no family.
func (c *cluster) index() *poolIndex {
	if !c.isIndexed {
		c.isIndexed, c.indexed = true, c.newIndex()
	}
	if c.indexed != nil {
		c.indexed.update(c.now)
	}
	return c.indexed
}

func (c *cluster) newIndex() *poolIndex {
	for i, p := range c.pools {
		p.order, p.watch = i, poolWatch{}
	}
	x := &poolIndex{free: make([]int, c.view.NumSites())}
	if x.families, x.others = familiesOf(c.pools, cmp.Or(c.fewestInFamily, usualFamily)); x.families == nil {
		return nil
	}
	for _, f := range x.families {
		for _, p := range f.pools {
			p.watch.index = x
			p.noteChanged()
		}
	}
	return x
}

// A poolWatch is how an index hears of a pool in one of its families.
type poolWatch struct {
	index     *poolIndex // or nil
	isChanged bool
	due       pq.Handle
}

func (p *pool) noteChanged() {
	if w := &p.watch; w.index != nil && !w.isChanged {
		w.isChanged, w.index.changed = true, append(w.index.changed, p)
	}
}

func (x *poolIndex) update(now float64) {
	for x.changes.Len() > 0 && x.changes.First().Key <= now {
		x.changes.Pop().Value.noteChanged()
	}
	for _, p := range x.changed {
		x.free[p.site] += p.member.family.note(p)
		p.watch.isChanged = false
		if p.watch.due.Queued() {
			x.changes.Remove(&p.watch.due)
		}
		if next := p.profile().NextStep(); next < never {
			x.changes.Push(pq.Item[*pool]{Key: next, Value: p, Handle: &p.watch.due})
		}
	}
	x.changed = x.changed[:0]
}

// samples returns pools that stand for all, to a job that has criteria. They are valid until the next call of any method.
func (x *poolIndex) samples() []*pool {
	x.chosen = append(x.chosen[:0], x.others...)
	for _, f := range x.families {
		x.chosen = f.appendSamples(x.chosen)
	}
	return x.chosen
}

// shortlist returns, by site, pools among which a narrow job that has criteria finds the same start now as among all.
func (x *poolIndex) shortlist(j *job, now float64) [][]*pool {
	x.chosen = x.chosen[:0]
	for _, p := range x.others {
		if p.free() > 0 {
			x.chosen = append(x.chosen, p)
		}
	}
	for _, f := range x.families {
		if p := f.choiceFor(j, now); p != nil {
			x.chosen = append(x.chosen, p)
		}
	}
	slices.SortFunc(x.chosen, func(a, b *pool) int { return a.order - b.order })
	x.sites = appendSites(x.sites[:0], x.chosen)
	return x.sites
}

// indexFor returns the index if the hosts of a family look alike to a job, or nil.
func (c *cluster) indexFor(j *job) *poolIndex {
	if x := c.index(); x != nil && j.named == nil && !j.stagesOut {
		if _, hasCriteria := j.task.Criteria(); hasCriteria {
			return x
		}
	}
	return nil
}

// A scope returns, by site, pools that include those on which a job would start now.
type scope func(*job) [][]*pool

// anywhere is a [scope].
func (c *cluster) anywhere(j *job) [][]*pool {
	if x := c.indexFor(j); x != nil && j.narrow() {
		return x.shortlist(j, c.now)
	}
	return c.sites
}

// canEverStart reports whether a job can do without the hosts that are down.
func (c *cluster) canEverStart(j *job) bool {
	if x := c.indexFor(j); x != nil && j.narrow() {
		if slices.ContainsFunc(x.samples(), func(p *pool) bool { return c.findAmong([][]*pool{{p}}, j, never).start < never }) {
			return true
		}
	}
	return c.find(j, never).start < never
}
