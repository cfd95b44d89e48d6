// Package runtest runs a scenario with a broker made on the spot, for tests.
package runtest

import (
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/internal/verify"
	"github.com/gridloom/gridloom/traces"
)

// An Outcome is a run and its detail.
type Outcome struct {
	traces.Run
	Detail traces.Detail
}

// Try runs the scenario with the broker, whose name is "test". Traces that do not
// verify fail the test.
func Try(t testing.TB, text string, broker brokers.Broker) (o Outcome, err error) {
	t.Helper()
	catalog, err := scenario.NewCatalog([]brokers.Definition{
		brokers.Define("test", "", func(struct{}, *brokers.Env) (brokers.Broker, error) { return broker, nil }),
	})
	check(t, err)
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(scenario.Source{Text: text, Broker: "test"})
	check(t, err)
	point, err := resolver.Single(document)
	check(t, err)
	run, err := trial.New(resolver, point)
	check(t, err)
	if o.Run, err = run.Run(t.Context(), o.Detail.Sink()); err != nil {
		return o, err
	}
	for _, violation := range verify.Run(run.Setup, o.Run, &o.Detail) {
		t.Errorf("%v\n%s", violation, text)
	}
	return o, nil
}

// Run is Try for a run that must end.
func Run(t testing.TB, text string, broker brokers.Broker) Outcome {
	t.Helper()
	o, err := Try(t, text, broker)
	check(t, err)
	return o
}

// Plan is Run for a planner.
func Plan(t testing.TB, text string, planner brokers.PlannerFunc) Outcome {
	t.Helper()
	return Run(t, text, brokers.Planning(planner))
}

// A Slot is where and when a task ran.
type Slot struct {
	Host          string
	Start, Finish float64
}

// Slots returns each started task's attempts.
func (o Outcome) Slots() map[string][]Slot {
	slots := map[string][]Slot{}
	for _, row := range o.Detail.Tasks {
		if row.Start != nil {
			slots[row.Task] = append(slots[row.Task], Slot{*row.Host, *row.Start, *row.Finish})
		}
	}
	return slots
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
