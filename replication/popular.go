package replication

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridloom/gridloom/sim"
)

// Popular is the parameters of a policy that caches as [LRU] does, and pushes hot files to further caches in the background.
type Popular struct {
	Threshold int    `default:"10" min:"1" doc:"each time that a file has been read so often more, one more copy is pushed"`
	To        string `default:"least-loaded" choices:"least-loaded,random" doc:"which cache gets it, of those that serve hosts and lack the file"`
}

// New returns the policy, after DataLeastLoaded and DataRandom of Ranganathan and Foster (2002). Ties in load are drawn. A push
// takes time n log n in the caches.
func (p Popular) New(key sim.Key) (Policy, error) {
	type candidate struct {
		cache     Cache
		load, lot float64
	}
	var candidates []candidate
	random, reads := key.Rand(), map[File]int{}
	return Func(func(grid Grid, read Read) {
		grid.Copy(read.File, read.Cache)
		if reads[read.File]++; reads[read.File] < p.Threshold {
			return
		}
		delete(reads, read.File)
		candidates = candidates[:0]
		for _, cache := range grid.Caches() {
			if grid.Has(read.File, cache) {
				continue
			}
			if load := grid.Load(cache); p.To == "random" && !math.IsInf(load, 1) {
				candidates = append(candidates, candidate{cache, 0, random.Float64()})
			} else if !math.IsInf(load, 1) {
				candidates = append(candidates, candidate{cache, load, random.Float64()})
			}
		}
		slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.load, b.load), cmp.Compare(a.lot, b.lot)) })
		for _, c := range candidates {
			if grid.Copy(read.File, c.cache) {
				return
			}
		}
	}), nil
}
