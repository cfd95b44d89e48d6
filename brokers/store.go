package brokers

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/state"
)

// A Store is a storage node as a broker sees it. It can be compared and used as a map key.
// The zero value stands for the default: the store in which the write would end first.
type Store struct {
	s     *entities.Store
	index int
}

// NumStores returns the number of stores. If there are any, all data go through one.
func (v *View) NumStores() int { return v.run().NumStores() }

// Store returns the i-th store.
func (v *View) Store(i int) Store { return Store{&v.run().Platform().Stores()[i], i} }

// FreeBytes returns the room that a store has now; +Inf if it has no limit.
func (v *View) FreeBytes(store Store) float64 {
	return max(0, store.Capacity()-v.run().Store(store.index).Used())
}

// Index returns the store's place among the platform's, from 0.
func (s Store) Index() int { return s.index }

// Name returns the store's name.
func (s Store) Name() string { return s.s.Name }

// Capacity returns the bytes that the store can hold; +Inf if it has no limit.
func (s Store) Capacity() float64 { return orUnlimited(s.s.Capacity) }

// Power returns the store's watts when idle, and with any transfer under way; 0 if it has no figures.
func (s Store) Power() (idle, busy float64) { return idleAndBusy(s.s.Power) }

func (s Store) number() int {
	if s.s == nil {
		return state.NoStore
	}
	return s.index
}

// NumStores returns the number of stores. If there are any, all data go through one, and
// every estimate of an edge is a write and a read, even within a host.
func (p *Problem) NumStores() int { return p.view.NumStores() }

// Store describes a store.
func (p *Problem) Store(i int) Store { return p.view.Store(i) }

// Endpoint returns the number by which a [Move] names a store.
func (p *Problem) Endpoint(store Store) int { return p.run.Endpoint(store.index) }

// DefaultStore returns the store that takes a task's outputs from a host if none is
// chosen: that in which the largest would be written first.
func (p *Problem) DefaultStore(task, host int) Store {
	return p.Store(p.run.NearestStore(host, p.largestOutputs[task]))
}

// WriteTime estimates how long bytes take from a host into a store, with the route to
// themselves. It is +Inf if there is no route.
func (p *Problem) WriteTime(bytes float64, host int, store Store) float64 {
	return p.run.Path(host, p.Endpoint(store)).Time(bytes)
}

// ReadTime is [Problem.WriteTime] the other way.
func (p *Problem) ReadTime(bytes float64, store Store, host int) float64 {
	return p.run.Path(p.Endpoint(store), host).Time(bytes)
}

// EdgeTimeThrough is [Problem.EdgeTime] for a parent whose outputs go to the given store.
func (p *Problem) EdgeTimeThrough(e Edge, from int, store Store, to int) float64 {
	switch {
	case e.largest == noData || !p.run.HasStores():
		return p.serveTime(e.largest, from, to)
	case store.s == nil:
		store = p.DefaultStore(e.Parent, from)
	}
	return max(p.lag, throughStore(p.run, e.largest, from, store.index, to))
}

func throughStore(b *state.Run, bytes float64, from, store, to int) float64 {
	return b.Path(from, b.Endpoint(store)).Time(bytes) + b.Path(b.Endpoint(store), to).Time(bytes)
}
