package brokertest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime/debug"
	"time"

	"github.com/gridloom/gridloom/events"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

var errTimeout = errors.New("the run does not end")

// A refusal is an error from before the run.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// A judge runs samples, and audits what they leave.
type judge struct {
	resolver    *scenario.Resolver
	timeout     time.Duration
	repetitions int // more give a dependence on map order more chances to show
	plansHold   func(sample) bool
	observer    events.Observer
}

// An outcome is all that a run leaves.
type outcome struct {
	setup  *scenario.Setup
	run    traces.Run
	detail traces.Detail
}

// check returns what is wrong with a sample's run, unless the sample excuses it.
func (j judge) check(s sample) error {
	if _, err := j.audit(s); err != nil && !s.excuses(err) {
		return err
	}
	return nil
}

func (j judge) audit(s sample) (first outcome, err error) {
	document, err := j.resolver.Load(scenario.Source{Text: s.yaml()})
	if err != nil {
		return first, refusal{err}
	}
	point, err := j.resolver.Single(document)
	if err != nil {
		return first, refusal{err}
	}
	if first, err = j.run(point); err != nil {
		return first, err
	}
	for range j.repetitions - 1 {
		if again, err := j.run(point); err != nil {
			return first, err
		} else if !reflect.DeepEqual(again.run, first.run) || !reflect.DeepEqual(again.detail, first.detail) {
			return first, fmt.Errorf("broker %s does not repeat itself; draw random numbers from Env.Rand or the seed that a program is sent, "+
				"do not range over maps, and keep no state between runs", s.broker.spec())
		}
	}
	if violations := verify.Run(first.setup, first.run, &first.detail); len(violations) > 0 {
		return first, fmt.Errorf("the traces break a rule, which is the simulator's fault: %v", violations[0])
	}
	if planned, took := first.run.PlannedMakespan, first.run.Makespan; planned != nil && j.plansHold(s) && math.Abs(*planned-took) > 1e-9*took {
		return first, fmt.Errorf("broker %s planned a makespan of %v, but with exact estimates its plan takes %v", s.broker.spec(), *planned, took)
	}
	return first, nil
}

func (j judge) run(point scenario.Point) (outcome, error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), j.timeout, errTimeout)
	defer cancel()
	var o outcome
	done := make(chan error, 1)
	go func() {
		err := fmt.Errorf("broker %s ended its goroutine, as t.Fatal does", point.Row.Broker)
		defer func() {
			if cause := recover(); cause != nil { // the engine catches a broker's
				err = fmt.Errorf("the simulator panicked: %v\n%s", cause, debug.Stack())
			}
			done <- err
		}()
		t, failure := trial.New(j.resolver, point)
		if failure != nil {
			err = refusal{failure}
		} else {
			o.setup = t.Setup
			o.run, err = t.Run(ctx, o.detail.Sink(), j.observer)
			o.run.PlanSeconds, o.run.WallSeconds = 0, 0
		}
	}()
	select {
	case err := <-done:
		return o, err
	case <-ctx.Done():
		return outcome{}, fmt.Errorf("broker %s: %w within %v", point.Row.Broker, errTimeout, j.timeout)
	}
}
