package simulation_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/gridloom/gridloom/brokers"
	"github.com/gridloom/gridloom/experiment"
)

// A fuse is a context that ends once it has been asked so many times. So it ends in the
// midst of a search, and never if the search does not ask.
type fuse struct {
	context.Context //nolint:containedctx // it is one
	left            int
}

func (f *fuse) Err() error {
	if f.left--; f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestSearchesStopWhenCancelled(t *testing.T) {
	const bag, workflow = "bag:tasks=40", "random-dag:tasks=40"
	for _, c := range []struct {
		broker, workload string
		asks             int // more than any start of the search takes
	}{
		{"refine:evaluations=1000000000", bag, 20_000},
		{"refine:evaluations=1000000000", workflow, 20_000},
		{"ga:generations=1000000000,patience=1000000000", bag, 20_000},
		{"pso:iterations=1000000000", bag, 20_000},
		{"pso-hc:evaluations=1000000000,patience=1000000000", "bag:tasks=400", 200},
		{"hill-climb", bag, 200},
		{"min-min", bag, 20},
		{"conservative", bag, 20},
		{"max-min", bag, 20},
		{"sufferage", bag, 20},
		{"hets", workflow, 200},
		{"ic-pcp", workflow, 20},
		{"dls", workflow, 20},
		{"ldbs", workflow, 20},
	} {
		s := experiment.Scenario{Text: "platform: {bandwidth: 1GBps, hosts: [{name: a, count: 3, cores: 64, speed: 1Gf}, {name: b, speed: 3Gf}]}", Workload: c.workload, Broker: c.broker}
		if _, err := experiment.Run(&fuse{t.Context(), c.asks}, s, experiment.Options{}); err != context.Canceled { //nolint:errorlint // no broker is to blame
			t.Errorf("%s on %s: %v", c.broker, c.workload, err)
		}
	}
}

func TestHelpersStopAPlannerThatDoesNotAsk(t *testing.T) {
	for name, use := range map[string]func(*brokers.Problem){
		"ByPriority": func(p *brokers.Problem) {
			for range p.ByPriority([]float64{1}) {
			}
		},
		"Schedule": func(p *brokers.Problem) { p.NewSchedule().Earliest(0) },
		"Sequence": func(p *brokers.Problem) { _, _ = p.Sequence([]brokers.Run{{Cores: []brokers.Core{{}}}}) },
	} {
		ctx, cancel := context.WithCancelCause(t.Context())
		cause, rounds := errors.New("enough"), 0
		planner := brokers.DefinePlanner("endless", "", brokers.PlannerFunc(func(p *brokers.Problem) (brokers.Plan, error) {
			for rounds = range math.MaxInt16 {
				if rounds == 3 {
					cancel(cause)
				}
				use(p)
			}
			return nil, nil
		}))
		s := experiment.Scenario{Text: "{platform: {hosts: [{name: h}]}, workload: {tasks: [{id: a, work: 1}]}, broker: endless}"}
		if _, err := experiment.Run(ctx, s, experiment.Options{Brokers: []brokers.Definition{planner}}); !errors.Is(err, cause) || rounds != 3 {
			t.Errorf("%s: after round %d: %v", name, rounds, err)
		}
	}
}
