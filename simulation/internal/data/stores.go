package data

import (
	"fmt"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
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

	wasWritten bool
}

// stores keeps the room in the stores.
type stores struct {
	run    *state.Run
	writer state.DataWriter
	files  func() SharedFiles
	fail   func(error)

	rewrites int // transfers that have put a datum into a store once more

	largest *entities.Store // nil if one has no limit

	peak     []float64 // by store: the most bytes
	waiting  []*move   // writes that found no room, in the order they came
	smallest float64   // no more than the bytes of any of them
}

func newStores(run *state.Run, writer state.DataWriter, files func() SharedFiles, fail func(error)) stores {
	return stores{run: run, writer: writer, files: files, fail: fail, largest: largestStore(run.Platform()), peak: make([]float64, run.NumStores())}
}

// start sends a write whose producer has finished, or has it wait for room.
func (s *stores) start(m *move) {
	if !s.tryToStart(m) {
		if len(s.waiting) == 0 || m.size() < s.smallest {
			s.smallest = m.size()
		}
		s.waiting = append(s.waiting, m)
	}
}

// tryToStart reports whether a write need wait for room no more.
func (s *stores) tryToStart(m *move) bool {
	mover := m.job.mover
	if m.Ended() {
		return true
	} else if !mover.transfers.IsUp(int(m.src)) || !m.job.isHeldOn(m.producer, noDatum, int(m.src)) {
		mover.graph.BeginAgain(&m.Step)
		return true
	}
	store, found := s.choose(m)
	if !found {
		return false
	}
	m.dst = int32(s.run.Endpoint(store))
	s.files().EvictFor(store, m.size())
	s.put(store, m.size())
	m.send()
	return true
}

func (s *stores) put(store int, bytes float64) {
	s.writer.Put(store, bytes)
	s.peak[store] = max(s.peak[store], s.run.Store(store).Used())
}

// hasRoom counts that of the copies which can be evicted.
func (s *stores) hasRoom(store int, bytes float64) bool {
	return s.run.Platform().Stores()[store].Holds(s.run.Store(store).Used() - s.files().Evictable(store) + bytes)
}

// TakeRoom is for a copy of a shared file, which fits.
func (m *Mover) TakeRoom(store int, bytes float64) { m.stores.put(store, bytes) }

// FreeRoom undoes that. OfferRoom comes next, unless another copy takes the room.
func (m *Mover) FreeRoom(store int, bytes float64) { m.writer.Remove(store, bytes) }

// OfferRoom starts the writes that have waited for room in a store.
func (m *Mover) OfferRoom(store int) { m.stores.offerRoom(store) }

// choose returns the store that was named, or else the nearest, if it has room. Of stores
// equally near it takes the least busy, wherever transfers can slow each other.
func (s *stores) choose(m *move) (best int, found bool) {
	first, end := 0, s.run.NumStores()
	if named := m.namedStore(); named != state.NoStore {
		first, end = named, named+1
	}
	var (
		reachable, largeEnough bool
		bytes, largest         = m.size(), m.largestOfProducer()
		bestRank               state.StoreRank
	)
	for store := first; store < end; store++ {
		spec, held := &s.run.Platform().Stores()[store], s.run.Store(store)
		rank, hasRoute := s.run.RankStore(store, int(m.src), largest) // estimates take a task's outputs to go to one store
		if !hasRoute {
			continue
		}
		reachable, largeEnough = true, largeEnough || spec.Holds(bytes)
		isLessBusy := s.run.Network() != network.Ideal && held.Transfers() < s.run.Store(best).Transfers()
		if s.hasRoom(store, bytes) && (!found || rank.Beats(bestRank) || rank == bestRank && isLessBusy) {
			best, bestRank, found = store, rank, true
		}
	}
	producer := m.producer.Spec()
	if !reachable {
		s.fail(state.NewNoRouteError(s.run.Platform(), producer.Line, fmt.Sprintf("datum %q", m.name()), int(m.src), s.run.Endpoint(first)))
	} else if !largeEnough {
		s.fail(tooLarge(producer, m.name(), bytes, s.describe(m)))
	}
	return best, found
}

// largestOfProducer is worked out once, as a task may have very many outputs.
func (m *move) largestOfProducer() float64 {
	own := &m.job.outputs[m.producer.Index()]
	if own.largest == 0 {
		own.largest = m.producer.LargestOutput()
	}
	return own.largest
}

func (m *move) namedStore() int {
	if m.dst >= 0 {
		return int(m.dst) - m.job.mover.run.NumHosts()
	}
	return m.producer.Store()
}

func (s *stores) describe(m *move) string {
	if named := m.namedStore(); named != state.NoStore || s.run.NumStores() == 1 {
		return state.Describe(s.run.Platform(), s.run.Endpoint(max(0, named)))
	}
	return "any store within reach"
}

// ended does the books for a write or a read that is over, delivered or not.
func (s *stores) ended(m *move) {
	datum := &m.job.stored[m.datum]
	if !m.writes {
		datum.reads--
	} else if !m.delivered {
		datum.write = nil
	}
	s.freeIfRead(datum)
}

func (s *stores) freeIfRead(datum *stored) {
	switch m := datum.write; {
	case m == nil:
	case !m.delivered:
		m.dropIfUnwanted()
	case datum.unplaced == 0 && datum.reads == 0:
		datum.write = nil
		s.free(m.namedStore(), m.bytes)
	}
}

// abandon frees the room of a write whose transfer has been cancelled.
func (s *stores) abandon(m *move) {
	store := m.namedStore()
	m.dst = m.preferredDst
	s.free(store, m.bytes)
}

func (s *stores) free(store int, bytes float64) {
	s.writer.Remove(store, bytes)
	s.offerRoom(store)
	s.files().RoomFreed()
}

func (s *stores) offerRoom(store int) {
	for i := 0; i < len(s.waiting) && s.hasRoom(store, s.smallest); i++ {
		if s.tryToStart(s.waiting[i]) {
			copy(s.waiting[1:], s.waiting[:i])
			s.waiting, i = s.waiting[1:], i-1
		}
	}
}

func (s *stores) noteWritten(datum *stored) {
	if datum.wasWritten {
		s.rewrites++
	}
	datum.wasWritten = true
}

// Rewrites counts the transfers that have put a datum into a store once more. They could go on for ever, and so are no progress.
func (m *Mover) Rewrites() int { return m.stores.rewrites }

// FullStore describes a write that waits for room, if one does.
func (m *Mover) FullStore() (description string, found bool) {
	i := slices.IndexFunc(m.stores.waiting, func(write *move) bool { return !write.Ended() })
	if i < 0 {
		return "", false
	}
	write := m.stores.waiting[i]
	return fmt.Sprintf("datum %q of %v finds no room in %s, which is full of data whose readers cannot take them yet",
		write.name(), units.Bytes(write.size()), m.stores.describe(write)), true
}
