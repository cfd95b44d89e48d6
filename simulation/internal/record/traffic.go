package record

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/traces"
	"github.com/gridloom/gridloom/units"
)

// trafficSums are the sums over all transfers.
type trafficSums struct {
	topology       *network.Topology
	hosts          int
	bytes, seconds float64
	unlimited      float64 // bytes that have gone between two hosts or stores with nothing to slow them
	stores         []storeTraffic
}

type storeTraffic struct {
	written, read float64
	seconds       float64 // of all its transfers, however they overlap
	busy          float64 // with any under way; known once it is closed
}

func newTrafficSums(run *state.Run) trafficSums {
	return trafficSums{topology: run.Platform().Topology(), hosts: run.NumHosts(), stores: make([]storeTraffic, run.NumStores())}
}

func (s *trafficSums) observer() events.Observer { return events.Observer{TransferEnded: s.add} }

func (s *trafficSums) add(e events.Transfer) {
	s.bytes, s.seconds = s.bytes+e.Bytes, s.seconds+(e.Finish-e.Start)
	for _, end := range [...]int{e.Src, e.Dst} {
		if end >= s.hosts {
			s.stores[end-s.hosts].seconds += e.Finish - e.Start
		}
	}
	if e.From == e.To {
		return
	}
	if !slices.ContainsFunc(e.Route, func(hop network.Hop) bool { return !math.IsInf(s.topology.Link(hop.Link).Bandwidth, 1) }) {
		s.unlimited += e.Bytes
	}
	if e.Src >= s.hosts {
		s.stores[e.Src-s.hosts].read += e.Bytes
	}
	if e.Dst >= s.hosts {
		s.stores[e.Dst-s.hosts].written += e.Bytes
	}
}

func (s *trafficSums) warn(w *warnings) {
	if s.unlimited > 0 {
		w.add(traces.WarningBandwidth, "%v moved in no time, as the platform has no bandwidth; set platform.bandwidth, to inf if that is meant", units.Bytes(s.unlimited))
	}
}
