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
	coming    []listed
	underWay  int
}

type listed struct {
	Transfer
	traffic *Traffic
	spec    *entities.Transfer
}

// NewTraffic checks the listed transfers against a platform.
func NewTraffic(platform *entities.Platform, specs []entities.Transfer, transfers *Transfers, noise *entities.Noise) (*Traffic, error) {
	t := &Traffic{transfers: transfers, noise: noise, coming: make([]listed, len(specs))}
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
		t.coming[i], earliest = listed{Transfer{src: int32(src), dst: int32(dst)}, t, spec}, spec.Start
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

// UnderWay reports whether any has started and not ended.
func (t *Traffic) UnderWay() bool { return t.underWay > 0 }

// Start sends those whose time has come.
func (t *Traffic) Start() error {
	for run := t.transfers.run; t.Next() == run.Now(); t.coming = t.coming[1:] {
		l := &t.coming[0]
		src, dst := int(l.src), int(l.dst)
		t.underWay++
		if !t.transfers.Send(&l.Transfer, src, dst, l.spec.Bytes*t.noise.OfTransfer(l.spec.Name), l) {
			return noRouteFor(run.Platform(), l.spec, src, dst)
		}
	}
	return nil
}

// Delivered implements [network.Receiver].
func (l *listed) Delivered(route []network.Hop) {
	l.traffic.underWay--
	l.traffic.transfers.Finish(&l.Transfer, route, events.Transfer{Cargo: events.Traffic, Label: l.spec.Name})
}
