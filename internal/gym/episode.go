package gym

import (
	"context"
	"errors"
	"slices"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/environment"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/simulation"
	"github.com/gridloom/gridloom/traces"
)

// An episode is one run, which stops at each choice of an environment.
type episode struct {
	environment environment.Environment
	judge       environment.Judge
	setup       *scenario.Setup
	run         *simulation.Simulation
	ends        []func() error // of the environment
	hostsUsed   func() int64   // or nil, unless the hosts are merged
	placesVMs   bool           // the environment does

	asks      bool    // if not, the run is over
	paid      float64 // the sum of the rewards so far
	truncated bool
}

// begin sets an episode up, and does not advance it.
func begin(ctx context.Context, resolver *scenario.Resolver, setup *scenario.Setup, maker environment.Maker, merger *merger) (_ *episode, err error) {
	e, key := &episode{setup: setup}, scenario.RunKey(setup.Seed, setup.Repeat)
	env := definition.NewEnv(key.Named("broker"), setup.Platform, func(spec string) (brokers.Broker, error) {
		return scenario.NamedBroker(spec, nil, setup.Platform, setup.Workload, key)
	}, func(end func() error) { e.ends = append(e.ends, end) })
	if e.environment, err = maker((*brokers.Env)(env)); err != nil {
		return nil, err
	}
	if e.judge = e.environment.Judge(); e.judge.Begin != nil {
		e.judge.Begin(countedTasks(setup), setup.Warmup)
	}
	config := trial.Config(setup)
	e.placesVMs = env.ClaimsVMs()
	config.PlacesVMs, config.Metrics = e.placesVMs, resolver.Catalog.Metrics.All
	config.Observers = []events.Observer{e.judge.Observer, {RunEnded: func(end events.RunEnded) { e.truncated = end.Stopped }}}
	if config.Replication, err = resolver.NewReplication(setup); err != nil {
		return nil, err
	}
	if _, may := e.environment.(interface{ CountsOnlyCores() }); may {
		e.hostsUsed = merger.merge(&config)
	}
	e.run, err = simulation.New(ctx, config)
	return e, err
}

// countedTasks returns how many tasks come after the warm-up and before the time limit.
func countedTasks(setup *scenario.Setup) (tasks int) {
	if w := setup.Workload; w.Jobs == nil || w.Tasks > 0 && setup.Until == 0 && setup.Warmup == 0 {
		return w.Tasks
	}
	for job, err := range scenario.JobsBefore(setup.Workload, setup.Until).Jobs {
		if err != nil { // the run will meet it
			break
		} else if job.Submit() >= setup.Warmup {
			tasks += len(job.Tasks())
		}
	}
	return tasks
}

// advance goes on to the first turn that has a choice.
func (e *episode) advance() {
	for e.asks = false; !e.asks && e.run.Next(); {
		e.environment.Look(e.run.View())
		e.asks = e.environment.Asks(e.run.View())
	}
}

// step makes a choice, if there is one, and goes on to the next. If there is none, it returns the run's result.
func (e *episode) step(action int) (reward float64, result *simulation.Result, err error) {
	view := e.run.View()
	if e.asks {
		e.environment.Act(view, action)
		if !e.environment.Asks(view) {
			e.advance()
		}
	}
	if !e.asks {
		finished, err := e.run.Finish()
		if err = errors.Join(err, e.close()); err != nil {
			return 0, nil, err
		}
		if e.hostsUsed != nil {
			finished.HostsUsed = e.hostsUsed()
		}
		finished.Warnings = slices.DeleteFunc(append(e.setup.Warnings(), finished.Warnings...), func(w traces.Warning) bool {
			return w.Kind == traces.WarningBandwidth && e.setup.BandwidthGiven
		})
		result = &finished
		if e.judge.Final != nil && !e.truncated {
			return e.judge.Final(&result.Metrics) - e.paid, result, nil
		}
	}
	total := e.judge.Return(e.run.Now())
	reward, e.paid = total-e.paid, total
	return reward, result, nil
}

// observe describes the choice. Without one, the observation is zeros, and only the first action is legal.
func (e *episode) observe(observation []float32, mask []bool) {
	clear(observation)
	clear(mask)
	if e.asks {
		e.environment.Observe(e.run.View(), observation, mask)
	} else {
		mask[0] = true
	}
}

func (e *episode) close() error {
	err := e.run.Close()
	for i := len(e.ends) - 1; i >= 0; i-- {
		err = errors.Join(err, e.ends[i]())
	}
	e.ends = nil
	return err
}
