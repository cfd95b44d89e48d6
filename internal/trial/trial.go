// Package trial runs one point of a scenario on the engine.
package trial

import (
	"context"
	"slices"

	"github.com/gridloom/gridloom/internal/engine"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sink"
	"github.com/gridloom/gridloom/traces"
)

// A Trial is a run that is ready to start.
type Trial struct {
	Setup  *scenario.Setup
	row    traces.Run
	config engine.Config
}

// New builds the point's platform, workload and broker.
func New(resolver *scenario.Resolver, point scenario.Point) (*Trial, error) {
	setup, err := resolver.Resolve(point.Document)
	if err != nil {
		return nil, err
	}
	broker, err := resolver.NewBroker(setup)
	if err != nil {
		return nil, err
	}
	if err := check(setup); err != nil {
		return nil, err
	}
	return &Trial{Setup: setup, row: point.Row, config: engine.Config{
		Platform: setup.Platform, Workload: setup.Workload, Network: setup.Model(), Noise: setup.Noise, Disruptions: setup.Disruptions,
		Broker: broker, BrokerName: point.Row.Broker, RunID: point.Row.RunID,
	}}, nil
}

// check refuses a workload that stores or reservations would stop in mid-run. Without those
// it does not read the workload, which may be a long stream.
func check(s *scenario.Setup) error {
	if len(s.Disruptions.Reservations) > 0 {
		if err := engine.Check(s.Platform, s.Workload, s.Disruptions); err != nil {
			return err
		}
	}
	return engine.CheckRoom(s.Platform, s.Workload, s.Noise)
}

// Run simulates, and returns the row of the runs table. The sink and progress may be nil.
func (t *Trial) Run(ctx context.Context, rows *sink.Rows, progress func(ended int)) (traces.Run, error) {
	t.config.Sink, t.config.Progress = rows, progress
	result, err := engine.Run(ctx, t.config)
	if t.Setup.BandwidthGiven {
		result.Warnings = slices.DeleteFunc(result.Warnings, func(w traces.Warning) bool { return w.Kind == traces.WarningBandwidth })
	}
	t.row.Status, t.row.Metrics, t.row.Warnings = traces.StatusOK, result.Metrics, result.Warnings
	return t.row, err
}
