package data

import (
	"math"
	"slices"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/simulation/internal/meter"
)

// TransfersConfig is what [Transfers] need.
type TransfersConfig struct {
	Run      *state.Run
	Writer   state.DataWriter
	Network  *network.Network
	Meter    *meter.Meter
	Observer *events.Observer
	// HoldOutputs counts what has yet to leave a host, which a transfer from it is.
	HoldOutputs func(host, change int)
	// Fragile says that hosts may fail, and then neither send nor receive.
	Fragile bool
}

// Transfers takes every transfer to the network and off it, and meters the stores at its ends.
type Transfers struct {
	c      TransfersConfig
	byHost [][]underWay // if hosts are fragile

	delivered, cancelled int

	active  activeTransfers
	stopped bool // the run is
}

type underWay struct {
	transfer *Transfer
	owner    Owner
}

// An Owner keeps a [Transfer]. When that is delivered, the owner must call [Transfers.Finish].
type Owner interface {
	network.Receiver
	// Cargo returns the event of the transfer, with only what it carries.
	Cargo() events.Transfer
	// CutOff tells that the transfer has been cancelled, as a host at its end has failed.
	CutOff()
}

// NewTransfers returns a run's transfers, none yet.
func NewTransfers(c TransfersConfig) *Transfers {
	for i, store := range c.Run.Platform().Stores() {
		if store.Power != nil {
			c.Meter.CountEnergy(c.Run.Endpoint(i), store.Tariff)
		}
	}
	s := &Transfers{c: c}
	if c.Fragile {
		s.byHost = make([][]underWay, c.Run.NumHosts())
	}
	return s
}

// A Transfer is bytes that are, or were, under way.
type Transfer struct {
	flow         flow // while it is
	bytes, start float64
	src, dst     int32
	nodes        [2]int32 // where those two were at its start
	listedAt     [2]int32 // in the lists of the nodes
}

// A flow is a [network.Flow], or a [network.Strand].
type flow interface {
	Cancel() (moved float64, route []network.Hop)
}

// Bytes returns the transfer's true size.
func (t *Transfer) Bytes() float64 { return t.bytes }

// Start returns when it was sent.
func (t *Transfer) Start() float64 { return t.start }

// Counts returns how many transfers have been delivered, and how many cancelled.
func (s *Transfers) Counts() (delivered, cancelled int) { return s.delivered, s.cancelled }

// isFree reports whether a move stays inside a host that has no loopback, and so is no transfer.
func (s *Transfers) isFree(src, dst int) bool {
	return src == dst && s.c.Run.Path(src, dst) == network.Path{Bandwidth: math.Inf(1)}
}

// IsUp reports whether an endpoint can send and receive. A VM can while the host that carries it, or did last, has not failed.
func (s *Transfers) IsUp(endpoint int) bool {
	return endpoint >= len(s.byHost) || s.c.Run.Host(s.c.Run.Node(endpoint)).Mode() != power.Failed
}

// Send starts a transfer, and reports whether it has a route.
func (s *Transfers) Send(t *Transfer, src, dst int, bytes float64, owner Owner) bool {
	flow, err := s.c.Network.Start(s.c.Run.Node(src), s.c.Run.Node(dst), bytes, owner)
	if err == nil {
		s.track(t, flow, src, dst, bytes, owner)
	}
	return err == nil
}

func (s *Transfers) track(t *Transfer, flow flow, src, dst int, bytes float64, owner Owner) {
	from, to := s.c.Run.Node(src), s.c.Run.Node(dst)
	*t = Transfer{flow: flow, bytes: bytes, start: s.c.Run.Now(), src: int32(src), dst: int32(dst), nodes: [2]int32{int32(from), int32(to)}}
	s.count(t, +1)
	s.active.add(t, owner)
	for end, node := range t.nodes {
		if s.isListed(t, end) {
			t.listedAt[end], s.byHost[node] = int32(len(s.byHost[node])), append(s.byHost[node], underWay{t, owner})
		}
	}
}

func (s *Transfers) isListed(t *Transfer, end int) bool {
	return int(t.nodes[end]) < len(s.byHost) && (end == 0 || t.nodes[1] != t.nodes[0])
}

// Finish ends a transfer that has been delivered.
func (s *Transfers) Finish(t *Transfer, route []network.Hop, owner Owner) {
	s.delivered++
	s.end(t, route, owner, t.bytes, false)
}

// Cancel stops a transfer if it is under way, which frees its links.
func (s *Transfers) Cancel(t *Transfer, owner Owner) {
	if t.flow != nil {
		s.cancelled++
		moved, route := t.flow.Cancel()
		s.end(t, route, owner, moved, true)
	}
}

// CutOff cancels the transfers to and from a host that has failed.
func (s *Transfers) CutOff(host int) {
	if host >= len(s.byHost) {
		return
	}
	for _, hit := range append(slices.Clone(s.byHost[host]), s.ofVMsOn(host)...) {
		if hit.transfer.flow != nil {
			s.Cancel(hit.transfer, hit.owner)
			hit.owner.CutOff()
		}
	}
}

// ofVMsOn returns the transfers of the VMs on a host, some twice. Those of one that has migrated are listed where it was.
func (s *Transfers) ofVMsOn(host int) (found []underWay) {
	for node := 0; node < len(s.byHost) && s.c.Run.Host(host).CarriesVMs; node++ {
		for _, u := range s.byHost[node] {
			if s.c.Run.Node(int(u.transfer.src)) == host || s.c.Run.Node(int(u.transfer.dst)) == host {
				found = append(found, u)
			}
		}
	}
	return found
}

func (s *Transfers) end(t *Transfer, route []network.Hop, owner Owner, moved float64, cancelled bool) {
	t.flow = nil
	s.count(t, -1)
	s.active.remove(t)
	for end, node := range t.nodes {
		if !s.isListed(t, end) {
			continue
		}
		list := s.byHost[node]
		last := list[len(list)-1]
		if last.transfer.nodes[0] == node {
			last.transfer.listedAt[0] = t.listedAt[end]
		} else {
			last.transfer.listedAt[1] = t.listedAt[end]
		}
		list[t.listedAt[end]] = last
		list[len(list)-1], s.byHost[node] = underWay{}, list[:len(list)-1]
	}
	s.tell(t, route, owner, moved, cancelled)
}

func (s *Transfers) tell(t *Transfer, route []network.Hop, owner Owner, moved float64, cancelled bool) {
	if observe := s.c.Observer.TransferEnded; observe != nil {
		e := owner.Cargo()
		e.Src, e.Dst, e.From, e.To = int(t.src), int(t.dst), int(t.nodes[0]), int(t.nodes[1])
		e.Bytes, e.Start, e.Finish, e.Route, e.Cancelled = moved, t.start, s.c.Run.Now(), route, cancelled
		e.Unfinished = s.stopped
		observe(e)
	}
}

func (s *Transfers) count(t *Transfer, change int) {
	now := s.c.Run.Now()
	s.c.Meter.Reach(now)
	for _, end := range [...]int{int(t.src), int(t.dst)} {
		if store := end - s.c.Run.NumHosts(); store >= 0 {
			if s.c.Meter.Due(end, now) {
				s.c.Meter.Read(end, now, s.reading(store))
			}
			s.c.Writer.CountTransfer(store, change)
		}
	}
	s.c.HoldOutputs(int(t.src), change)
}

func (s *Transfers) reading(store int) meter.Reading {
	r := meter.Reading{Busy: float64(min(1, s.c.Run.Store(store).Transfers()))}
	if curve := s.c.Run.Platform().Stores()[store].Power; curve != nil {
		r.Draw = curve.At(r.Busy)
	}
	return r
}

func (s *Transfers) closeStore(store int) events.Usage {
	return s.c.Meter.Close(s.c.Run.Endpoint(store), s.reading(store))
}
