package data

import (
	"math"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/simulation/internal/meter"
)

// Transfers takes every transfer to the network, and meters the stores at its ends.
type Transfers struct {
	run         *state.Run
	writer      state.DataWriter
	network     *network.Network
	meter       *meter.Meter
	observer    *events.Observer
	holdOutputs func(host, change int)
}

// NewTransfers returns a run's transfers, none yet. They count among what holdOutputs is told has yet to leave a host.
func NewTransfers(run *state.Run, writer state.DataWriter, n *network.Network, m *meter.Meter, observer *events.Observer, holdOutputs func(host, change int)) *Transfers {
	for i, store := range run.Platform().Stores() {
		if store.Power != nil {
			m.CountEnergy(run.Endpoint(i), store.Tariff)
		}
	}
	return &Transfers{run, writer, n, m, observer, holdOutputs}
}

// A Transfer is bytes under way. Its owner keeps it, and is the receiver.
type Transfer struct {
	src, dst, from, to int32
	bytes, start       float64
}

// Bytes returns the transfer's true size.
func (t *Transfer) Bytes() float64 { return t.bytes }

// Start returns when it was sent.
func (t *Transfer) Start() float64 { return t.start }

// isFree reports whether a move stays inside a host that has no loopback, and so is no transfer.
func (s *Transfers) isFree(src, dst int) bool {
	return src == dst && s.run.Path(src, dst) == network.Path{Bandwidth: math.Inf(1)}
}

// Send starts a transfer, and reports whether it has a route. The receiver must call Finish.
func (s *Transfers) Send(t *Transfer, src, dst int, bytes float64, receiver network.Receiver) bool {
	from, to := s.run.Node(src), s.run.Node(dst)
	*t = Transfer{int32(src), int32(dst), int32(from), int32(to), bytes, s.run.Now()}
	s.count(t, +1)
	return s.network.Send(from, to, bytes, receiver) == nil
}

// Finish ends a transfer that has been delivered. The event has only what the owner knows of its cargo.
func (s *Transfers) Finish(t *Transfer, route []network.Hop, e events.Transfer) {
	s.count(t, -1)
	if observe := s.observer.TransferEnded; observe != nil {
		e.Src, e.Dst, e.From, e.To = int(t.src), int(t.dst), int(t.from), int(t.to)
		e.Bytes, e.Start, e.Finish, e.Route = t.bytes, t.start, s.run.Now(), route
		observe(e)
	}
}

func (s *Transfers) count(t *Transfer, change int) {
	now := s.run.Now()
	s.meter.Reach(now)
	for _, end := range [...]int{int(t.src), int(t.dst)} {
		if store := end - s.run.NumHosts(); store >= 0 {
			if s.meter.Due(end, now) {
				s.meter.Read(end, now, s.reading(store))
			}
			s.writer.CountTransfer(store, change)
		}
	}
	s.holdOutputs(int(t.src), change)
}

func (s *Transfers) reading(store int) meter.Reading {
	r := meter.Reading{Busy: float64(min(1, s.run.Store(store).Transfers()))}
	if curve := s.run.Platform().Stores()[store].Power; curve != nil {
		r.Draw = curve.At(r.Busy)
	}
	return r
}

func (s *Transfers) closeStore(store int) events.Usage {
	return s.meter.Close(s.run.Endpoint(store), s.reading(store))
}
