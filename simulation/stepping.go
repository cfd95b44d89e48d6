package simulation

import (
	"fmt"
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/simulation/internal/engine"
)

// Next advances to the next turn of the broker, and reports whether there is one. If there is none, the run is over.
// If [Simulation.AdvanceTo] has let turns pass, you have decided nothing since, and tasks or VMs wait, that turn is at once.
//
// Look and decide through [Simulation.View]. Any broker of the run decides after you, when the run goes on.
func (s *Simulation) Next() bool { return s.NextUntil(math.Inf(1)) }

// NextUntil is [Simulation.Next], but stops at a time if no turn has come by then. It reports whether the run goes on.
func (s *Simulation) NextUntil(time float64) bool {
	s.resume(time)
	if s.missed && s.anyWaits() {
		time = s.Now()
	}
	s.missed = false
	return s.engine.Advance(time, true) != engine.AtEnd
}

// AdvanceTo goes on until all has happened up to and including a time, and reports whether the run goes on. The
// broker takes the turns on the way. Without one they pass: tasks wait in [brokers.View.Unplaced], and the view
// has the news of all those turns.
//
// Stopping changes nothing. You may decide there, which makes a turn.
func (s *Simulation) AdvanceTo(time float64) bool {
	s.resume(time)
	stop := s.engine.Advance(time, s.broker == nil)
	for ; stop == engine.AtTurn; stop = s.engine.Advance(time, true) {
		s.decide(decisions.Decision{Kind: decisions.KeepNews})
		s.kept, s.missed = true, true
	}
	s.kept = s.kept && stop != engine.AtEnd
	return stop != engine.AtEnd
}

// start waits for the first advance, so that an observer that is added after New hears of every decision.
func (s *Simulation) start() {
	if s.started {
		return
	}
	s.started = true
	if b, asked := s.broker.(interface{ HeedsOnlyArrivals() bool }); asked && b.HeedsOnlyArrivals() {
		s.decide(decisions.Decision{Kind: decisions.HeedArrivals})
	}
}

// resume ends a stop, at which the caller has seen the news.
func (s *Simulation) resume(until float64) {
	if !(until >= s.Now()) {
		s.engine.Fail(fmt.Errorf("the run is at time %v, and cannot be advanced to %v", s.Now(), until))
	}
	s.start()
	if s.engine.InTurn() { // whose end forgets the news
		s.missed = false
	} else if s.kept {
		s.decide(decisions.Decision{Kind: decisions.KeepNews, Undo: true})
	}
	s.kept = false
}

func (s *Simulation) decide(d decisions.Decision) { s.engine.State().Top().Apply(&d) }

func (s *Simulation) anyWaits() bool {
	for range s.View().Unplaced() {
		return true
	}
	return len(s.engine.State().PendingVMs()) > 0
}
