package batch

import (
	"github.com/gridloom/gridloom/brokers/internal/bitset"
	"github.com/gridloom/gridloom/brokers/internal/mintree"
	"github.com/gridloom/gridloom/internal/resource"
)

// A family is pools of one host each, whose hosts are of one [brokers.HostModel]. They are apart only as it matters
// what each has free, or as some have been down. A job that has criteria has one estimate on all that are up.
type family struct {
	pools    []*pool // in the cluster's order
	up, down bitset.Set
	room     resource.Room  // on an idle host
	byFree   []mintree.Tree // by free cores: the memory in use on each pool that has just so many; nil if none has had
}

// A membership is a pool's place in a family, and what that has noted of it.
type membership struct {
	family *family // or nil
	place  int
	free   int // cores
}

func newFamily(pools []*pool) *family {
	capacity := pools[0].sample.Capacity()
	f := &family{pools, bitset.New(len(pools)), bitset.New(len(pools)), resource.RoomIn(capacity), make([]mintree.Tree, capacity.Cores+1)}
	for i, p := range pools {
		p.member = membership{family: f, place: i}
	}
	return f
}

// note takes in a pool's present state, and returns how many more cores it has free than before.
func (f *family) note(p *pool) (gained int) {
	m, free := &p.member, p.free()
	f.up.Put(m.place, p.nodes[0].up)
	f.down.Put(m.place, !p.nodes[0].up)
	if m.free > 0 && m.free != free {
		f.byFree[m.free].Set(m.place, never)
	}
	if free > 0 {
		if f.byFree[free] == nil {
			f.byFree[free] = mintree.New(len(f.pools))
		}
		f.byFree[free].Set(m.place, p.profile().Present().Memory)
	}
	gained, m.free = free-m.free, free
	return gained
}

// appendSamples appends a pool that is up, and one that is down, as far as there are any.
func (f *family) appendSamples(samples []*pool) []*pool {
	for _, at := range [...]int{f.up.Next(0), f.down.Next(0)} {
		if at >= 0 {
			samples = append(samples, f.pools[at])
		}
	}
	return samples
}

// choiceFor returns the first of the pools with fewest cores free on which a narrow job can start now, or nil.
// That is the one that [cluster.gather] would rank first.
func (f *family) choiceFor(j *job, now float64) *pool {
	first := f.up.Next(0)
	if first < 0 || j.cores >= len(f.byFree) {
		return nil
	}
	length, limit := j.task.Estimate(f.pools[first].sample), f.room.Less(j.rest).Memory
	if length == never {
		return nil
	}
	for _, used := range f.byFree[j.cores:] {
		if used == nil {
			continue
		}
		for at := used.Next(0, limit); at >= 0; at = used.Next(at+1, limit) {
			if f.pools[at].firstFor(j, j.cores, now, now, length) < never {
				return f.pools[at]
			}
		}
	}
	return nil
}

// widen makes a room hold the memory that is left on any pool with a free core.
func (f *family) widen(room *resource.Room) {
	for _, used := range f.byFree {
		if used != nil && used.Least() < never {
			room.Widen(f.room.Less(resource.Amounts{Memory: used.Least()}))
		}
	}
}

// familiesOf returns the families of at least so many pools, and the pools that are in none.
func familiesOf(pools []*pool, fewest int) (families []*family, others []*pool) {
	const coresPerPool = 64 // a family looks at each number of free cores, so a few very large hosts are better off without
	for _, group := range groupBy(pools, func(p *pool) any {
		if model, isKnown := p.model(); isKnown {
			return model
		}
		return p
	}) {
		if _, isKnown := group[0].model(); isKnown && len(group) >= max(fewest, group[0].nodes[0].cores/coresPerPool) {
			families = append(families, newFamily(group))
		} else {
			others = append(others, group...)
		}
	}
	return families, others
}
