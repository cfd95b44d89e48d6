// Package brokertest checks that a broker works on any scenario.
//
//	func TestBroker(t *testing.T) { brokertest.Check(t, definition) }
//
// It runs the broker on seeded random platforms and workloads that are small and
// awkward: tasks of no length, ties, a single host, tasks of several cores and
// hosts, tight memory, walltimes, late arrivals and noise, mixed with P-states, sleep,
// stores, staging, shared files, rights, failures and reservations. One in six has VMs or rented hosts.
// It does not judge whether the schedules are good.
package brokertest

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/sim"
)

// Check fails the test unless, on every scenario,
//
//   - the broker's decisions are legal, and it neither errs nor panics;
//   - every task ends, unless a small store fills up for good or the scenario has a time limit, and the traces pass `simrun verify`;
//   - running again gives the same traces;
//   - a planned makespan is the simulated one, where the estimates are exact.
//
// A failure is shrunk to a small scenario, and printed as a file for `simrun run`.
// Workloads that the definition refuses are left out.
func Check(t testing.TB, broker brokers.Definition) {
	t.Helper()
	Config{}.Check(t, broker)
}

// A Config adjusts [Check]. The zero value is its defaults.
type Config struct {
	Params     string               // the broker's, as "key=value,key=value"
	Others     []brokers.Definition // brokers of your own that it builds on
	Scenarios  int                  // 400 by default
	Seed       int64
	BooksLinks bool          // its plans must hold in every network model
	Timeout    time.Duration // of one run; 10 s by default
}

// Check is [Check] with this configuration.
func (c Config) Check(t testing.TB, broker brokers.Definition) {
	t.Helper()
	if failure, err := c.Search(context.Background(), broker); err != nil {
		t.Fatal(err)
	} else if failure.Cause != nil {
		t.Fatalf("%v\n\nSave this as fail.yaml, and see it with: go run . run fail.yaml --out fail\n\n%s", failure.Cause, failure.Scenario)
	}
}

// A Failure is a small scenario, in YAML, and what goes wrong in it. The zero value is none.
type Failure struct {
	Scenario string
	Cause    error
}

// Search is [Config.Check] outside a test. Its error says that the search could not be made, or was cancelled.
func (c Config) Search(ctx context.Context, broker brokers.Definition) (Failure, error) {
	catalog, err := scenario.NewCatalog(append([]brokers.Definition{broker}, c.Others...))
	if err != nil {
		return Failure{}, err
	}
	j := judge{
		resolver: scenario.NewResolver(catalog, nil), timeout: cmp.Or(c.Timeout, 10*time.Second), repetitions: 3,
		plansHold: func(s sample) bool { return s.hasExactEstimates(c.BooksLinks) },
	}
	check := func(s sample) error {
		select {
		case <-ctx.Done():
			return nil
		default:
			return j.check(s)
		}
	}
	for i := 0; i < cmp.Or(c.Scenarios, 400) && ctx.Err() == nil; i++ {
		drawn := drawNth(i, sim.NewKey(c.Seed).Indexed(i).Rand(), broker.Refuses())
		drawn.broker.name = broker.Name()
		if params := c.paramsOfNth(i, catalog.Brokers, broker.Name()); params != "" {
			drawn.broker.name += ":" + params
		}
		if err := check(drawn); err != nil {
			drawn, err = shrink(drawn, err, check)
			return Failure{drawn.yaml(), err}, context.Cause(ctx)
		}
	}
	return Failure{}, context.Cause(ctx)
}

// paramsOfNth has a planner take each choice of [brokers.Adapting] in turn, unless Params make one.
func (c Config) paramsOfNth(n int, among []scenario.Entry, name string) string {
	entry := among[slices.IndexFunc(among, func(e scenario.Entry) bool { return e.Name == name })]
	adapt := entry.Params().Field("adapt")
	if adapt == nil || !slices.Contains(adapt.Choices, string(brokers.AdaptReplan)) || strings.Contains(c.Params, "adapt=") {
		return c.Params
	}
	return strings.TrimPrefix(c.Params+",adapt="+adapt.Choices[n%len(adapt.Choices)], ",")
}
