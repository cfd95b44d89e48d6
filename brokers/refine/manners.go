package refine

import (
	"github.com/gridloom/gridloom/brokers/internal/dvfs"
)

// choices are what a search may choose beyond cores and an order.
type choices struct {
	states bool
	stores []int32

	defaults []defaultStore // by task: the last one looked up
}

type defaultStore struct {
	host, store int32
	known       bool
}

// chooseManners lets the search choose P-states and stores. A write waits for a store
// that is named, so only those are offered that could hold all the data at once.
func (s *search) chooseManners() {
	for host := range s.hosts {
		s.states = s.states || s.Host(host).Scalable()
	}
	if s.NumStores() < 2 {
		return
	}
	bytes := 0.0
	for task := range s.NumTasks() {
		for datum := range s.Task(task).Outputs() {
			bytes += datum.Bytes()
		}
	}
	for store := range s.NumStores() {
		if bytes > 0 && bytes <= s.Store(store).Capacity() {
			s.stores = append(s.stores, int32(store))
		}
	}
}

// setState gives a run a P-state, or as near one as its host has; but none where it
// cannot be tuned, or the switches could not be timed.
func (s *search) setState(r *run, state int32) {
	r.state = none
	if state == none {
		return
	}
	host := s.Host(int(r.host))
	state = min(state, int32(host.NumPStates()-1))
	if int(state) != host.RestingPState() && dvfs.Tunable(s.Task(int(r.task)), host) && (s.quick || host.SwitchLatency() == 0) {
		r.state = state
	}
}

// retune gives a run another P-state, or at times all the runs of its core.
func (s *search) retune(at int) (from int, changed bool) {
	chosen, whole := s.current[at], s.random.IntN(16) == 0
	state := int32(s.random.IntN(s.Host(int(chosen.host)).NumPStates()))
	if !whole {
		s.setState(&s.proposal[at], state)
		return at, s.proposal[at].state != chosen.state
	}
	for i := len(s.proposal) - 1; i >= 0; i-- {
		if r := &s.proposal[i]; r.core == chosen.core {
			s.setState(r, state)
			if r.state != s.current[i].state {
				from, changed = i, true
			}
		}
	}
	return from, changed
}

// redirect sends a run's outputs to another store, or at times all that share its store:
// a store that is busy anyway takes further data for nothing.
func (s *search) redirect(at int) (from int, changed bool) {
	source, target := s.actualStore(&s.current[at]), s.stores[s.random.IntN(len(s.stores))]
	if source == int(target) {
		return 0, false
	} else if s.random.IntN(16) > 0 {
		s.proposal[at].store = target
		return at, len(s.Children(int(s.current[at].task))) > 0
	}
	for i := range s.proposal {
		if s.actualStore(&s.proposal[i]) == source {
			s.proposal[i].store = target
		}
	}
	return 0, true
}

// actualStore returns the store that a run's outputs are expected to go to.
func (s *search) actualStore(r *run) int {
	if r.store != none {
		return int(r.store)
	} else if s.defaults == nil {
		s.defaults = make([]defaultStore, s.NumTasks())
	}
	d := &s.defaults[r.task]
	if !d.known || d.host != r.host {
		*d = defaultStore{r.host, int32(s.DefaultStore(int(r.task), int(r.host)).Index()), true}
	}
	return int(d.store)
}
