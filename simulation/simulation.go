// Package simulation is one run, built from Go values.
//
// [Run] simulates a [Config] to its end. [New] returns a run that you advance yourself, to each decision or to a time: you look at it
// through a broker's view, decide, and go on. Observers are told of all that happens. A log of the decisions can be replayed, by [Replay].
//
// For scenario files, sweeps and comparisons, see package experiment.
package simulation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/simulation/internal/data"
	"github.com/gridloom/gridloom/simulation/internal/engine"
	"github.com/gridloom/gridloom/simulation/internal/record"
	"github.com/gridloom/gridloom/traces"
)

// A Result is the figures of a run, and what its user should know.
type Result struct {
	traces.Metrics
	Own      map[string]float64 // the figures of Config.Metrics that apply, by name
	Warnings []traces.Warning
}

// Run simulates to the end.
func Run(ctx context.Context, config Config) (Result, error) {
	s, err := New(ctx, config)
	if err != nil {
		return Result{}, err
	}
	return s.Finish()
}

// A Simulation is a run under way. It is not safe for concurrent use.
type Simulation struct {
	engine     *engine.Engine
	recorder   *record.Recorder
	broker     brokers.Broker // or nil
	brokerName string
	gauges     []gauge
	began      time.Time

	started bool
	kept    bool // the view has the news of turns that have passed
	missed  bool // turns have passed since the caller last had one

	closed bool
	result Result
	err    error
}

// New returns a run at time 0. The context cancels it. Call [Simulation.Finish] or [Simulation.Close] when you are done with it.
func New(ctx context.Context, config Config) (*Simulation, error) {
	began := time.Now()
	whole, err := config.complete()
	if err == nil {
		err = config.addBroker(&whole)
	}
	if err != nil {
		scenario.Discard(config.Broker)
		return nil, err
	}
	e := engine.New(ctx, whole)
	recorder := record.New(e.State(), record.Config{Warmup: config.Warmup, Until: cmp.Or(config.Until, math.Inf(1)), Sink: config.Tables, RunID: config.RunID, Fail: e.Fail})
	s := &Simulation{engine: e, recorder: recorder, broker: whole.Broker, brokerName: whole.BrokerName, began: began}
	e.Observe(recorder.Observer())
	if config.Tables != nil && config.Tables.Decision != nil {
		e.State().AskForNotes()
	}
	e.PrefetchJobs(recorder.Prefetch)
	for _, observer := range config.Observers {
		s.Observe(observer)
	}
	for _, metric := range config.Metrics {
		s.measure(metric)
	}
	return s, nil
}

// Now returns the simulated time.
func (s *Simulation) Now() float64 { return s.engine.State().Now() }

// View returns the broker's window on the run. An illegal decision ends the run when it goes on.
//
// A task expires when the run goes on from the stop that has its job's last task in [brokers.View.Ended]. Outside
// a broker, using it then panics; ask [brokers.Task.Valid] first.
func (s *Simulation) View() *brokers.View { return (*brokers.View)(s.engine.State().Top()) }

// Finish simulates what is left, closes the run, and returns its result or what has stopped it.
func (s *Simulation) Finish() (Result, error) {
	if s.closed {
		return s.result, s.err
	}
	defer s.Close() //nolint:errcheck // for a panic; otherwise it has been closed
	s.start()
	s.engine.Advance(math.Inf(1), false)
	result, err := Result{}, s.engine.Err()
	if err == nil {
		result.Metrics, result.Warnings, err = s.recorder.Result(s.brokerName)
	}
	if err == nil {
		result.Own = s.recorder.AddUtilizations(s.readGauges(result.Metrics))
		err = s.engine.Err()
	}
	failure := s.Close()
	if err == nil {
		err = failure
	}
	s.err = err
	if err == nil {
		result.PlanSeconds, result.WallSeconds = s.engine.TimeDeciding().Seconds(), time.Since(s.began).Seconds()
		s.result = result
	}
	return s.result, s.err
}

// Close gives up a run that has not finished, and closes its broker. It may be called again.
func (s *Simulation) Close() error {
	if s.closed {
		return nil
	}
	s.closed, s.err = true, errors.New("the run was closed before it had finished")
	s.started, s.kept = true, false // so that nothing more is logged
	s.engine.Close()
	if err := scenario.Close(s.broker); err != nil {
		return fmt.Errorf("broker %s, as it was closed: %w", s.brokerName, err)
	}
	return nil
}

// ErrFailsTooOften is in the error of a run that has stopped as failures keep a transfer from ending, or an output from being read.
var ErrFailsTooOften = engine.ErrFailsTooOften

// IsNoRoom reports whether a run has stopped for a datum that the stores cannot take.
func IsNoRoom(err error) bool {
	_, is := errors.AsType[*data.NoRoomError](err)
	return is
}
