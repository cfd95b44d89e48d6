// Package trial runs one point of a scenario.
package trial

import (
	"context"
	"slices"

	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

// A Trial is a run that is ready to start, once.
type Trial struct {
	Setup  *scenario.Setup
	row    traces.Run
	config simulation.Config
}

// Config returns a setup as package simulation takes it, without the broker.
func Config(s *scenario.Setup) simulation.Config {
	return simulation.Config{
		Platform: s.Platform, Workload: s.Workload, Network: s.Model(), Seed: s.Seed, Repeat: s.Repeat, Noise: s.Noise,
		Failures: s.Disruptions.Failures, Recovery: &s.Disruptions.Recovery, Preemption: s.Disruptions.Preemption, Reservations: s.Disruptions.Reservations,
		Dispatch: s.Dispatch, Warmup: s.Warmup, Until: s.Until, TrustWorkload: true,
	}
}

// New builds the point's platform, workload and broker. Call Run or Close.
func New(resolver *scenario.Resolver, point scenario.Point) (*Trial, error) {
	setup, err := resolver.Resolve(point.Document)
	if err != nil {
		return nil, err
	}
	t := &Trial{Setup: setup, row: point.Row, config: Config(setup)}
	t.config.BrokerName, t.config.PlacesVMs, t.config.RunID = point.Row.Broker, true, point.Row.RunID
	t.config.Metrics = resolver.Catalog.Metrics.All
	if t.config.Replication, err = resolver.NewReplication(setup); err != nil {
		return nil, err
	} else if t.config.Broker, err = resolver.NewBroker(setup); err != nil {
		return nil, err
	}
	// Other workloads are not read ahead, as they may be long streams.
	stores := setup.Platform.Stores()
	if len(t.config.Reservations) > 0 || len(stores) > 0 && !slices.ContainsFunc(stores, func(s entities.Store) bool { return s.Capacity == 0 }) {
		if err := simulation.Check(t.config); err != nil {
			t.Close()
			return nil, err
		}
	}
	return t, nil
}

// Close closes the broker of a trial that has not run.
func (t *Trial) Close() {
	scenario.Discard(t.config.Broker)
	t.config.Broker = nil
}

// Run simulates, and returns the row of the runs table. The tables may be nil.
func (t *Trial) Run(ctx context.Context, tables *traces.Sink, observers ...events.Observer) (traces.Run, error) {
	config := t.config
	config.Tables, config.Observers, t.config.Broker = tables, observers, nil
	result, err := simulation.Run(ctx, config)
	result.Warnings = append(t.Setup.Warnings(), result.Warnings...)
	if t.Setup.BandwidthGiven {
		result.Warnings = slices.DeleteFunc(result.Warnings, func(w traces.Warning) bool { return w.Kind == traces.WarningBandwidth })
	}
	t.row.Status, t.row.Metrics, t.row.Own, t.row.Warnings = traces.StatusOK, result.Metrics, result.Own, result.Warnings
	return t.row, err
}
