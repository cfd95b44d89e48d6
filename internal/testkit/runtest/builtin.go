package runtest

import (
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/keys/definition"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/sweep/trial"
	"github.com/gridloom/gridloom/sim"
)

// BuiltIn returns a new built-in broker, from a text such as "heft" or "name:key=value".
func BuiltIn(t testing.TB, spec string) brokers.Broker {
	t.Helper()
	catalog, err := scenario.NewCatalog(nil)
	check(t, err)
	resolver := scenario.NewResolver(catalog, nil)
	document, err := resolver.Load(scenario.Source{Text: "workload: {tasks: [{id: t, work: 1}]}", Broker: spec})
	check(t, err)
	point, err := resolver.Single(document)
	check(t, err)
	run, err := trial.New(resolver, point)
	check(t, err)
	broker, err := resolver.NewBroker(run.Setup)
	check(t, err)
	return scenario.Bare(broker)
}

// Planner is BuiltIn for a planner.
func Planner(t testing.TB, spec string) brokers.Planner {
	t.Helper()
	planner, ok := BuiltIn(t, spec).(brokers.Planner)
	if !ok {
		t.Fatalf("%s is no planner", spec)
	}
	return planner
}

// Env returns an environment for a constructor that needs only random numbers. They are the same each time.
func Env() *brokers.Env {
	return (*brokers.Env)(definition.NewEnv[brokers.Broker](sim.NewKey(1), nil, nil, nil))
}
