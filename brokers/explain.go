package brokers

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/internal/state"
)

// explain fails with the reason why a slot never ends.
func (s *Schedule) explain(slot Slot) {
	p := s.problem
	t := p.tasks[slot.Task]
	if obstacle := p.run.LeadObstacle(t, slot.Host); obstacle != "" {
		s.fail("task %q cannot run on host %q, which %s", t.Spec().Name, p.Host(slot.Host).Name(), obstacle)
	}
	needs := func(largest float64, from, store int) {
		if err := p.missingRoute(t, from, store, slot.Host); err != nil && largest != noData {
			s.fail("%w", err)
		}
	}
	for _, e := range p.parents[slot.Task] {
		if math.IsInf(s.Arrival(e, slot.Host), 1) {
			parent, _ := s.Booked(e.Parent)
			needs(e.largest, parent.Host, s.storeOf(parent))
		}
	}
	for _, in := range p.outside[slot.Task] {
		if _, sent := p.sentArrival(in.parent, in.datum, slot.Host); !sent {
			needs(in.largest, in.parent.Host(), in.store)
		}
	}
	homes, _ := t.Homes()
	for _, home := range homes {
		needs(0, home, state.NoStore)
	}
	for _, file := range t.Reads() {
		holders := p.run.Catalog().Holders(int(file))
		if math.IsInf(p.run.Catalog().AccessTime(int(file), slot.Host), 1) {
			needs(0, holders[0], state.NoStore)
		}
	}
	s.fail("task %q would end beyond the largest time there is", t.Spec().Name)
}

// missingRoute returns an error if a reader's input cannot go between two endpoints, by way of a store or NoStore.
func (p *Problem) missingRoute(reader *state.Task, from, store, to int) error {
	stops := []int{from, to}
	if store != state.NoStore {
		stops = slices.Insert(stops, 1, p.run.Endpoint(store))
	}
	for i := 1; i < len(stops); i++ {
		if math.IsInf(p.run.Path(stops[i-1], stops[i]).Latency, 1) {
			return p.run.NoRoute(reader, stops[i-1], stops[i])
		}
	}
	return nil
}

// explain returns the route that keeps an input from coming from a run, if one does.
func (p *Problem) explain(reader *state.Task, from *Run, to int) error {
	host, store := from.Cores[0].Host, from.Store.number()
	if store == state.NoStore && p.run.HasStores() {
		store = p.DefaultStore(from.Task, host).index
	}
	return p.missingRoute(reader, host, store, to)
}
