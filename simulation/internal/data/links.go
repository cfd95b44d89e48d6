package data

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/state"
	"github.com/gridloom/gridloom/network"
	"github.com/gridloom/gridloom/sim"
)

// LinkFailures takes links down. Its timers keep no run alive: a transfer that stands still has its own, for the repair.
type LinkFailures struct {
	transfers *Transfers
	last      map[int]events.LinkOutage // by link; not told yet, as another may join it
}

// NewLinkFailures sets a timer for the first outage of each failure. Drawn ones count from the first submit. Severed is told of each that is for good.
func NewLinkFailures(kernel *sim.Kernel, transfers *Transfers, failures []entities.Failure, firstSubmit float64, severed func()) *LinkFailures {
	f := &LinkFailures{transfers, map[int]events.LinkOutage{}}
	for i := range failures {
		outages := failures[i].Outages(firstSubmit)
		var timer *sim.Timer
		timer = kernel.NewBackgroundTimer(func() {
			for _, link := range failures[i].Links {
				f.strike(events.LinkOutage{Link: link, Start: outages.Down, Finish: outages.Up})
			}
			if math.IsInf(outages.Up, 1) {
				severed()
			}
			outages.Next()
			timer.At(outages.Down)
		})
		timer.At(outages.Down)
	}
	return f
}

func (f *LinkFailures) strike(o events.LinkOutage) {
	f.transfers.c.Network.Fail(o.Link, o.Finish)
	if last, found := f.last[o.Link]; found && o.Start <= last.Finish {
		o.Start, o.Finish = last.Start, max(last.Finish, o.Finish)
	} else if found {
		f.tell(last)
	}
	f.last[o.Link] = o
}

func (f *LinkFailures) tell(o events.LinkOutage) {
	c := &f.transfers.c
	if observe := c.Observer.LinkOutage; observe != nil {
		c.Meter.Within(o.Start, min(o.Finish, c.Run.Now()), func(start, finish float64) {
			observe(events.LinkOutage{Link: o.Link, Start: start, Finish: finish})
		})
	}
}

// Close tells of each link's last outage.
func (f *LinkFailures) Close() {
	for _, link := range slices.Sorted(maps.Keys(f.last)) {
		f.tell(f.last[link])
	}
}

// IsSevered is that of the network.
func (s *Transfers) IsSevered(src, dst int) bool { return s.c.Network.IsSevered(src, dst) }

// AnyStuck reports whether a transfer under way will never move again.
func (s *Transfers) AnyStuck() bool { return s.c.Network.AnyStuck() }

// Stuck describes the oldest transfer that will never move again, and the link that stops it. It returns "" if there is none.
func (s *Transfers) Stuck() string {
	if !s.AnyStuck() {
		return ""
	}
	stall, platform := s.c.Network.Stuck(), s.c.Run.Platform()
	what := "a transfer"
	if owner, isOwner := stall.Receiver.(Owner); isOwner {
		cargo := owner.Cargo()
		what = fmt.Sprintf("transfer %q", cargo.Name())
	}
	why := map[network.StallCause]string{
		network.DownForGood:   "which is down for good",
		network.ZeroForGood:   "whose bandwidth is 0 for good",
		network.NeverTogether: "which is never up together with the other links of its route",
	}[stall.Cause]
	return fmt.Sprintf("%s from %s to %s needs link %q, %s",
		what, state.Describe(platform, stall.Src), state.Describe(platform, stall.Dst), platform.Topology().Link(stall.Link).Name, why)
}
