package brokertest_test

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/brokers/brokertest"
	"github.com/gridloom/gridloom/entities"
	"github.com/gridloom/gridloom/experiment"
	"github.com/gridloom/gridloom/internal/scenario"
	"github.com/gridloom/gridloom/internal/testkit/runtest"
	"github.com/gridloom/gridloom/internal/testkit/thorough"
)

var (
	scenarios = flag.Int("scenarios", thorough.Cases(60), "how many scenarios each built-in broker meets")
	seed      = flag.Int64("seed", 0, "draws other scenarios")
)

// quickly returns parameters for the brokers whose defaults take longer than all others together.
func quickly(broker string) string {
	return map[string]string{
		"refine":     "evaluations=150",
		"pso":        "particles=4,iterations=10",
		"pso-hc":     "evaluations=200,horizon=6",
		"ga":         "population=6,generations=10",
		"hill-climb": "evaluations=200",
	}[broker]
}

func TestEveryBuiltInBrokerPasses(t *testing.T) {
	catalog, err := scenario.NewCatalog(nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, entry := range catalog.Brokers {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			brokertest.Config{Scenarios: *scenarios, Seed: *seed<<8 + int64(i), Params: quickly(entry.Name)}.Check(t, entry.Definition)
			if entry.Name == "refine" {
				brokertest.Config{Scenarios: *scenarios / 4, Seed: *seed, Params: "evaluations=50,objective=mix,simulate=true,simulations=10"}.Check(t, entry.Definition)
			}
			if entry.Params().Field("book_links") != nil {
				brokertest.Config{Scenarios: *scenarios / 2, Seed: *seed, Params: "book_links=true", BooksLinks: true}.Check(t, entry.Definition)
			}
		})
	}
}

// Whatever is put together from the catalog passes the audit, or is refused before the run. Only what
// depends on the schedule may stop a run: a store that is full or out of reach, or hosts that never come back.
func TestFeaturesMeet(t *testing.T) {
	t.Parallel()
	brokertest.MeetWith(t, erraticBroker.Refusing(entities.DistinctHosts))
}

// verdict takes the place of the test that would fail.
type verdict struct {
	testing.TB
	message string
}

func (v *verdict) Fatalf(format string, args ...any) { v.message = fmt.Sprintf(format, args...) }

func online(decide func(*brokers.View, brokers.Task)) brokers.Definition {
	return brokers.Define("faulty", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		return brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				decide(view, task)
			}
			return nil
		}), nil
	})
}

func firstEligible(view *brokers.View, task brokers.Task) {
	for host := range view.Eligible(task) {
		view.Assign(task, host)
		return
	}
}

func onlyIf(allowed func(brokers.Task) bool) brokers.Definition {
	return online(func(view *brokers.View, task brokers.Task) {
		if allowed(task) {
			firstEligible(view, task)
		}
	})
}

func TestFaultsAreFoundAndShrunk(t *testing.T) {
	var runs atomic.Int64
	stateful := brokers.Define("faulty", "", func(struct{}, *brokers.Env) (brokers.Broker, error) {
		run := int(runs.Add(1))
		return brokers.Func(func(view *brokers.View) error {
			for task := range view.Ready() {
				hosts := slices.Collect(view.Eligible(task))
				view.Assign(task, hosts[run%len(hosts)])
			}
			return nil
		}), nil
	})
	optimist := brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
		plan, err := runtest.Planner(t, "heft").Plan(p)
		for _, step := range plan {
			step.Run.Planned = &brokers.Span{}
		}
		return plan, err
	})
	for name, c := range map[string]struct {
		broker       brokers.Definition
		want         string
		hosts, tasks int
	}{
		"ignores eligibility":      {online(func(v *brokers.View, task brokers.Task) { v.Assign(task, v.Host(0)) }), `task "t\d+" cannot run on host`, 2, 1},
		"forgets wide tasks":       {onlyIf(func(task brokers.Task) bool { return task.Nodes() == 1 }), "waits for broker faulty to place it", 2, 1},
		"needs a second host":      {online(func(v *brokers.View, task brokers.Task) { v.Host(1); firstEligible(v, task) }), `panicked at brokertest_test.go:\d+`, 1, 1},
		"plans wishfully":          {brokers.DefinePlanner("faulty", "", optimist), "planned a makespan of", 1, 1},
		"keeps state between runs": {stateful, "does not repeat itself", 2, 1},
	} {
		v := &verdict{TB: t}
		brokertest.Check(v, c.broker)
		if !regexp.MustCompile(c.want).MatchString(v.message) || strings.Count(v.message, "{name:") > c.hosts || strings.Count(v.message, "{id:") > c.tasks {
			t.Errorf("a broker that %s: want %q with at most %d hosts and %d tasks, got:\n%s", name, c.want, c.hosts, c.tasks, v.message)
		}
	}
}

func TestThePrintedScenarioRepeatsTheFailure(t *testing.T) {
	broker := onlyIf(func(task brokers.Task) bool { return task.Cores() == 1 })
	v := &verdict{TB: t}
	brokertest.Check(v, broker)
	parts := strings.Split(v.message, "\n\n")
	_, err := experiment.Run(t.Context(), experiment.Scenario{Text: parts[len(parts)-1]}, experiment.Options{Brokers: []brokers.Definition{broker}})
	if err == nil || err.Error() != parts[0] {
		t.Errorf("got %v from:\n%s", err, v.message)
	}
	brokertest.Check(t, broker.Refusing(entities.MultiCore))
}

func TestAHangIsReported(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	v := &verdict{TB: t}
	brokertest.Config{Timeout: 50 * time.Millisecond}.Check(v, online(func(*brokers.View, brokers.Task) { <-release }))
	if !strings.Contains(v.message, "does not end") {
		t.Errorf("got %q", v.message)
	}
}
