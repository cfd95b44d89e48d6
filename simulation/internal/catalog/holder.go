package catalog

import (
	"cmp"
	"iter"
	"math"

	"github.com/google/btree"

	"github.com/gridloom/gridloom/internal/resource"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/replication"
	"github.com/gridloom/gridloom/simulation/internal/data"
)

// A holder is a host or store that has replicas, or may.
type holder struct {
	endpoint  int
	store     int     // or state.NoStore
	capacity  float64 // 0 is unlimited
	caches    bool    // it takes copies, and not only masters
	transient bool    // it is rented, so it serves only itself
	hosts     []int   // that it serves
	cores     int     // of those

	replicas                     []*replica
	idle                         *btree.BTreeG[rank] // the replicas that can be evicted, first to go first
	used, idleBytes, protectedIn float64             // bytes; a store's used is the run's, as it holds data too
	offered                      bool                // it is in the list of stores with new room
}

type rank struct {
	worth    float64
	lastRead int
	replica  *replica
}

func goesFirst(a, b rank) bool {
	return a.worth < b.worth || a.worth == b.worth && a.lastRead < b.lastRead
}

// holders are all of a run.
type holders struct {
	run        *state.Run
	mover      *data.Mover
	byEndpoint []*holder
	byHost     []*holder // that which keeps a host's copies, or nil
	caches     []replication.Cache
	roomier    []*holder // stores in which a replica has become idle
}

func newHolders(run *state.Run, mover *data.Mover) holders {
	platform := run.Platform()
	all := holders{run: run, mover: mover, byEndpoint: make([]*holder, run.NumHosts()+run.NumStores()), byHost: make([]*holder, run.NumHosts())}
	for host := range platform.Hosts() {
		if spec := &platform.Hosts()[host]; spec.Cache > 0 {
			h := all.addCache(host, state.NoStore, spec.Cache)
			h.transient, all.byHost[host] = spec.Rental != nil, h
		}
	}
	atSite := map[string][]*holder{}
	for store, spec := range platform.Stores() {
		atSite[spec.Site] = append(atSite[spec.Site], all.addCache(run.Endpoint(store), store, spec.Capacity))
	}
	for host := range platform.Hosts() {
		spec := &platform.Hosts()[host]
		if all.byHost[host] == nil && spec.Site != "" && spec.VM == nil {
			all.byHost[host] = all.nearest(atSite[spec.Site], host)
		}
		if h, isClosed := all.byHost[host], spec.Users != nil && len(spec.Users) == 0; h != nil && !isClosed {
			h.hosts, h.cores = append(h.hosts, host), h.cores+spec.Cores
		}
	}
	return all
}

func (all *holders) addCache(endpoint, store int, capacity float64) *holder {
	const degree = 16
	h := &holder{endpoint: endpoint, store: store, capacity: capacity, caches: true, idle: btree.NewG(degree, goesFirst)}
	all.byEndpoint[endpoint], all.caches = h, append(all.caches, replication.Cache(endpoint))
	return h
}

// nearest returns the store from which a host would read a gigabyte first, so a disk beats a tape; or nil if it reaches none.
// The choice is for the whole run, so each link counts at its best.
func (all *holders) nearest(stores []*holder, host int) (nearest *holder) {
	least := math.Inf(1)
	for _, h := range stores {
		_, path := all.run.Platform().Topology().FindPath(nil, h.endpoint, host)
		if seconds := path.Time(1e9); seconds < least {
			nearest, least = h, seconds
		}
	}
	return nearest
}

// of returns the holder at an endpoint. A host without a cache has room for any masters.
func (all *holders) of(endpoint int) *holder {
	all.byEndpoint[endpoint] = cmp.Or(all.byEndpoint[endpoint], &holder{endpoint: endpoint, store: state.NoStore})
	return all.byEndpoint[endpoint]
}

// serving returns the holder that keeps a host's copies, or nil.
func (all *holders) serving(host int) *holder { return all.byHost[host] }

func (all *holders) used(h *holder) float64 {
	if h.store != state.NoStore {
		return all.run.Store(h.store).Used()
	}
	return h.used
}

func (all *holders) take(h *holder, bytes float64) {
	h.used += bytes
	if h.store != state.NoStore {
		all.mover.TakeRoom(h.store, bytes)
	}
}

func (all *holders) free(h *holder, bytes float64) {
	h.used -= bytes
	if len(h.replicas) == 0 {
		h.used = 0 // not some residue of rounding
	}
	if h.store != state.NoStore {
		all.mover.FreeRoom(h.store, bytes)
		all.noteRoom(h)
	}
}

// canMakeRoom reports whether bytes would fit once all idle replicas were evicted.
func (all *holders) canMakeRoom(h *holder, bytes float64) bool {
	return resource.Within(all.used(h)-h.idleBytes+bytes, h.capacity)
}

// victims yields the idle replicas that must go for bytes to fit.
func (all *holders) victims(h *holder, bytes float64) iter.Seq[*replica] {
	return func(yield func(*replica) bool) {
		needed := all.used(h) + bytes
		h.idle.Ascend(func(next rank) bool {
			if resource.Within(needed, h.capacity) {
				return false
			}
			needed -= next.replica.file.Bytes
			return yield(next.replica)
		})
	}
}

func (all *holders) noteRoom(h *holder) {
	if h.store != state.NoStore && !h.offered {
		h.offered, all.roomier = true, append(all.roomier, h)
	}
}

// offerRoom lets the writes go on that have waited for room in a store.
func (all *holders) offerRoom() {
	roomier := all.roomier
	all.roomier = nil
	for _, h := range roomier {
		h.offered = false
		all.mover.OfferRoom(h.store)
	}
}

func (all *holders) load(h *holder) float64 {
	if h.cores == 0 {
		return math.Inf(1)
	}
	placed := 0
	for _, host := range h.hosts {
		placed += all.run.Host(host).Placed().Cores
	}
	return float64(placed) / float64(h.cores)
}
