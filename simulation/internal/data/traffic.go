package data

import (
	"fmt"
	"math"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/input"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
)

// Traffic is the transfers of a workload that belong to no task.
type Traffic struct {
	transfers *Transfers
	noise     *entities.Noise
	isGone    func(host int) bool // it is down for good
	coming    []listed
	parked    []*listed // until a repair
	open      int       // that have started and not ended
}

type listed struct {
	Transfer
	traffic *Traffic
	spec    *entities.Transfer
	wasSent bool
}

// NewTraffic checks the listed transfers against a platform.
func NewTraffic(platform *entities.Platform, specs []entities.Transfer, transfers *Transfers, noise *entities.Noise, isGone func(host int) bool) (*Traffic, error) {
	t := &Traffic{transfers: transfers, noise: noise, isGone: isGone, coming: make([]listed, len(specs))}
	var route []network.Hop
	earliest := 0.0
	for i := range specs {
		spec := &specs[i]
		src, err := platform.FindEndpoint(spec.Src)
		dst := 0
		if err == nil {
			dst, err = platform.FindEndpoint(spec.Dst)
		}
		if err == nil && !(spec.Bytes >= 0 && spec.Start >= earliest && max(spec.Bytes, spec.Start) <= math.MaxFloat64) {
			err = fmt.Errorf("%v bytes at time %v is negative, not finite or out of order", spec.Bytes, spec.Start)
		}
		if err != nil {
			return nil, input.Position{Line: spec.Line}.Errorf("transfer %q: %w", spec.Name, err)
		}
		var found bool
		if route, found = platform.Topology().AppendRoute(route[:0], src, dst); !found {
			return nil, noRouteFor(platform, spec, src, dst)
		}
		t.coming[i], earliest = listed{Transfer: Transfer{src: int32(src), dst: int32(dst)}, traffic: t, spec: spec}, spec.Start
	}
	return t, nil
}

func noRouteFor(platform *entities.Platform, spec *entities.Transfer, src, dst int) error {
	return state.NewNoRouteError(platform, spec.Line, fmt.Sprintf("transfer %q", spec.Name), src, dst)
}

// Next returns when the next transfer starts, or +Inf.
func (t *Traffic) Next() float64 {
	if len(t.coming) == 0 {
		return math.Inf(1)
	}
	return t.coming[0].spec.Start
}

// AnyOpen reports whether any has come and not ended.
func (t *Traffic) AnyOpen() bool { return t.open > 0 }

// Start sends the transfers that are due. A transfer waits if it needs a host that is down.
func (t *Traffic) Start() error {
	for now := t.transfers.c.Run.Now(); t.Next() == now; t.coming = t.coming[1:] {
		t.open++
		if err := t.send(&t.coming[0]); err != nil {
			return err
		}
	}
	return nil
}

// Retry is for when a host has come up, or is known never to.
func (t *Traffic) Retry() error {
	parked := t.parked
	t.parked = nil
	for _, l := range parked {
		if err := t.send(l); err != nil {
			return err
		}
	}
	return nil
}

func (t *Traffic) send(l *listed) error {
	s, run, src, dst := t.transfers, t.transfers.c.Run, int(l.src), int(l.dst)
	switch {
	case s.IsUp(src) && s.IsUp(dst):
		l.wasSent = true
		if !s.Send(&l.Transfer, src, dst, l.spec.Bytes*t.noise.OfTransfer(l.spec.Name), l) {
			return noRouteFor(run.Platform(), l.spec, src, dst)
		}
	case !t.isGone(run.Node(src)) && !t.isGone(run.Node(dst)):
		t.parked = append(t.parked, l)
	default: // it is given up, and has a row all the same
		t.open--
		if !l.wasSent {
			t.tellUnsent(l)
		}
	}
	return nil
}

// tellUnsent tells of a transfer that ends now without having moved.
func (t *Traffic) tellUnsent(l *listed) {
	s, run := t.transfers, t.transfers.c.Run
	from, to := run.Node(int(l.src)), run.Node(int(l.dst))
	l.start, l.nodes = run.Now(), [2]int32{int32(from), int32(to)}
	route, _ := run.Platform().Topology().AppendRoute(nil, from, to)
	s.c.Meter.Reach(run.Now())
	s.tell(&l.Transfer, route, l, 0, true)
}

// Cargo implements [Owner].
func (l *listed) Cargo() events.Transfer {
	return events.Transfer{Cargo: events.Traffic, Label: l.spec.Name}
}

// Delivered implements [Owner].
func (l *listed) Delivered(route []network.Hop) {
	l.traffic.open--
	l.traffic.transfers.Finish(&l.Transfer, route, l)
}

// CutOff implements [Owner].
func (l *listed) CutOff() { l.traffic.parked = append(l.traffic.parked, l) }
