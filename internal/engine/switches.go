package engine

import (
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/internal/board"
	"github.com/gridloom/gridloom/power"
	"github.com/gridloom/gridloom/sim"
	"github.com/gridloom/gridloom/traces"
)

// switches takes hosts to the mode in which they are wanted, by way of their transitions.
type switches struct {
	*world
	hook        sim.Hook
	transitions map[int]*sim.Timer // by host
	idleTimers  []*sim.Timer       // by host, for those that rest by themselves; nil if none does
	idle        []int              // hosts whose timer has fired in this instant
	sleepers    []*sleeper         // by host; nil if there are none
	anyRented   bool
}

func (s *switches) init(w *world) {
	s.world, s.hook, s.transitions = w, w.kernel.NewHook(s.restIdle), map[int]*sim.Timer{}
	for i := range w.board.Hosts {
		h := &w.board.Hosts[i]
		s.anyRented = s.anyRented || h.Rental != nil
		if h.Rental == nil && !h.CarriesVMs && (h.Off != nil || h.Sleep != nil) {
			if s.sleepers == nil {
				s.sleepers = make([]*sleeper, len(w.board.Hosts))
			}
			s.sleepers[i] = &sleeper{alarm: w.kernel.NewBackgroundTimer(func() { s.watch(i) })}
		}
		if _, after := ownRest(&w.board.Hosts[i]); after == nil && w.board.Hosts[i].Rental == nil {
			continue
		}
		if s.idleTimers == nil {
			s.idleTimers = make([]*sim.Timer, len(w.board.Hosts))
		}
		// The hook comes after the broker's turn, which may give the host a task.
		s.idleTimers[i] = w.kernel.NewBackgroundTimer(func() {
			s.idle = append(s.idle, i)
			s.hook.Request()
		})
	}
}

// ownRest returns the mode that a host takes by itself, and after how long. That is nil if it
// does not, or is rented.
func ownRest(h *board.Host) (power.Mode, *float64) {
	for _, mode := range [...]power.Mode{power.Off, power.Asleep} {
		if rest := h.Rest(mode); rest != nil && rest.After != nil {
			return mode, rest.After
		}
	}
	return power.Off, nil
}

// begin starts the idle time of all hosts, at the first submit.
func (s *switches) begin() {
	for host := range s.idleTimers {
		s.noteIdle(host)
	}
}

// release records that a placement has ended, or will never start.
func (s *switches) release(r *run) {
	s.board.Now = s.kernel.Now()
	s.board.Release(r.placement)
	s.need(r, false)
	for i := 0; i < len(r.placement.Shares) && s.anyRented; i++ {
		if host := r.placement.Shares[i].Host; s.board.Hosts[host].Rental != nil {
			s.noteIdle(host)
		}
	}
}

func (s *switches) isIdle(host int) bool {
	if z := s.sleeperAt(host); z != nil {
		return z.needed == 0
	}
	h := &s.board.Hosts[host]
	return h.PlacedCores == 0 && h.Outputs == 0
}

// holdOutputs counts what must leave a rented host before its lease can end.
func (s *switches) holdOutputs(endpoint, change int) {
	if !s.anyRented || endpoint >= len(s.board.Hosts) || s.board.Hosts[endpoint].Rental == nil {
		return
	}
	h := &s.board.Hosts[endpoint]
	if h.Outputs += change; h.Outputs == 0 && change < 0 {
		s.noteIdle(endpoint)
	}
}

// holdOutputsOf counts the moves and readers that are still to fetch a task's outputs from where it is first done.
func (s *switches) holdOutputsOf(t *task, change int) {
	if !s.anyRented {
		return
	}
	if t.job.unfetched == nil {
		t.job.unfetched = make([]int32, len(t.job.tasks))
	}
	t.job.unfetched[t.Index] += int32(change)
	if t.State == entities.Done {
		s.holdOutputs(int(t.Host), change)
	}
}

// produced has the host on which a task is first done hold what is still to be fetched.
func (s *switches) produced(t *task) {
	if t.job.jobData != nil && t.job.unfetched != nil {
		s.holdOutputs(int(t.Host), int(t.job.unfetched[t.Index]))
	}
}

func (s *switches) noteIdle(host int) {
	if h := &s.board.Hosts[host]; s.idleTimers != nil && s.idleTimers[host] != nil && s.isIdle(host) && s.recorder.begun {
		if _, after := ownRest(h); h.Rental == nil {
			s.idleTimers[host].After(*after)
		} else if now := s.kernel.Now(); h.Leased && h.Wanted == power.Off {
			s.idleTimers[host].At(now)
		} else if h.Leased && !h.Kept {
			s.idleTimers[host].At(max(now, h.PaidUntil(now)))
		}
	}
}

// rentInTime has the hosts of a planned run boot just before it is expected to start.
func (s *switches) rentInTime(r *run) {
	for _, share := range r.placement.Shares {
		if h := &s.board.Hosts[share.Host]; h.Rental != nil && h.Wanted != power.On {
			at := max(s.kernel.Now(), r.placement.Booking.Start-h.Off.Leave.Seconds)
			s.kernel.NewBackgroundTimer(func() { s.rentFor(r, share.Host) }).At(at)
		}
	}
}

// rent has those hosts boot now.
func (s *switches) rent(r *run) {
	for _, share := range r.placement.Shares {
		s.rentFor(r, share.Host)
	}
}

func (s *switches) rentFor(r *run, host int) {
	if h := &s.board.Hosts[host]; h.Rental != nil && h.Wanted != power.On && !r.ended && !r.cancelled {
		h.Wanted = power.On
		s.advance(host)
	}
}

func (s *switches) restIdle() {
	for _, host := range s.idle {
		if h := &s.board.Hosts[host]; s.isIdle(host) && h.Mode == power.On && (h.Rental == nil || !h.Kept) && !s.idleTimers[host].Pending() && !s.isExpectedSoon(host) {
			h.Wanted, _ = ownRest(h)
			s.advance(host)
			s.watch(host)
		}
	}
	s.idle = s.idle[:0]
}

// advance begins the transition that a host needs, unless it is in one, or has failed.
func (s *switches) advance(host int) {
	switch h := &s.board.Hosts[host]; {
	case h.Mode == h.Wanted || h.Mode == power.On && h.Outputs > 0:
	case h.Mode == power.Off:
		s.pass(host, power.Booting, h.Off.Leave)
	case h.Mode == power.Asleep:
		s.pass(host, power.Waking, h.Sleep.Leave)
	case h.Mode == power.On && h.Wanted == power.Off:
		s.pass(host, power.ShuttingDown, h.Off.Enter)
	case h.Mode == power.On:
		s.pass(host, power.FallingAsleep, h.Sleep.Enter)
	}
}

func (s *switches) pass(host int, mode power.Mode, transition power.Transition) {
	if s.transitions[host] == nil {
		s.transitions[host] = s.kernel.NewTimer(func() {
			switch s.board.Hosts[host].Mode {
			case power.ShuttingDown:
				s.arrive(host, power.Off)
			case power.FallingAsleep:
				s.arrive(host, power.Asleep)
			default:
				s.arrive(host, power.On)
			}
		})
	}
	s.set(host, mode, s.kernel.Now()+transition.Seconds)
	s.transitions[host].After(transition.Seconds)
}

func (s *switches) arrive(host int, mode power.Mode) {
	if s.set(host, mode, 0); mode == power.On {
		s.noteIdle(host)
		s.dispatcher.reopen(host)
		s.vms.hostIsOn(host)
	}
	s.advance(host)
}

func (s *switches) set(host int, mode power.Mode, until float64) {
	switch h := &s.board.Hosts[host]; {
	case h.Rental == nil:
		if mode == power.ShuttingDown || mode == power.FallingAsleep {
			s.recorder.cloud.shutdowns = append(s.recorder.cloud.shutdowns, s.kernel.Now())
		}
	case mode == power.Off:
		s.endLease(host, traces.StayDone)
	case mode != power.Failed && !h.Leased:
		h.Leased, h.LeasedAt = true, s.kernel.Now()
		s.recorder.cloud.splits[host] = newRentSplit(h.LeasedAt, h.Rental.Billing, h.Rental.Price)
	}
	s.board.SetMode(host, mode, until)
	s.machines.SetMode(host, mode)
}

func (s *switches) endLease(host int, status string) {
	if h := &s.board.Hosts[host]; h.Leased {
		h.Leased = false
		s.recorder.cloud.lease(host, h.LeasedAt, status)
	}
}

// crash ends any transition of a host that fails.
func (s *switches) crash(host int) {
	if timer := s.transitions[host]; timer != nil {
		timer.Stop()
	}
	s.set(host, power.Failed, 0)
}

// lose ends the lease of a host that has failed, once its tasks are off it.
func (s *switches) lose(host int) {
	if h := &s.board.Hosts[host]; h.Rental != nil {
		h.Wanted, h.Kept = power.Off, false
		s.endLease(host, traces.StayFailed)
	}
}

// repair has a host come back as it is wanted. Booting is part of the repair, but a rented host needs a new lease.
func (s *switches) repair(host int) {
	if h := &s.board.Hosts[host]; h.Rental != nil {
		s.arrive(host, power.Off)
	} else {
		s.arrive(host, h.Wanted)
	}
}
