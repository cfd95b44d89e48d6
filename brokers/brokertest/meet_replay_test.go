package brokertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/gridloom/gridloom/decisions"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

// replay has a run's decisions go through JSON, and take the place of its broker.
func replay(ctx context.Context, resolver *scenario.Resolver, want outcome, log decisions.Log) error {
	var read decisions.Log
	text, err := json.Marshal(log)
	if err = errors.Join(err, json.Unmarshal(text, &read)); err != nil {
		return err
	}
	return again("replayed", resolver, want, (*traces.Detail).Sink, func(config simulation.Config) (simulation.Result, error) { return simulation.Replay(ctx, config, read) })
}

// stopOften runs the broker once more, and stops where tasks end and halfway there. The broker's notes are kept, which must change nothing.
func stopOften(ctx context.Context, resolver *scenario.Resolver, want outcome) error {
	times := []float64{0, 2 * want.run.Makespan}
	for _, row := range want.detail.Tasks {
		if row.Finish != nil {
			times = append(times, *row.Finish/2, *row.Finish)
		}
	}
	slices.Sort(times)
	return again("stopped on the way", resolver, want, (*traces.Detail).SinkWithDecisions, func(config simulation.Config) (_ simulation.Result, err error) {
		if config.Broker, err = resolver.NewBroker(want.setup); err != nil {
			return simulation.Result{}, err
		}
		s, err := simulation.New(ctx, config)
		if err != nil {
			return simulation.Result{}, err
		}
		for i := 0; i < len(times) && s.AdvanceTo(times[i]); i++ { //nolint:revive // the stopping is all
		}
		return s.Finish()
	})
}

// again makes a run in another way, which must leave the same.
func again(how string, resolver *scenario.Resolver, want outcome, sink func(*traces.Detail) *traces.Sink,
	run func(simulation.Config) (simulation.Result, error),
) (err error) {
	var detail traces.Detail
	config := trial.Config(want.setup)
	config.BrokerName, config.PlacesVMs, config.Tables = want.run.Broker, true, sink(&detail)
	if config.Replication, err = resolver.NewReplication(want.setup); err != nil {
		return err
	}
	got, err := run(config)
	got.PlanSeconds, got.WallSeconds, detail.Decisions = 0, 0, nil
	switch {
	case err != nil:
		return fmt.Errorf("%s, the run fails: %w", how, err)
	case !reflect.DeepEqual(detail, want.detail):
		return fmt.Errorf("%s, the run has other tables", how)
	case !reflect.DeepEqual(got.Metrics, want.run.Metrics):
		return fmt.Errorf("%s, the run has other figures;\n%+v\n%+v", how, got.Metrics, want.run.Metrics)
	case slices.ContainsFunc(want.run.Warnings, func(w traces.Warning) bool { return w.Kind != traces.WarningInput && !slices.Contains(got.Warnings, w) }):
		return fmt.Errorf("%s, the run lacks a warning;\n%v\n%v", how, got.Warnings, want.run.Warnings)
	}
	return nil
}
