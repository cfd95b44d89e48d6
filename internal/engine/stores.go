package engine

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/units"
)

// A stored datum is one on a platform with stores. It takes room from the start of its
// write until no reader can still want it. If one does after all, as its host has
// failed, it is written again.
type stored struct {
	write    *move // nil before that is decided, and once the room is freed
	unplaced int32 // dependencies on it whose child has yet to ask for it
	reads    int32 // that have not ended
}

// stores keeps the room in the stores.
type stores struct {
	*world
	held     []int     // by store: how many data
	peak     []float64 // by store: the most bytes
	waiting  []*move   // writes that found no room, in the order they came
	smallest float64   // no more than the bytes of any of them
}

func (s *stores) init(w *world) {
	s.world, s.held, s.peak = w, make([]int, len(w.board.Stores)), make([]float64, len(w.board.Stores))
}

func (s *stores) admit(j *job) {
	if !s.board.HasStores() || len(j.Spec.Data()) == 0 {
		return
	}
	j.stored = make([]stored, len(j.Spec.Data()))
}

// produced has a task's outputs written, whether or not their readers are placed.
func (s *stores) produced(t *task) {
	if !t.job.isStored() {
		return
	}
	for _, d := range t.job.Spec.Outputs(int(t.Index)) {
		if d.Datum != entities.NoDatum {
			s.writeIfClaimed(t, d.Datum)
		}
	}
}

func (s *stores) writeIfClaimed(producer *task, datum int) {
	if producer.job.stored[datum].unplaced > 0 {
		s.staging.written(producer, datum)
	}
}

// start sends a write whose producer has finished, or has it wait for room.
func (s *stores) start(m *move) {
	if !s.tryToStart(m) {
		if len(s.waiting) == 0 || m.bytes() < s.smallest {
			s.smallest = m.bytes()
		}
		s.waiting = append(s.waiting, m)
	}
}

func (s *stores) tryToStart(m *move) bool {
	store, found := s.choose(m)
	if !found {
		return false
	}
	m.dst = int32(s.board.Endpoint(store))
	s.held[store]++
	s.board.Stores[store].Used += m.bytes()
	s.peak[store] = max(s.peak[store], s.board.Stores[store].Used)
	m.send()
	return true
}

// choose returns the store that was named, or else the nearest, if it has room. Of stores
// equally near it takes the least busy, wherever transfers can slow each other.
func (s *stores) choose(m *move) (best int, found bool) {
	first, end := 0, len(s.board.Stores)
	if named := m.namedStore(); named != board.NoStore {
		first, end = named, named+1
	}
	largest := m.producer.largestOutput()
	var (
		reachable, largeEnough bool
		bytes                  = m.bytes()
		bestRank               board.StoreRank
	)
	for store := first; store < end; store++ {
		spec, state := &s.board.Platform.Stores()[store], &s.board.Stores[store]
		rank, hasRoute := s.board.RankStore(store, int(m.src), largest) // estimates take a task's outputs to go to one store
		if !hasRoute {
			continue
		}
		if reachable, largeEnough = true, largeEnough || spec.Holds(bytes); !spec.Holds(state.Used + bytes) {
			continue
		}
		isLessBusy := s.board.Network != network.Ideal && state.Transfers < s.board.Stores[best].Transfers
		if !found || rank.Beats(bestRank) || rank == bestRank && isLessBusy {
			best, bestRank, found = store, rank, true
		}
	}
	if !reachable {
		s.fail(board.NewNoRouteError(s.board.Platform, m.producer.Spec.Line, fmt.Sprintf("datum %q", m.name()), int(m.src), s.board.Endpoint(first)))
	} else if !largeEnough {
		s.fail(tooLarge(m.producer.Spec, m.name(), bytes, s.describe(m)))
	}
	return best, found
}

func (m *move) namedStore() int {
	if m.dst >= 0 {
		return int(m.dst) - len(m.staging.board.Hosts)
	}
	return m.producer.Store()
}

func (s *stores) describe(m *move) string {
	if named := m.namedStore(); named != board.NoStore || len(s.board.Stores) == 1 {
		return board.Describe(s.board.Platform, s.board.Endpoint(max(0, named)))
	}
	return "any store within reach"
}

// ended does the books for a write or a read that is over, delivered or not.
func (s *stores) ended(m *move) {
	datum := &m.producer.job.stored[m.datum]
	if !m.writes {
		datum.reads--
	} else if !m.delivered {
		datum.write = nil
	}
	s.freeIfRead(datum)
}

func (s *stores) freeIfRead(datum *stored) {
	m := datum.write
	if m == nil || !m.delivered || datum.unplaced > 0 || datum.reads > 0 {
		return
	}
	store := m.namedStore()
	state := &s.board.Stores[store]
	datum.write, state.Used = nil, state.Used-m.bytes()
	if s.held[store]--; s.held[store] == 0 {
		state.Used = 0 // not some residue of rounding
	}
	hasRoom := func() bool { return s.board.Platform.Stores()[store].Holds(state.Used + s.smallest) }
	for i := 0; i < len(s.waiting) && hasRoom(); i++ {
		if s.tryToStart(s.waiting[i]) {
			copy(s.waiting[1:], s.waiting[:i])
			s.waiting, i = s.waiting[1:], i-1
		}
	}
}

// dropUnwanted ends the waiting writes whose readers have all failed.
func (s *stores) dropUnwanted() {
	var dropped []*move
	s.waiting = slices.DeleteFunc(s.waiting, func(m *move) bool {
		if m.unwanted() {
			dropped = append(dropped, m)
			return true
		}
		return false
	})
	for _, m := range dropped {
		m.end()
	}
}

// obstacle says why a stuck run has writes waiting, if it has.
func (s *stores) obstacle() []string {
	if len(s.waiting) == 0 {
		return nil
	}
	m := s.waiting[0]
	return []string{fmt.Sprintf("datum %q of %v finds no room in %s, which is full of data whose readers cannot take them yet",
		m.name(), units.Bytes(m.bytes()), s.describe(m))}
}

// largestOutput is worked out once, as a task may have very many.
func (t *task) largestOutput() float64 {
	if t.job.largest == nil {
		t.job.largest = make([]float64, len(t.job.tasks))
	}
	if t.job.largest[t.Index] == 0 {
		t.job.largest[t.Index] = t.LargestOutput()
	}
	return t.job.largest[t.Index]
}
