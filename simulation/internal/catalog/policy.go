package catalog

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/traces"
)

// policy calls a run's replication policy, and is the [replication.Grid] that it sees.
type policy struct {
	c       *Catalog
	own     replication.Policy
	present replication.Read
}

// copiesOnDemand reports whether estimates should expect a file to be kept.
func (p *policy) copiesOnDemand() bool {
	_, never := p.own.(replication.None)
	return !never
}

func (p *policy) read(f *file, h *holder, hit bool) {
	defer func() {
		if cause := recover(); cause != nil {
			p.c.Fail(fmt.Errorf("the replication policy panicked at time %v, on a read of %v: %v", p.Now(), f, cause))
		}
	}()
	p.present = replication.Read{File: replication.File(f.index), Cache: replication.NoCache, Hit: hit}
	if h != nil {
		p.present.Cache = replication.Cache(h.endpoint)
	}
	p.own.Read(p, p.present)
}

// find returns nil for [replication.NoCache]. It panics for a number that is none of the run's.
func (p *policy) find(index replication.File, cache replication.Cache) (*file, *holder) {
	if index < 0 || int(index) >= len(p.c.files) {
		panic(fmt.Sprintf("there is no file %d", index))
	}
	return &p.c.files[index], p.holder(cache)
}

func (p *policy) holder(cache replication.Cache) *holder {
	all := p.c.holders.byEndpoint
	if cache == replication.NoCache {
		return nil
	} else if cache < 0 || int(cache) >= len(all) || all[cache] == nil || !all[cache].caches {
		panic(fmt.Sprintf("there is no cache %d; choose from Caches", cache))
	}
	return all[cache]
}

func (p *policy) replica(index replication.File, cache replication.Cache) *replica {
	if f, h := p.find(index, cache); h != nil {
		return p.c.replicas[f.at(h.endpoint)]
	}
	return nil
}

func (p *policy) Now() float64                 { return p.c.Run.Now() }
func (p *policy) Platform() *entities.Platform { return p.c.Run.Platform() }
func (p *policy) Files() []entities.SharedFile { return p.c.Run.Files() }
func (p *policy) Caches() []replication.Cache  { return p.c.holders.caches }

func (p *policy) Has(index replication.File, cache replication.Cache) bool {
	return p.replica(index, cache) != nil
}

func (p *policy) Load(cache replication.Cache) float64 {
	if h := p.holder(cache); h != nil {
		return p.c.holders.load(h)
	}
	return math.Inf(1)
}

func (p *policy) Victims(index replication.File, cache replication.Cache) iter.Seq2[replication.File, float64] {
	return func(yield func(replication.File, float64) bool) {
		f, h := p.find(index, cache)
		if h == nil || p.Has(index, cache) || !p.c.holders.canMakeRoom(h, f.Bytes) {
			return
		}
		for _, r := range slices.Collect(p.c.holders.victims(h, f.Bytes)) { // the policy may change their order meanwhile
			if !yield(replication.File(r.file.index), r.worth) {
				return
			}
		}
	}
}

func (p *policy) Copy(index replication.File, cache replication.Cache) bool {
	f, h := p.find(index, cache)
	switch {
	case h == nil:
		return false
	case index != p.present.File || cache != p.present.Cache:
		return p.c.copy(f, h, traces.OriginPolicy)
	case p.present.Hit: // perhaps by a master on the host, which its site's store need not have
		return p.Has(index, cache)
	default:
		return p.c.copy(f, h, traces.OriginRead)
	}
}

func (p *policy) SetWorth(index replication.File, cache replication.Cache, worth float64) {
	if math.IsNaN(worth) {
		panic("a worth is NaN")
	} else if r := p.replica(index, cache); r != nil {
		p.c.setWorth(r, worth)
	}
}
