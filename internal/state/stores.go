package state

import "math"

// HasStores reports whether all data go through stores.
func (r *Run) HasStores() bool { return len(r.stores) > 0 }

// NumStores returns the number of stores.
func (r *Run) NumStores() int { return len(r.stores) }

// Store returns the i-th store.
func (r *Run) Store(i int) *Store { return &r.stores[i] }

// A Store is a store and what it holds.
type Store struct {
	used            float64
	data, transfers int

	surveyed, universal bool
}

// Used returns the bytes that the store holds, those being written included.
func (s *Store) Used() float64 { return s.used }

// Transfers returns how many are under way to or from the store.
func (s *Store) Transfers() int { return s.transfers }

// Endpoint returns a store's endpoint in the network.
func (r *Run) Endpoint(store int) int { return len(r.hosts) + store }

// A StoreRank says how well a store suits the outputs of a task for which none is chosen.
type StoreRank struct {
	flaws int     // 2 if it is too small, plus 1 if it cannot reach every host
	time  float64 // of the write, with the network to itself
}

// RankStore ranks a store for a task on a host whose largest output has so many bytes.
func (r *Run) RankStore(store, host int, largest float64) (rank StoreRank, reachable bool) {
	path := r.Path(host, r.Endpoint(store))
	if !r.platform.Stores()[store].Holds(largest) {
		rank.flaws = 2
	}
	if !r.reachesAll(store) {
		rank.flaws++
	}
	rank.time = path.Time(largest)
	return rank, !math.IsInf(path.Latency, 1)
}

// Beats reports whether the rank is the better of two.
func (r StoreRank) Beats(other StoreRank) bool {
	return r.flaws < other.flaws || r.flaws == other.flaws && r.time < other.time
}

// NearestStore returns the store of best rank, whatever it holds now. Ties go to the earlier.
func (r *Run) NearestStore(host int, bytes float64) (nearest int) {
	best, found := StoreRank{}, false
	for store := range r.stores {
		if rank, reachable := r.RankStore(store, host, bytes); reachable && (!found || rank.Beats(best)) {
			nearest, best, found = store, rank, true
		}
	}
	return nearest
}

// reachesAll reports whether every host can read from a store.
func (r *Run) reachesAll(store int) bool {
	s := &r.stores[store]
	if !s.surveyed {
		s.surveyed, s.universal = true, true
		for host := 0; host < len(r.hosts) && s.universal; host++ {
			s.universal = r.hosts[host].VM != nil || !math.IsInf(r.Path(r.Endpoint(store), host).Latency, 1)
		}
	}
	return s.universal
}

// StoreOf returns the store to which the outputs of a placed task are expected to go.
func (r *Run) StoreOf(t *Task) int {
	if t.Store() != NoStore {
		return t.Store()
	}
	return r.NearestStore(t.Host(), t.LargestOutput())
}
