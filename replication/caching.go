package replication

import (
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/units"
)

// None never makes a copy.
type None struct{}

// Read implements [Policy].
func (None) Read(Grid, Read) {}

// LRU keeps every file that is read, and evicts the one that was read longest ago.
type LRU struct{}

// Read implements [Policy].
func (LRU) Read(grid Grid, read Read) { grid.Copy(read.File, read.Cache) }

// Frequency is the parameters of the policies that count a file's reads at each cache, whether or not that has it.
type Frequency struct {
	Window units.Seconds `doc:"how long a read counts; for the whole run if not given"`
}

// LFU returns a policy that keeps every file that is read, and evicts the one that has been read least often.
func (f Frequency) LFU(sim.Key) (Policy, error) {
	return f.counting(func(Grid, Read, float64) bool { return true }), nil
}

// Economic returns a policy that evicts as LFU does, but keeps a file only if it is worth more than all its victims together.
//
// That is the rule of OptorSim (Bell et al., 2003). A file's worth is its expected number of reads, for which we take that of the window.
func (f Frequency) Economic(sim.Key) (Policy, error) {
	return f.counting(func(grid Grid, read Read, worth float64) bool {
		for _, lost := range grid.Victims(read.File, read.Cache) {
			worth -= lost
		}
		return worth > 0
	}), nil
}

// counting returns a policy under which a copy is worth its reads. Each read takes amortised logarithmic time.
func (f Frequency) counting(keeps func(grid Grid, read Read, worth float64) bool) Policy {
	type place struct {
		file  File
		cache Cache
	}
	type pastRead struct {
		place
		expires float64
	}
	var history []pastRead
	reads := map[place]float64{}
	return Func(func(grid Grid, read Read) {
		if read.Cache == NoCache {
			return
		}
		for ; len(history) > 0 && history[0].expires <= grid.Now(); history = history[1:] {
			old := history[0].place
			if reads[old]--; reads[old] == 0 {
				delete(reads, old)
			}
			grid.SetWorth(old.file, old.cache, reads[old])
		}
		here := place{read.File, read.Cache}
		reads[here]++
		if f.Window > 0 {
			history = append(history, pastRead{here, grid.Now() + float64(f.Window)})
		}
		if !read.Hit && keeps(grid, read, reads[here]) {
			grid.Copy(read.File, read.Cache)
		}
		grid.SetWorth(read.File, read.Cache, reads[here])
	})
}
