// Package replication decides which copies of a workload's shared files are made, and which are kept.
//
// A [Policy] has one method, which is called for each read. The simplest keeps whatever is read:
//
//	replication.Func(func(grid replication.Grid, read replication.Read) { grid.Copy(read.File, read.Cache) })
//
// Name one of your own with define.Replication, and scenarios can ask for it as for those of this package.
package replication

import (
	"iter"

	"github.com/gridloom/gridloom/entities"
)

// A File is one of the workload's shared files, numbered from 0 as listed.
type File int

// A Cache is a place for copies: a host that has a cache, or a store. Its number is its endpoint.
type Cache int

// NoCache is that of a host which has none, and whose site has no store. It takes no copies.
const NoCache Cache = -1

// A Read is a file that a task needs on the host where it has just been placed.
type Read struct {
	File  File
	Cache Cache // the host's own, or else the store of its site
	Hit   bool  // the file is in that, or on the host
}

// A Policy serves one run.
type Policy interface {
	// Read is called before the file is fetched. Unless the policy has it copied to the read's cache, it is read without being kept.
	Read(Grid, Read)
}

// A Func is a policy without state of its own.
type Func func(Grid, Read)

// Read implements [Policy].
func (f Func) Read(grid Grid, read Read) { f(grid, read) }

// A Grid is a run's files and caches as a policy sees them. It is valid during the call.
type Grid interface {
	// Now returns the simulated time.
	Now() float64
	// Platform returns the run's platform, which has the names and sites of the caches.
	Platform() *entities.Platform
	// Files describes all files. The slice must not be changed.
	Files() []entities.SharedFile
	// Caches returns all caches, in rising order. The slice must not be changed.
	Caches() []Cache
	// Has reports whether a cache has a copy of a file, or one is on its way there.
	Has(File, Cache) bool
	// Load returns the cores of the tasks that are placed on a cache's hosts, over the cores of those. It is +Inf if it serves no host.
	Load(Cache) float64

	// Victims yields the copies that a copy of the file would evict, each with its worth. It yields none if there is room, or none can be made.
	Victims(File, Cache) iter.Seq2[File, float64]
	// Copy evicts the victims, and begins a copy. It reports false, and does nothing, if the cache is down, is out of reach or cannot make room.
	// Any copy but that of the present read goes on in the background.
	Copy(File, Cache) bool
	// SetWorth says how much a copy is worth, if the cache has it. The default is 0. The copy of least worth is evicted first, and of
	// equal ones that which was read longest ago. A master copy is never evicted, nor one that is in use.
	SetWorth(File, Cache, float64)
}

// Settings are how a run replicates. The zero value is [LRU], with one source for each read.
type Settings struct {
	Policy Policy
	// Sources is how many copies a transfer draws on at once, at most.
	Sources int
	// MinCopies is how many copies of each file are kept on hosts that are up and in stores, as far as there is room.
	MinCopies int
}
