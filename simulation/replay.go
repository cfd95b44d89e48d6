package simulation

import (
	"context"
	"fmt"
	"math"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/simulation/internal/engine"
)

// Logging returns an observer that adds every decision to a log.
func Logging(log *decisions.Log) events.Observer { return events.Observer{Decided: log.Add} }

// Replay runs a configuration with the decisions of a log in place of its broker. If the log is
// of the same configuration, so is the result, but for the times on the wall clock.
func Replay(ctx context.Context, config Config, log decisions.Log) (Result, error) {
	name := config.BrokerName
	config.Broker, config.BrokerName, config.PlacesVMs = nil, "", true
	s, err := New(ctx, config)
	if err != nil {
		return Result{}, err
	}
	defer s.Close() //nolint:errcheck // there is no broker to close
	if name != "" {
		s.brokerName = name
	}
	for i := range log {
		entry := log[i]
		if !s.reach(&entry) {
			if err := s.engine.Err(); err != nil {
				return Result{}, fmt.Errorf("before entry %d of the log: %w", i, err)
			}
			return Result{}, fmt.Errorf("entry %d of the log is for turn %d at time %v, which this run does not have", i, entry.Turn, entry.At)
		}
		queue := s.engine.State().Queue(entry.Queue)
		if queue == nil {
			return Result{}, fmt.Errorf("entry %d of the log is of a local broker that this run does not have", i)
		} else if !queue.Apply(&entry.Decision) {
			_, err := s.Finish()
			return Result{}, fmt.Errorf("entry %d of the log: %w", i, err)
		}
	}
	result, err := s.Finish()
	if err != nil {
		return result, fmt.Errorf("after the last entry of the log: %w", err)
	}
	return result, nil
}

// reach advances to where an entry was decided, and reports whether the run has such a place.
func (s *Simulation) reach(entry *decisions.Entry) bool {
	turn := func() int { return s.engine.State().Turn() + 1 }
	switch isThere := s.engine.InTurn() && turn() == entry.Turn; {
	case isThere, entry.Paused && entry.Turn == 1 && entry.At == 0: // the second is before the run
	case entry.Paused:
		if entry.At < s.Now() || s.engine.Advance(entry.At, false) == engine.AtEnd {
			return false
		}
	default:
		for entry.At >= s.Now() && s.engine.Advance(s.limit(entry), true) == engine.AtTurn && turn() < entry.Turn { //nolint:revive // the advancing is all
		}
		if !s.engine.InTurn() {
			return false
		}
	}
	return turn() == entry.Turn && s.Now() == entry.At
}

// limit returns how far to advance for the turn of an entry. With a limit a run goes on through a halt, as it did for a
// caller who stepped. Without one it rejects the VMs that wait then, as it did for a broker.
func (s *Simulation) limit(entry *decisions.Entry) float64 {
	if entry.Kind != decisions.KeepNews && len(s.engine.State().PendingVMs()) > 0 {
		return math.Inf(1)
	}
	return entry.At
}
